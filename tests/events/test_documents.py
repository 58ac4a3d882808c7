"""Text as people have it, through `predict` and `events`."""

import csv
import gzip
import io
import json
import subprocess
import sys
from functools import cache

import pandas
import pytest
import support
from hypothesis import given
from hypothesis import strategies as st

import lisa_tf
from lisa_tf.cli import labelling_options as labelling
from lisa_tf.events import COLUMNS

pytestmark = pytest.mark.xdist_group("documents")
LISA = [sys.executable, "-m", "lisa_tf"]
ROWS = [("a1", 'The baker sold "rye", then closed; we left.'), ("b2", "Zoë paid\nthe bill. I ran.")]
load = cache(labelling.load_labeler)


@pytest.fixture(autouse=True)
def _loaded_once(monkeypatch):
    monkeypatch.setattr(labelling, "load_labeler", load)


@pytest.fixture(scope="module")
def labeler():
    return load("bundled", None, "auto", None)


def run(command, *args, stdin=None):
    printed = support.lisa(command, *args, "--format", "jsonl", stdin=stdin).stdout
    return list(map(json.loads, printed.splitlines()))


def table(delimiter=",", header=("id", "text"), **options):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, **options).writerows([header, *ROWS])
    return written.getvalue()


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("The jury re\xadject\xaded the ap\u200bpeal.", ["The jury rejected the appeal ."]),
        ("They ac-\r\n  cepted a long-\nterm loan.", ["They accepted a long - term loan ."]),
        ("Mrs Kowal-\nczyk deliv\xad\nered it.", ["Mrs Kowalczyk delivered it ."]),
        ("It fell.[12]We ran [3, 4].[a][citation needed] I hid.\u00b2", ["It fell .", "We ran .", "I hid ."]),
        ("To do:\n1) Wash it\n2) Dry the\n   cups\nThen rest", ["To do :", "Wash it", "Dry the cups", "Then rest"]),
        ("- Buy milk\n\u2022 Call Jo\n(a) Go home", ["Buy milk", "Call Jo", "Go home"]),
        ("1. Cut it 2. Fold it", ["Cut it", "Fold it"]),
        ("She was then\n12. He was 2. So what?", ["She was then 12 .", "He was 2 .", "So what ?"]),
        ("\x1b[1mWe\x0bwon.\x07 They\x7f lost.\x0c\n\x1a", ["We won .", "They lost ."]),
        ("In June 8 of us went to see the new play in Leeds tonight.", ["In June 8 of us went to see the new play in Leeds tonight ."]),
        ("* * * *\n\nIt rained.", ["* * * *", "It rained ."]),
    ],
)  # fmt: skip
def test_prose_gives_its_words_from_a_file_and_from_python(labeler, tmp_path, text, sentences):
    (tmp_path / "a.txt").write_bytes(text.encode())
    for results in (run("predict", "--input", tmp_path / "a.txt"), labeler.label_prose(text)):
        assert [" ".join(result["words"]) for result in results] == sentences


@given(
    st.lists(st.sampled_from([*"aB1. -\n\r\xad\u200b\x07[]", "1. ", "[2]", "well"]), max_size=25)
)
def test_offsets_point_into_the_original(labeler, parts):
    text, end = "".join(parts), 0
    for result in labeler.label_prose(text):
        assert text.startswith(result["text"], result["start"])
        assert result["start"] >= end
        end = result["start"] + len(result["text"])
        for word, (first, last) in zip(result["words"], result["offsets"], strict=True):
            written = iter(result["text"][first:last])
            assert all(character in written for character in word)


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("a.csv", table(), []),
        ("a.csv", "\ufeffsep=;\r\n" + table(";", ("ID", "Text"), quoting=csv.QUOTE_ALL) + ";\r\n\r\n", []),
        ("a.tsv.gz", table("\t", lineterminator="\n"), []),
        ("a.txt", table("\t"), ["--input_format=tsv"]),
        ("-", table(), ["--input_format=csv"]),
        ("a.csv", table("|", ("key", "body")), ["--text_column=body", "--id_column=key"]),
        ("-", "\n".join(json.dumps({"id": name, "text": text}) for name, text in ROWS), []),
        ("a.jsonl", "\n".join(json.dumps({"k": k, "b": b}) for k, b in ROWS), ["--text_column=b", "--id_column=k"]),
    ],
)  # fmt: skip
def test_tables_saved_in_any_way_give_the_same_rows(labeler, tmp_path, name, content, flags):
    path, data = name if name == "-" else tmp_path / name, content.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    expected = labeler.events([{"id": key, "text": text} for key, text in ROWS], arguments=True)
    found = run("events", "--input", path, *flags, stdin=data)
    assert [row | {"file": None} for row in found] == expected
    results = run("predict", "--input", path, "--split", *flags, stdin=data)
    assert [(r["id"], r["start"]) for r in results] == [("a1", 0), ("b2", 0), ("b2", 19)]


def test_quotes_in_unquoted_tsv_are_text_and_an_empty_cell_keeps_its_row(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Go," I said.\n2\t\n')
    results = run("predict", "--input", tmp_path / "a.tsv")
    assert [(r["id"], r["text"]) for r in results] == [("1", '"Go," I said.'), ("2", "")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"key,body\n1,Hi", "a.csv:1: there is no column called 'text'; the columns are 'key', 'body'"),
        (b"id,text\n1,Hi\n2,Well, no", "a.csv:3: the row has 3 cell(s)"),
        (b'id,text\n1,"Hi\n2,No', "a.csv:2: the row is malformed"),
        ("id\ttext".encode("utf-16"), "CSV UTF-8"),
    ],
)  # fmt: skip
def test_a_bad_table_is_refused_and_leaves_no_output(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    assert message in support.refusal(
        "events", "--input", tmp_path / "a.csv", "--output", tmp_path / "b.csv"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_folder_gives_a_table_with_its_files_names(tmp_path):
    (tmp_path / "in/old").mkdir(parents=True)
    for name, text in (
        ("a.txt", "Mia slept"),
        ("old/a.txt", "=SUM(A1) We ran home. I hid."),
        ("b.png", "\0"),
    ):
        (tmp_path / "in" / name).write_text(text)
    support.lisa("events", "--input", tmp_path / "in", "--output", tmp_path / "out.csv")
    rows = pandas.read_csv(tmp_path / "out.csv")
    assert tuple(rows.columns) == COLUMNS
    assert rows[["id", "sentence", "event", "text"]].to_numpy().tolist() == [
        ["a.txt", 0, 0, "Mia slept"],
        ["old/a.txt", 0, 0, "'=SUM(A1) We ran home."],
        ["old/a.txt", 1, 1, "I hid."],
    ]


def test_a_column_of_pandas_gives_a_table(labeler):
    df = pandas.DataFrame({"text": ["I ran. The tea was not made by a guest.", None, "Jo left."]})
    rows = pandas.DataFrame(labeler.events(df["text"]))
    assert rows["id"].tolist() == [0, 0, 2]
    assert all(df["text"][r.id][r.start : r.end] == r.predicate for r in rows.itertuples())
    assert rows.loc[1, ["agent", "voice", "negated"]].tolist() == ["a guest", "passive", True]
    with pytest.raises(lisa_tf.LisaError, match="takes one string"):
        labeler.label_prose(["I ran."])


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
