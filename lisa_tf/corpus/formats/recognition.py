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


def recognise(path: StrPath, may_be_prose: bool = False) -> str | None:
    """Returns a file's format, if it can be told. Of standard input, only JSON is.

    Args:
        may_be_prose: Lines that merely begin with a number are then not taken for deep_srl's.
    """
    if name := named_format(path):
        return name
    if _JSON.match(first := first_line(path)):
        return "jsonl"
    if isinstance(path, Pipe) or not Path(path).is_file():
        return None
    if "global.columns" in first:
        return "conllu"
    lines = (line for _, line in islice(read_lines(path), _LINES) if not _NOT_A_WORD.match(line))
    blocks = (list(map(split_cells, own)) for is_text, own in groupby(lines, _is_text) if is_text)
    if not (sentences := list(islice(blocks, _SENTENCES))):
        return None
    rows = sentences[0]
    if rows[0][0].isdecimal() and SEPARATOR in rows[0]:
        return "deep_srl"
    if len(set(map(len, rows))) == 1:
        name = _best_layout([own for own in sentences if len(set(map(len, own))) == 1])
        return None if may_be_prose and _could_be_prose(name, sentences) else name
    # A table with a broken row has numbers in front too, but they count up.
    numbers = [int(row[0]) if row[0].isdecimal() and len(row[0]) < 10 else -1 for row in rows]
    is_counting = all(b == a + 1 for a, b in pairwise(numbers))
    return None if may_be_prose or is_counting or -1 in numbers else "deep_srl"


def _is_text(line: str) -> bool:
    return bool(line.strip())


def _best_layout(sentences: Sequence[Rows]) -> str | None:
    """Of the formats that the first sentence could be in, the one that all fit best."""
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


def _could_be_prose(name: str | None, sentences: Sequence[Rows]) -> bool:
    """A line or two of words may fit a layout by chance, as may a row of stars or a dash."""
    rows = [row for sentence in sentences for row in sentence]
    if name == "props":
        return not any(cell.startswith("(V*") for row in rows for cell in row)
    is_blank = (any(cell in ("_", "-") or "*" in cell for cell in row) for row in rows)
    return not all(is_blank)
