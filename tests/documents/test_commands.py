"""Documents through `predict`, `events` and their Python calls, with the bundled model."""

# ruff: noqa: E501 (a case is easier to read on one line)

import json
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pandas
import pytest
import sample_files
import support
from sample_files import DOCUMENTS, to_jsonl, to_table, to_text

import lisa_tf
from lisa_tf.cli import labelling_options, main
from lisa_tf.documents import parts
from lisa_tf.events import COLUMNS

pytestmark = pytest.mark.xdist_group("documents")
LISA = [sys.executable, "-m", "lisa_tf"]
RECORDS = [{"id": name, "text": to_text(blocks)} for name, blocks in DOCUMENTS.items()]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, *args, stdin=None, status=0):
    printed = support.lisa(command, *args, "--format", "jsonl", stdin=stdin, status=status).stdout
    return list(map(json.loads, printed.splitlines()))


def content_of(row):
    """Leaves out what differs between formats: the source, offsets and line breaks."""
    own = {name: row[name] for name in COLUMNS if name not in ("file", "start", "end", "score")}
    return own | {"id": row["id"].partition(".")[0], "text": " ".join(row["text"].split())}


def test_three_documents_give_the_same_events_in_every_format(labeler):
    expected = sorted(map(content_of, labeler.events(RECORDS)), key=lambda row: row["id"])
    assert {"Acme", "Tenants"} <= {row["agent"] for row in expected}
    for suffix in (*sample_files.TABLES, *sample_files.FILES):
        Path(suffix).mkdir()
        if suffix in sample_files.TABLES:
            Path(suffix, f"all.{suffix}").write_bytes(to_table(suffix, RECORDS))
        else:
            for name, blocks in DOCUMENTS.items():
                Path(suffix, f"{name}.{suffix}").write_bytes(sample_files.FILES[suffix](blocks))
        rows = run("events", "--input", suffix)
        assert sorted(map(content_of, rows), key=lambda row: row["id"]) == expected, suffix
        assert all(Path(row["file"]).exists() for row in rows)
    assert labeler.events(Path("pdf"), arguments=True) == rows
    results = run("predict", "--input", "docx")
    assert (results[0]["id"], results[0]["text"]) == ("acme.docx", "Acme buys Beta")


def test_a_table_on_standard_input_is_read_as_by_name():
    Path("a.csv").write_text(content := "id,review\n7,Mia slept. We left.\n8,\n")
    flags = ["--text_column", "review", "--input_format", "csv"]
    rows = run("events", "--input", "a.csv", *flags[:2])
    assert run("events", *flags, stdin=content) == [row | {"file": None} for row in rows]
    assert [row["id"] for row in rows] == ["7", "7"]
    results = run("predict", *flags, stdin=content)
    assert [(r["id"], r["text"]) for r in results] == [
        ("7", "Mia slept."),
        ("7", "We left."),
        ("8", ""),
    ]
    assert "--input_format csv" in support.lisa("events", stdin=content, status=2).stderr


@pytest.mark.parametrize("command", ["events", "predict"])
def test_a_field_called_words_does_not_hide_the_text(command):
    others = [3, [], ["cat"], [{"word": "Mia", "start": 0.1}], "three"]
    found = run(command, stdin=to_jsonl({"text": "Mia slept.", "words": w} for w in others))
    assert [(one["text"], "error" in one) for one in found] == [("Mia slept.", False)] * 5
    assert all(one.get("predicate") or one["frames"] for one in found)


def test_lines_of_json_are_requests_and_a_bad_one_fails_alone():
    lines = [{"id": 1, "text": "I ran. We hid."}, {"words": ["a", "b"], "predicates": [1]}]
    content = to_jsonl(lines) + "{oops\n"
    *prose, given, bad = run("predict", "--split", stdin=content)
    assert [(result["id"], result["start"]) for result in prose] == [(1, 0), (1, 7)]
    assert ([f["predicate"] for f in given["frames"]], "not JSON" in bad["error"]) == ([1], True)


def test_rows_join_back_to_a_dataframe(labeler):
    texts = ["No.", "I ran. The tea was not made by a guest.", None, "Jo left."]
    df = pandas.DataFrame({"text": texts, "stars": [1, 2, 3, 4]})[1:]
    rows = labeler.events(df, keep=["stars"]).to_pandas()
    assert rows[["id", "stars"]].to_numpy().tolist() == [[1, 2], [1, 2], [3, 4]]
    assert all(df["text"][r.id][r.start : r.end] == r.predicate for r in rows.itertuples())
    assert [result["text"] for result in labeler.label(df.dropna())] == texts[1::2]
    with pytest.raises(lisa_tf.LisaError, match="no column 'text'"):
        labeler.label(df[["stars"]])
    with pytest.raises(lisa_tf.LisaError, match="takes one string"):
        labeler.label_prose(["I ran."])


def test_a_document_in_parts_is_numbered_as_a_whole(labeler, monkeypatch):
    text = "Mia said that Jo left.\n\nDogs bark.\n\n" * 3
    expected = labeler.events([text, text], arguments=True)
    monkeypatch.setattr(parts, "PART_CHARACTERS", 40)
    assert len(list(labeler.label_documents(text))) == 3
    support.assert_same_results(labeler.events([text, text], arguments=True), expected)


