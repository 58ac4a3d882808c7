"""Tells a file's format from its name, or else from its first sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, pairwise
from pathlib import Path

from lisa_tf.corpus.formats.column_reader import fit
from lisa_tf.corpus.formats.deep_srl import SEPARATOR
from lisa_tf.corpus.formats.layouts import LAYOUTS
from lisa_tf.corpus.formats.table import Table, split_cells
from lisa_tf.corpus.tags import is_tag
from lisa_tf.errors import CorpusError
from lisa_tf.files import Pipe, StrPath, first_line, read_lines

Rows = Sequence[Sequence[str]]

_SUFFIXES = {
    **{name: name for name in ("bio", "conll09", "conllu", "jsonl", "props", "tokens")},
    **{"conllup": "conllu", "json": "jsonl", "ndjson": "jsonl"},
}
_SENTENCES, _LINES = 10, 400
_JSON = re.compile(r'\s*\[?\s*\{\s*"[^"]*"\s*:')
_NOT_A_WORD = re.compile(r"\s*(#.*[=:]|#begin|#end|# (newdoc|newpar|sent_id|orig_)|\d+[-.]\d+\s)")


def named_format(path: StrPath) -> str | None:
    """Returns the format that a file's name ends with, before any `.gz` or `.xz`."""
    suffix = Path(re.sub(r"\.[gx]z$", "", Path(path).name.lower())).suffix.removeprefix(".")
    return _SUFFIXES.get(suffix)


def is_json(start: str) -> bool:
    """Whether a file that starts so holds JSON objects."""
    return bool(_JSON.match(start))


def recognise(path: StrPath) -> str | None:
    """Returns a corpus's format, if it can be told. Of standard input, only JSON is."""
    if name := named_format(path):
        return name
    if is_json(first := first_line(path)):
        return "jsonl"
    if isinstance(path, Pipe) or not Path(path).is_file():
        return None
    if "global.columns" in first:
        return "conllu"
    if not (sentences := _first_sentences(path)):
        return None
    rows = sentences[0]
    if rows[0][0].isdecimal() and SEPARATOR in rows[0]:
        return "deep_srl"
    if len(set(map(len, rows))) == 1:
        return _best_layout([own for own in sentences if len(set(map(len, own))) == 1])
    # deep_srl's lines start with a predicate's position. The rows of a damaged CoNLL table also
    # differ in length and start with numbers, but those numbers count up.
    numbers = [int(row[0]) if row[0].isdecimal() and len(row[0]) < 10 else -1 for row in rows]
    is_counting = all(b == a + 1 for a, b in pairwise(numbers))
    return None if is_counting or -1 in numbers else "deep_srl"


def recognise_beside_prose(path: StrPath) -> str | None:
    """Returns the format of a text file only if it is plainly a corpus, as CoNLL's .txt files are.

    A line or two of words may fit a layout by chance. A corpus shows itself by the marks that it
    has in every row: "_" or "-" for an empty cell, "*" in brackets, or deep_srl's separator.
    """
    try:
        name, sentences = recognise(path), _first_sentences(path)
    except CorpusError:  # It is not UTF-8, or has very long lines.
        return None
    rows = [row for sentence in sentences for row in sentence]
    if name == "jsonl":
        return name
    if name == "props":
        is_marked = any(cell.startswith("(V*") for row in rows for cell in row)
    else:
        marks = ("_", "-", SEPARATOR)
        is_marked = all(any(cell in marks or "*" in cell for cell in row) for row in rows)
    is_numbered_prose = name == "deep_srl" and SEPARATOR not in rows[0]
    return name if is_marked and not is_numbered_prose else None


def _first_sentences(path: StrPath) -> list[Rows]:
    lines = (line for _, line in islice(read_lines(path), _LINES) if not _NOT_A_WORD.match(line))
    blocks = (list(map(split_cells, own)) for is_text, own in groupby(lines, _is_text) if is_text)
    return list(islice(blocks, _SENTENCES))


def _is_text(line: str) -> bool:
    return bool(line.strip())


def _best_layout(sentences: Sequence[Rows]) -> str | None:
    """Returns the format that fits all sentences best, among those that fit the first."""
    tables = [
        Table("", range(len(rows)), list(zip(*rows, strict=True)), (), Counter())
        for rows in sentences
    ]
    totals = {
        name: max(sum(fit(layout, table) for table in tables) for layout in layouts)
        for name, layouts in LAYOUTS.items()
        if name != "words" and any(fit(layout, tables[0]) for layout in layouts)
    }
    if len(tables[0].columns) == 1 and set(tables[0].columns[0]) != {"-"}:
        del totals["props"]
    totals["bio"] = sum(_fit_of_bio(table) for table in tables) * bool(_fit_of_bio(tables[0]))
    best = max(totals, key=totals.__getitem__)
    return best if totals[best] else None


def _fit_of_bio(table: Table) -> int:
    columns = table.columns
    if len(columns) < 14 or not all(map(str.isdecimal, columns[2])):
        return 0
    return all(is_tag(cell) for column in columns[14:-1] for cell in column) * (
        1 + (len(columns) > 14)
    )
