import gzip
import json
from pathlib import Path

import pytest
import support

from lisa_tf.corpus import Frame, Sentence, read_corpus, read_sentences
from lisa_tf.corpus.formats import reading
from lisa_tf.errors import CorpusError

WORDS, TAGS = ("Dogs", "bark", "."), ("B-A0", "B-V", "O")
LAYOUTS = {
    "conll05": "Dogs NNS (S(NP*) * - - (A0*)\nbark VBP (VP*) * 01 bark (V*)\n. . *) * - - *\n",
    "conll12": "#begin document (d); part 000\n"
    "d 0 0 Dogs NNS (TOP(S(NP*) dog - 1 - * (A0*) (1)\n"
    "d 0 1 bark VBP (VP*) bark 01 - - * (V*) -\nd 0 2 . . *)) - - - - * * -\n\n#end document\n",
    "propbank": "d 0 0 Dogs NNS (TOP(S(NP*) - - (A0*)\n"
    "d 0 1 bark VBP (VP*) bark bark.01 (V*)\nd 0 2 . . *)) - - *\n",
    "deep_srl": "1 Dogs bark . ||| B-A0 B-V O\n",
    "conll09": "1 Dogs _ _ NNS _ _ _ 2 _ SBJ _ _ _ A0\n"
    "2 bark _ _ VBP _ _ _ 0 _ ROOT _ Y bark.01 _\n3 . _ _ . _ _ _ 2 _ P _ _ _ _\n",
    "conllu": "# text = Dogs bark.\n1 Dogs _ _ NNS _ 2 nsubj _ _ _ A0\n"
    "2 bark _ _ VBP _ 0 root _ _ bark.01 V\n3 . _ _ . _ 2 punct _ _ _ _\n",
    "bio": "d 0 0 Dogs NNS NNS 2 nsubj _ dog - - - O B-A0 (1)\n"
    "d 0 1 bark VBP VBP 0 root _ bark 01 - - O B-V -\nd 0 2 . . . 2 punct _ - - - - O O -\n",
    "jsonl": json.dumps(
        {
            "words": WORDS,
            "frames": [
                {
                    "predicate": 1,
                    "roleset": "bark.01",
                    "arguments": [{"role": "A0", "start": 0, "end": 1}],
                }
            ],
        }
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_is_recognised_and_read_however_it_was_saved(tmp_path, name):
    messy = "\ufeff\n" + LAYOUTS[name].replace(" ", "\t").replace("\n", "\r\n").rstrip()
    (tmp_path / "clean").write_text(LAYOUTS[name])
    (tmp_path / "messy.gz").write_bytes(gzip.compress(messy.encode()))
    for path in (tmp_path / "clean", tmp_path / "messy.gz"):
        assert reading.format_of(path, "text") == name
        [sentence] = read_sentences(path)
        [frame] = sentence.frames
        assert (sentence.words, frame.predicate, frame.tags) == (WORDS, 1, TAGS)
        assert frame.roleset == (None if name == "deep_srl" else "bark.01")


@pytest.mark.parametrize("text", ["2 cats sat.\n1 dog ran off.\n", "# Title\nA * b\n", "{a}\n"])
def test_prose_is_taken_for_no_corpus(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert reading.format_of(tmp_path / "a.txt", "text") == "text"


def test_deep_srl_lines_of_one_sentence_are_joined_and_need_no_tags(tmp_path):
    (tmp_path / "a").write_text("1 a b\n0 a b\n0 a b\n2 c d e\n")
    predicates = [[f.predicate for f in s.frames] for s in read_sentences(tmp_path / "a")]
    assert predicates == [[0, 1], [0], [2]]


@pytest.mark.parametrize(
    ("cells", "tags"),
    [
        ("(A2(A1*) *) (V*)", "B-A2 I-A2 B-V"),
        ("(A1* (V*) *)", "B-A1 B-V B-C-A1"),
        ("(A1(V*) * *)", "B-V B-A1 I-A1"),
    ],
)
def test_nested_brackets_are_flattened_and_counted(tmp_path, caplog, cells, tags):
    rows = zip(["go", "-", "-"], cells.split(), strict=True)
    (tmp_path / "a.props").write_text("".join(f"{name} {cell}\n" for name, cell in rows))
    [sentence] = read_sentences(tmp_path / "a.props")
    assert sentence.frames[0].tags == tuple(tags.split())
    assert "a.props: 1 argument(s) within another" in caplog.text


def test_a_stacked_tag_keeps_its_first(tmp_path, caplog):
    (tmp_path / "a.bio").write_text(LAYOUTS["bio"].replace("B-A0", "B-A0/B-A1"))
    assert read_corpus([tmp_path / "a.bio"])[0].frames[0].tags == TAGS
    assert "1 argument(s) within another" in caplog.text


def test_an_unannotated_sentence_has_unknown_roles(tmp_path):
    (tmp_path / "a.conllu").write_text("# propbank = no-up\n1 Hi _ _ UH _ 0 root _ _ _ _\n")
    assert read_corpus([tmp_path / "a.conllu"])[0].frames is None


def test_a_folder_is_read_in_order_without_its_skeletons_and_notes(tmp_path):
    files = {"b/2.gold_conll": "Cats", "a/x/1.gold_conll": "Dogs", "a/x/1.gold_skel": "[WORD]"}
    for name, word in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(LAYOUTS["conll12"].replace("Dogs", word))
    (tmp_path / "README").write_text("A corpus.")
    for path in (tmp_path, tmp_path / "**/*_conll"):
        assert [s.words[0] for s in read_corpus([path])] == ["Dogs", "Cats"]
    (tmp_path / "c.jsonl").write_text(LAYOUTS["jsonl"])
    with pytest.raises(CorpusError, match="several formats"):
        read_corpus([tmp_path])


@pytest.mark.parametrize("limit", ["MAX_CORPUS_BYTES", "MAX_CORPUS_WORDS"])
def test_a_corpus_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 10)
    with pytest.raises(CorpusError, match="limit of 10 "):
        read_corpus([support.DEV_FILE])


def test_a_predicate_keeps_its_roleset_under_another_name():
    frame = Frame(0).with_roleset("like.01").named("liken")
    assert (Sentence(("likes",)).name_of(frame), frame.roleset) == ("liken", "like.01")


def test_the_files_of_other_tools_are_read(shared):
    corpora = {Path(p).name: read_corpus([p]) for p in (shared / "formats").iterdir()}
    predicates = {name: sum(len(s.frames or ()) for s in c) for name, c in corpora.items()}
    assert predicates == {
        "conll2009-dkpro.conll": 6,
        "conll2012-allennlp.gold_conll": 6,
        "deep_srl-gold.txt": 5,
        "deep_srl-predicates.txt": 5,
        "en_ewt-up-dev.conllu": 4977,
    }
