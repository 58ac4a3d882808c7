"""Each output format, read back with pandas, and the ways in which a file is replaced."""

import datetime
import gzip
import io
import os
import signal
import subprocess
import sys
from dataclasses import replace

import openpyxl
import pandas
import pyarrow.parquet
import pytest
import support
from hypothesis import given, settings
from hypothesis import strategies as st

from lisa_tf.documents.document import document_of
from lisa_tf.events import COLUMN_TYPES, COLUMNS
from lisa_tf.files import atomic_directory, write_atomically
from lisa_tf.views import event_excel
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import to_bytes

READERS = {
    "csv": pandas.read_csv,
    "tsv": lambda file: pandas.read_csv(file, sep="\t"),
    "json": pandas.read_json,
    "jsonl": lambda file: pandas.read_json(file, lines=True),
    "xlsx": pandas.read_excel,
    "parquet": pandas.read_parquet,
}
GOLD = [document_of(sentence, number) for number, sentence in enumerate(support.DEV[:8])]
ONE_EVENT = next(d for d in GOLD if len(list(EventTable([d]).rows())) == 1)


def table_with(values, name="note"):

    return EventTable([replace(ONE_EVENT, metadata={name: v}) for v in values], keep=[name])


@pytest.mark.parametrize("name", READERS)
def test_each_format_holds_the_rows(name):
    expected = pandas.DataFrame(EventTable(GOLD).rows())
    found = READERS[name](io.BytesIO(to_bytes(EventTable(GOLD), name)))
    assert tuple(found.columns[: len(COLUMNS)]) == COLUMNS
    for column in ("id", "start", "lemma", "negated", "within", "agent"):
        assert found[column].dropna().to_dict() == expected[column].dropna().to_dict()


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx", "parquet"])
def test_no_events_give_a_table_with_its_columns(name):
    found = READERS[name](io.BytesIO(to_bytes(EventTable([], keep=["shop"]), name)))
    assert (tuple(found.columns), len(found)) == ((*COLUMNS, "shop"), 0)


def test_in_python_too_no_events_give_typed_columns():
    table = EventTable([]).collect().to_pandas()
    assert (tuple(table.columns), str(table["within"].dtype)) == (COLUMNS, "Int64")


@pytest.mark.parametrize(
    ("values", "kind", "written"),
    [
        ([None] * 1500 + [3], "int64", None),
        ([1] * 1500 + [2.5], "double", None),
        ([datetime.date(2024, 2, 1), None], "date32[day]", None),
        ([["a"], []], "list<element: string>", None),
        ([1, "a"], "string", ["1", "a"]),
        ([2**70, "\ud800"], "string", [str(2**70), "?"]),
    ],
)
def test_parquet_columns_are_typed(values, kind, written):
    table = pyarrow.parquet.read_table(io.BytesIO(to_bytes(table_with(values), "parquet")))
    assert (str(table["note"].type), table["note"].to_pylist()) == (kind, written or values)
    names = {str: "string", int: "int64", float: "double", bool: "bool", object: "int64"}
    assert [str(table[name].type) for name in COLUMNS] == [names[COLUMN_TYPES[n]] for n in COLUMNS]


def test_a_kept_column_does_not_replace_one_of_ours():
    [row] = table_with(["five"], "lemma").rows()
    assert (row["input_lemma"], row["lemma"]) == (
        "five",
        next(EventTable([ONE_EVENT]).rows())["lemma"],
    )


@settings(max_examples=10)
@given(st.lists(st.text(st.sampled_from('=+-@{}1a,"\t\n'), min_size=1, max_size=6), max_size=8))
def test_text_is_never_a_formula(texts):
    texts = [*texts, "=1+1", "{=A1}", "<r>&</r>", "http://example.org"]
    sheet = openpyxl.load_workbook(io.BytesIO(to_bytes(table_with(texts), "xlsx"))).active
    cells = [row[-1] for row in sheet.iter_rows(min_row=2)]
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [(t, "s", None) for t in texts]
    written = pandas.read_csv(io.BytesIO(to_bytes(table_with(texts), "csv")), dtype=str)["note"]
    for cell, text in zip(written, texts, strict=True):
        assert cell.removeprefix("'") == text
        assert not cell.lstrip().startswith(tuple("=+-@")) or cell[1:].isdecimal()


def test_excels_limits_lose_no_row_or_digit_and_are_told(monkeypatch, caplog):
    monkeypatch.setattr(event_excel, "ROWS_IN_A_SHEET", 2)
    values = [2**60 + 1, datetime.datetime(2024, 2, 1, 9), "x" * 40_000]
    book = openpyxl.load_workbook(io.BytesIO(to_bytes(table_with(values), "xlsx")))
    found = [row[-1] for sheet in book for row in sheet.iter_rows(min_row=2, values_only=True)]
    assert (book.sheetnames, found) == (
        ["events", "events 2"],
        [str(values[0]), values[1], "x" * 32_767],
    )
    assert "1 cell(s) were cut" in caplog.text


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link.gz"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert gzip.decompress(real.read_bytes()) == b"new"


def test_sigterm_leaves_no_partial_file(tmp_path):
    code = """if True:
        import pathlib, signal
        from lisa_tf.files import atomic_file
        with atomic_file(pathlib.Path("a.csv")):
            assert any(pathlib.Path().iterdir())
            signal.raise_signal(signal.SIGTERM)
    """
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -signal.SIGTERM
    assert not any(tmp_path.iterdir())


def test_only_files_open_for_writing_are_flushed_as_windows_demands(tmp_path, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.write(descriptor, b"")))
    with atomic_directory(tmp_path / "new") as folder:
        (folder / "a").write_text("a")
    assert (flushed, (tmp_path / "new/a").read_text()) == ([0], "a")