def test_prose_without_punctuation_has_events(labeler):
    rows = labeler.events("and then we walked to the shop " * 75)
    assert sum(row["lemma"] == "walk" for row in rows) >= 70


def test_a_sentence_of_too_many_subwords_is_refused_before_the_model_sees_it(labeler):
    assert "subwords" in labeler.label([["\u4e2d" * 32] * 500])[0]["error"]


def test_the_suffix_decides_the_output():
    Path("a.csv").write_text("text,shop\nWe ran.,=A1\n")
    support.lisa("events", "--input", "a.csv", "--keep", "shop", "--output", "b.xlsx")
    assert pandas.read_excel("b.xlsx").loc[0, ["text", "shop"]].tolist() == ["We ran.", "=A1"]
    assert ".parquet" in support.refusal("events", "Hi", "--output", "b.dat")
    assert "says xlsx" in support.refusal("events", "Hi", "--output", "b.xlsx", "--format", "csv")
    support.lisa("events", "Hi", "--output", "b.dat", "--format", "csv")
    assert tuple(pandas.read_csv("b.dat").columns) == COLUMNS


def test_a_bad_row_is_found_before_labelling_and_on_a_stream_costs_only_itself(monkeypatch):
    Path("a.csv").write_text("id,text\n1,I ran.\n2,Well, no\n3,I hid.\n")
    assert [row["id"] for row in run("events", "--input", "a.csv", status=2)] == ["1", "3"]
    monkeypatch.setattr(labelling_options, "load_labeler", lambda *_: pytest.fail("it went on"))
    assert "a.csv:3: the row has 3" in support.refusal(
        "events", "--input", "a.csv", "--output", "b.csv"
    )
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_its_own_output_is_never_read_and_no_input_is_written_over():
    Path("a.csv").write_text(content := "text\nMia slept.\n")
    for name in ("b.csv", "b.csv", "c.jsonl", "d.xlsx", "e.parquet", "f.html", "f.html", "b.csv"):
        support.lisa("events", "--input", ".", "--output", name)
    assert pandas.read_csv("b.csv")["file"].tolist() == ["a.csv"]
    for paths in ("a.csv", "."):
        assert "replace an input" in support.refusal(
            "events", "--input", paths, "--output", "a.csv"
        )
    events = shlex.join([*LISA, "events", "--model=bundled-fast"])
    shell = {"shell": True, "capture_output": True, "text": True}
    refused = subprocess.run(f"{events} --input_format csv --output a.csv < a.csv", **shell)
    assert ("replace an input" in refused.stderr, Path("a.csv").read_text()) == (True, content)
    subprocess.run(f"{events} --input . > z.txt", **shell, check=True)
    assert Path("z.txt").read_text().count("Mia slept.") == 1


def test_click_expands_nothing_on_windows(monkeypatch):
    seen = {}
    monkeypatch.setattr(click.Group, "main", lambda _, **options: seen.update(options))
    main()
    assert seen == {"windows_expand_args": False}


def test_plain_text_imports_no_readers_library():
    code = """if True:
        import sys
        from lisa_tf.cli import main
        main(["events", "Mia slept.", "--model=bundled-fast"], standalone_mode=False)
        libraries = "distributed lxml mammoth markdown_it openpyxl pandas pdfminer pyarrow xlsxwriter"
        assert not set(libraries.split()) & set(sys.modules)
    """
    assert "sleep" in support.python(code)


def test_the_reported_prose_holds(labeler, shared):
    cases = list(map(json.loads, (shared / "reports/prose.jsonl").read_text().splitlines()))

    def holds(case):
        rows, found = labeler.events(case["text"]), labeler.label_prose(case["text"])
        sentences = [result["text"] for result in found]
        wanted = (any(w.items() <= row.items() for row in rows) for w in case.get("want", ()))
        return all(wanted) and case.get("sentences", sentences) == sentences

    assert [case["text"] for case in cases if not holds(case)] == []


def test_the_frame_files_add_meanings_to_every_output(labeler):
    text = "Mia turned down the job."
    assert labeler.events([text])[0]["meaning"] is None
    support.lisa("data", "frames", "--source", support.FRAMES)
    [row] = run("events", text)
    words = [row["meaning"], row["arguments"][0]["description"]]
    assert words == ["say no to", "who says no"]
    for name in ("text", "html"):
        printed = support.lisa("predict", text, "--format", name).stdout
        assert all(word in printed for word in words)


def test_json_on_standard_input_is_converted():
    line = json.dumps({"words": ["Hi"], "frames": []})
    assert "\tHi\t" in support.lisa("convert", "-", "-", "--to", "bio", stdin=f"\n{line}").stdout


def test_a_slow_line_is_answered_at_once_and_a_closed_pipe_ends_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*LISA, "predict", "--format=jsonl"], bufsize=0, **pipes) as process:
        for start, line in ((0, "Mia slept."), (11, "no full stop")):
            process.stdin.write(f"{line}\n".encode())
            result = json.loads(process.stdout.readline())
            assert (result["start"], result["text"]) == (start, line)
        process.stdout.close()
        process.stdin.write(b"Nobody listens.\n")
        assert (process.wait(60), process.stderr.read()) == (1, b"")
