"""Files as people save them, read as documents. No model is needed."""

# ruff: noqa: E501 (a case is easier to read on one line)

import csv
import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import pandas
import pytest
import sample_files
import support
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import DOCUMENTS, to_csv, to_jsonl, to_pdf, to_table, to_xlsx

from lisa_tf import LisaError
from lisa_tf.documents.inputs import read_documents, to_documents
from lisa_tf.documents.readers import columns_of, read_source, source_of, without_errors
from lisa_tf.documents.tables import Selection

ROWS = [("a1", 'The baker sold "rye", then closed; we left.'), ("b2", "Zoë paid\nthe bill.")]
HEADER = ("id", "text")
TITLE = [["Reviews, 2024"], ["Exported on Monday", ""], []]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def outcomes(name, data, encoding="utf-8", **selection):
    data = data.encode() if isinstance(data, str) else data
    return list(read_source(source_of(name, data, encoding=encoding), Selection(**selection)))


def read(name, data, **options):
    return [(d.id, d.text) for d in without_errors(outcomes(name, data, **options))]


def blocks(name, data):
    [document] = without_errors(outcomes(name, data))
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]


SAVED = {
    "plain.csv": to_csv([HEADER, *ROWS]),
    "excel.csv": "\ufeffsep=;\r\n" + to_csv([("ID", "Text"), *ROWS], ";", quoting=csv.QUOTE_ALL),
    "old-mac.csv": to_csv([HEADER, *ROWS], "|", lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titled.csv": to_csv([*TITLE, HEADER, ROWS[0], [], ["", ""], ROWS[1], [" "]]),
    "closely-titled.csv": "Reviews, May 2024\nExported,2024-06-01\n" + to_csv([HEADER, *ROWS]),
    "odd-header.csv": to_csv([("a, b, c, d", "e\nf", *HEADER), *(("", "", *r) for r in ROWS)], ";"),
    "spaced.csv": 'id, "text"\na1, "The baker sold ""rye"", then closed; we left."\nb2, "Zoë paid\nthe bill."',
    "quoted.tsv": to_csv([*TITLE, (" Id", "TEXT "), *ROWS], "\t"),
    "tabs.csv": to_csv([HEADER, *ROWS], "\t", lineterminator="\n"),
    "packed.CSV.gz": gzip.compress(to_csv([HEADER, *ROWS]).encode()),
    "windows.jsonl": "\ufeff\r\n" + to_jsonl(OBJECTS, "\r\n\r\n"),
    "capitals.ndjson": to_jsonl({"ID": name, "Text": text, "words": 7} for name, text in ROWS),
    "lines.json": to_jsonl(OBJECTS),
    "list.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "data": OBJECTS}),
    "columns.json": pandas.DataFrame(OBJECTS).to_json(),
    "index.parquet": pandas.DataFrame(OBJECTS).set_index("id").rename_axis(None).to_parquet(),
    "titled.xlsx": to_xlsx(Notes=[["Read me"]], Data=[*TITLE, ("ID", "Text"), ROWS[0], [], ROWS[1]]),
    **{f"pandas.{suffix}": to_table(suffix, OBJECTS) for suffix in sample_files.TABLES},
}  # fmt: skip


@pytest.mark.parametrize("name", SAVED)
def test_a_table_saved_in_any_way_gives_the_same_documents(name):
    assert read(name, SAVED[name]) == ROWS


@pytest.mark.parametrize("suffix", sample_files.TABLES)
def test_a_tables_columns_are_listed_chosen_and_kept(suffix):
    name, data = f"a.{suffix}", to_table(suffix, [{"key": "k", "body": "Hi", "shop": "Leeds"}])
    assert columns_of(source_of(name, data)) == ["key", "body", "shop"]
    [document] = outcomes(name, data, text_column="body", id_column="key", keep=("shop",))
    assert (document.id, document.text, document.file) == ("k", "Hi", name)
    assert document.metadata == {"shop": "Leeds"}
    with pytest.raises(LisaError, match=r"called 'text'.*'key', 'body'.*\n.*--text_column"):
        read(name, data)
    with pytest.raises(LisaError, match="called 'town'"):
        read(name, data, text_column="body", keep=("town",))


CELLS = st.text(st.sampled_from('ab ,;"\n\r'), max_size=5)


@settings(max_examples=150)
@given(
    st.lists(st.lists(CELLS, min_size=2, max_size=2) | st.just([])),
    st.sampled_from(",;\t"),
    st.integers(1, 2),
)
def test_rows_have_the_numbers_and_the_text_that_pandas_gives_them(rows, separator, width):
    content = to_csv([row[-width:] for row in [("x", "text"), *rows]], separator)
    table = pandas.read_csv(io.StringIO(content), sep=separator, dtype=str, keep_default_na=False)
    filled = [(n, row["text"]) for n, row in table.iterrows() if "".join(row).strip()]
    if width == 2 or separator == ",":
        assert read("a.csv", content) == filled


def test_empty_rows_of_a_sheet_count_as_in_pandas():
    data = to_xlsx(Data=[["text"], ["One"], [], [None], ["Two"]])
    assert read("a.xlsx", data) == list(
        pandas.read_excel(io.BytesIO(data))["text"].dropna().items()
    )


def test_each_sheet_with_text_is_read_and_named():
    found = outcomes("a.xlsx", to_xlsx(May=[["text"], ["One"]], June=[["text"], ["Two"]]))
    assert [(d.file, d.id, d.text) for d in found] == [
        ("a.xlsx#May", 0, "One"),
        ("a.xlsx#June", 0, "Two"),
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_cell_of_data_that_says_text_is_no_header(suffix):
    rows = [{"type": "photo", "body": None}, {"type": "text", "body": "Hi"}]
    with pytest.raises(LisaError, match="the columns are 'type', 'body'"):
        read(f"a.{suffix}", to_table(suffix, rows))


def test_quotes_in_unquoted_tsv_are_text():
    rows = [("1", '"Great hotel'), ("2", '"Go," I said.'), ("3", 'It is 15"')]
    assert read("a.tsv", "".join(f"{a}\t{b}\n" for a, b in [HEADER, *rows])) == rows


def test_an_empty_id_is_not_replaced_by_a_number_that_another_row_may_have(caplog):
    assert read("a.csv", "id,text\n1,One\n,Two") == [("1", "One"), (None, "Two")]
    assert "a.csv:3: the id is empty" in caplog.text


@pytest.mark.parametrize(
    ("name", "bad", "message"),
    [
        ("a.csv", b"2,Well, no,", "a.csv:3: the row has 4 cell(s), but the header has 3"),
        ("a.csv", b"2,Well", "a.csv:3: the row has 2 cell(s)"),
        ("a.csv", b'2,"Well,', "a.csv:3: the row is malformed"),
        ("a.csv", b"2,Zo\xeb,", "a.csv:3: this is not UTF-8"),
        ("a.csv", b"2," + b"x" * 1_000_001, "a.csv:3: the line is longer than the limit"),
        ("a.jsonl", b'{"text": "Well', "a.jsonl:2: this is not JSON"),
        ("a.jsonl", b'{"body": "Well"}', "a.jsonl:2: there is no field called 'text'"),
        ("a.jsonl", b'{"text": ["Well"]}', "a.jsonl:2: the text of document 1 is no string"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_is_explained_and_the_rest_are_read(name, bad, message):
    around = b"n,text,note\n1,One,\n%s\n3,Three,\n"
    if name == "a.jsonl":
        around = b'{"text": "One"}\n%s\n{"text": "Three"}'
    first, error, last = outcomes(name, around % bad)
    assert message in str(error)
    assert [(d.id, d.text) for d in (first, last)] == [(0, "One"), (2, "Three")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.html", "a.json"])
def test_another_encoding_is_refused_until_it_is_named(name, encoding):
    content = {"a.csv": "text\nZoë won’t", "a.json": '["Zoë won’t"]'}.get(name, "Zoë won’t")
    with pytest.raises(LisaError, match="--encoding"):
        read(name, content.encode(encoding))
    assert [text for _, text in read(name, content.encode(encoding), encoding=encoding)] == [
        "Zoë won’t"
    ]


@pytest.mark.parametrize("suffix", ["md", "html", "docx"])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_headings_paragraphs_and_items_become_blocks(name, suffix):
    assert blocks(f"a.{suffix}", sample_files.FILES[suffix](DOCUMENTS[name])) == DOCUMENTS[name]


def test_a_page_gives_only_the_text_that_is_seen():
    page = """<meta charset="latin-1"><div>Zoë <b>did</b>n&#39;t <!-- x --> come<p hidden>No</p>
        <ul><li><p>One<ul><li>Two</ul></ul><table><tr><td>A<td>B<br>C</table>
        <pre>x = 1</pre>Last <span style="display: none">not </span>words"""
    assert [text for _, text in blocks("a.htm", page)] == [
        "Zoë didn't come",
        "One",
        "Two",
        "A",
        "B\nC",
        "Last words",
    ]
    assert blocks("a.html", "") == []
    assert blocks("a.html", "<pre>Dear Jo,\nI won 5<sup>1</sup></pre>") == [
        ("paragraph", "Dear Jo,\nI won 5\xb9")
    ]
    assert blocks("a.html", "<div>" * 5000 + "Deep") == [("paragraph", "Deep")]


def test_a_pdfs_paragraph_goes_on_over_pages_without_their_headers_and_numbers():
    def decorate(canvas, _):
        canvas.drawString(72, 285, "Annual report")
        canvas.drawString(200, 15, f"Page {canvas.getPageNumber()}")

    text = " ".join(f"the crew loaded crate {n} and then" for n in range(90))
    data = to_pdf([("heading", "Cargo"), ("paragraph", text)], decorate, pagesize=(400, 300))
    found = [(kind, " ".join(own.split())) for kind, own in blocks("a.pdf", data)]
    assert found == [("heading", "Cargo"), ("paragraph", text)]


def test_sentences_at_the_top_of_each_page_are_no_running_header():
    from reportlab.pdfgen.canvas import Canvas

    stream, lines = io.BytesIO(), [f"Mia paid {number} dollars." for number in range(6)]
    canvas = Canvas(stream)
    for number, line in enumerate(lines):
        canvas.drawString(72, 800 - 100 * (number % 2), line)
        if number % 2:
            canvas.showPage()
    canvas.save()
    assert read("a.pdf", stream.getvalue()) == [("a.pdf", "\n\n".join(lines))]


@pytest.mark.parametrize("count", [7, 8])
def test_a_pdfs_columns_are_read_one_after_the_other(count):
    from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

    def decorate(canvas, _):
        canvas.drawCentredString(300, 340, "A title that runs across both of the columns")

    texts = [f"Crew {n} " + "loaded the crates and then " * 5 + "left." for n in range(count)]
    columns = PageTemplate(frames=[Frame(x, 50, 230, 250) for x in (60, 305)], onPage=decorate)
    stream = io.BytesIO()
    BaseDocTemplate(stream, pageTemplates=columns, pagesize=(600, 400)).build(
        list(map(Paragraph, texts))
    )
    [(_, text)] = read("a.pdf", stream.getvalue())
    assert text.partition("columns")[2].split() == " ".join(texts).split()


def test_an_uploaded_corpus_is_read():
    found = read("a.bio.gz", gzip.compress(support.DEV_FILE.read_bytes()))
    assert [text for _, text in found] == [" ".join(s.words) for s in support.DEV]


def scanned_pdf():
    from PIL import Image

    stream = io.BytesIO()
    Image.new("1", (60, 60)).save(stream, "PDF")
    return stream.getvalue()


def zip_bomb():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(100_000_001))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", scanned_pdf, "it is a scan"),
        ("a.pdf", lambda: to_pdf(DOCUMENTS["acme"], encrypt="secret"), "locked with a password"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "locked with a password"),
        ("a.docx", zip_bomb, "unpacks to more than the limit"),
        ("a.txt.gz", lambda: gzip.compress(bytes(100_000_001), 1), "more than the limit"),
        ("a.csv.gz", lambda: SAVED["packed.CSV.gz"][:-9], "gzip data is damaged"),
        ("a.rtf", lambda: rb"{\rtf1 Hi}", "Save it as .docx"),
        ("a.txt", lambda: rb"{\rtf1 Hi}", "this is RTF"),
        ("a.csv", lambda: b"\n", "the file is empty"),
        ("a.txt", lambda: "Hello".encode("utf-16-le"), "--encoding"),
        ("a.xls", lambda: b"", "Save it as .xlsx"),
        ("a.json", lambda: b'[\n{"text": "Hi"},', "a.json:2: this is not JSON"),
        *(
            (f"a.{name}", lambda: b"Hello", "damaged")
            for name in ("pdf", "docx", "xlsx", "parquet")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_told_why(name, make, cause):
    [error] = outcomes(name, make())
    assert str(error).startswith(name)
    assert cause in str(error)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "lisa_tf.documents.readers.markdown", raising=False)
    monkeypatch.setitem(sys.modules, "markdown_it", None)
    with pytest.raises(LisaError, match="pip install markdown-it-py"):
        read("a.md", "Hi")


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [
        "a/report.txt",
        "a/dinosaur_skeleton.txt",
        "a/.hidden.txt",
        "a/~$lock.docx",
        "b/report.txt",
    ]
    for name in map(Path, names):
        name.parent.mkdir(exist_ok=True)
        name.write_text("Hi")
    return tmp_path


def places(*paths, **options):
    return [(document.id, document.file) for document in read_documents(*paths, **options)]


def test_a_folder_is_read_whole_but_for_what_is_no_document(corpus, caplog):
    Path("a/linked").symlink_to(corpus / "b")
    Path("a/linked/loop").symlink_to(corpus / "a")
    Path("a/photo.webp").write_bytes(b"\0")
    Path("a/rows.csv").write_text("text\nHi")
    assert places("a") == [
        ("dinosaur_skeleton.txt", "a/dinosaur_skeleton.txt"),
        ("linked/report.txt", "a/linked/report.txt"),
        ("report.txt", "a/report.txt"),
        (0, "a/rows.csv"),
    ]
    assert "Skipping 1 file(s) of no known format, such as a/photo.webp" in caplog.text


@pytest.mark.parametrize(
    "paths", [["*/report.txt"], ["a/report.txt", "b/report.txt"], ["a/r*", "b", "b/report.txt"]]
)
def test_files_of_one_name_are_told_apart(corpus, paths):
    assert places(*paths) == [("a/report.txt",) * 2, ("b/report.txt",) * 2]


def test_a_corpus_in_a_folder_is_read_without_its_readme(corpus):
    Path("b/README.md").write_text("Read me")
    Path("b/dev.bio").write_bytes(support.DEV_FILE.read_bytes())
    assert [d.sentences[0].words for d in read_documents("b")] == [s.words for s in support.DEV]


def test_a_table_under_a_name_for_prose_needs_its_format(corpus):
    Path("export.txt").write_text(SAVED["tabs.csv"], "utf-16")
    with pytest.raises(LisaError, match="--input_format csv"):
        places("export.txt", encoding="utf-16")
    assert [name for name, _ in places("export.txt", encoding="utf-16", input_format="tsv")] == [
        "a1",
        "b2",
    ]


def test_python_tables_keep_their_index_and_their_other_columns():
    table = pandas.DataFrame({"Text": ["A", "B", "C", None], "stars": [1, 2, 3, 4]})
    chosen = table[table["stars"] % 2 == 0]
    for given_as in (chosen, chosen["Text"], {"text": chosen["Text"]}):
        assert [(d.id, d.text) for d in to_documents(given_as)] == [(1, "B"), (3, "")]
    assert [d.metadata for d in to_documents(chosen, keep="stars")] == [{"stars": 2}, {"stars": 4}]
    assert [d.id for d in to_documents(chosen, id_column="stars")] == [2, 4]
    assert [(d.id, d.text) for d in to_documents({"text": ["A", "B"]})] == [(0, "A"), (1, "B")]
    with pytest.raises(LisaError, match="the columns are 'stars'"):
        to_documents(table[["stars"]])
    with pytest.raises(LisaError, match="differ in length"):
        list(to_documents({"text": ["A", "B"], "id": [1]}))
