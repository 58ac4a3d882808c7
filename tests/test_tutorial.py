import support


def test_the_tutorial_leads_from_a_gin_file_to_attention_and_an_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in support.examples("docs/tutorial.md", "python"):
        exec(block, names)
    assert max(names["history"].history["val_srl_strict_f1"]) > 50
    assert names["result"]["frames"][0]["tags"][:2] == ["B-ARG0", "B-V"]
    # The parse head attends most to the word's head in the tree: here, from "Mia" to "fed".
    assert names["attention"].weights[0, 0, 0].argmax() + 1 == names["attention"].heads[0] == 2
    assert (tmp_path / "attention.png").read_bytes().startswith(b"\x89PNG")
    served = [tag.decode() for tag in names["outputs"]["tags"][0, 0].numpy()]
    assert served == names["result"]["frames"][0]["tags"]
