"""Tells a file's format from its name, or else from its first sentence."""

import re
from collections.abc import Sequence
from itertools import dropwhile, islice, pairwise, takewhile
from pathlib import Path

from lisa_tf.corpus.deep_srl import SEPARATOR
from lisa_tf.corpus.table import split_cells
from lisa_tf.corpus.tags import is_tag
from lisa_tf.files import Pipe, StrPath, first_line, read_lines

_SUFFIXES = ("bio", "conll09", "conllu", "jsonl", "props", "tokens")
_LINES = 40
_JSON = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_NOT_A_WORD = re.compile(r"\s*(#.*=|#begin|# newdoc|# newpar|\d+[-.]\d+\s)")


def named_format(path: StrPath) -> str | None:
    """Returns the format that a file's name ends with, before any `.gz` or `.xz`."""
    suffix = Path(re.sub(r"\.[gx]z$", "", Path(path).name.lower())).suffix.removeprefix(".")
    return suffix if suffix in _SUFFIXES else None


def recognise(path: StrPath, may_be_prose: bool = False) -> str | None:
    """Returns a file's format, if it can be told. Of standard input, only JSON is.

    Args:
        may_be_prose: Lines that merely begin with a number are then not taken for deep_srl's.
    """
    if name := named_format(path):
        return name
    if _JSON.match(first_line(path)):
        return "jsonl"
    if isinstance(path, Pipe) or not Path(path).is_file():
        return None
    lines = (line for _, line in read_lines(path) if not _NOT_A_WORD.match(line))
    block = takewhile(str.strip, dropwhile(lambda line: not line.strip(), lines))
    rows = [split_cells(line) for line in islice(block, _LINES)]
    if not rows:
        return None
    if rows[0][0].isdecimal() and SEPARATOR in rows[0]:
        return "deep_srl"
    if len(set(map(len, rows))) == 1:
        name = _layout(list(zip(*rows, strict=True)))
        return None if may_be_prose and _could_be_prose(name, rows) else name
    # A table with a broken row has numbers in front too, but they count up.
    numbers = [int(row[0]) if row[0].isdecimal() and len(row[0]) < 10 else -1 for row in rows]
    is_counting = all(b == a + 1 for a, b in pairwise(numbers))
    return None if may_be_prose or is_counting or -1 in numbers else "deep_srl"


def _could_be_prose(name: str | None, rows: Sequence[Sequence[str]]) -> bool:
    """A line or two of words may fit a layout by chance, as may a row of stars or a dash."""
    if name == "props":
        return not any("(" in cell for row in rows for cell in row) and len(rows) < 3
    blanks = sum(cell in ("_", "-") or "*" in cell for row in rows for cell in row)
    return blanks < len(rows)


def _layout(columns: Sequence[Sequence[str]]) -> str | None:
    def holds(pattern: str, *numbers: int) -> bool:
        cells = (cell for number in numbers for cell in columns[number])
        return max(numbers) < len(columns) and all(re.fullmatch(pattern, cell) for cell in cells)

    width, brackets = len(columns), r"(\([^*]*)?\*?\)*(?<=[*)])"
    if holds(r"\d+", 2) and holds(brackets, 5) and width >= 8:
        return "conll12" if width >= 12 and holds(r"[-()|\d]+", width - 1) else "propbank"
    if holds(r"\d+", 2) and width >= 14 and all(is_tag(c) for col in columns[14:-1] for c in col):
        return "bio"
    if list(columns[0]) == [str(row + 1) for row in range(len(columns[0]))]:
        if holds(r"\d+", 6) and width >= 10:
            return "conllu"
        if holds(r"[Y_-]", 12) and width >= 14:
            return "conll09"
    if holds("-", 0) if width == 1 else holds(brackets, *range(1, width)):
        return "props"
    return "conll05" if width >= 6 and holds(brackets, 2, 3) else None
