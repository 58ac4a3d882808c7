"""What the formats with one word per line have in common."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.trees import find_fault
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath, read_lines

logger = logging.getLogger(__name__)

MAX_ROWS = 10_000
BLANK = "_"
BLANKS = frozenset((BLANK, "-"))
NESTED = "argument(s) within another; the outer one is kept"
UNREAD = "sentence(s) seem to hold roles that were not read; docs/data.md lists the layouts"

_BREAK = re.compile(r"[ \t\r\n]")


def split_cells(line: str) -> list[str]:
    """Splits on tabs and spaces. Other white space, such as a no-break space, is part of a word."""
    cells = line.replace(" ", "\t").split("\t")
    return list(filter(None, cells)) if "" in cells else cells


@dataclass(frozen=True)
class Table:
    """One sentence's cells, column by column, and the line of each row.

    Attributes:
        skipped: The lines without cells, such as comments.
        notes: Counts what had to be changed in the whole file, to be reported at its end.
    """

    path: str
    lines: Sequence[int]
    columns: Sequence[tuple[str, ...]]
    skipped: Sequence[str]
    notes: Counter[str]

    def sentence(self, words: tuple[str, ...], **fields: Any) -> Sentence:
        """Returns a sentence that knows where it came from."""
        return Sentence(words, path=self.path, line=self.lines[0], **fields)

    def check_width(self, least: int, layout: str) -> None:
        """Refuses too few columns."""
        if len(self.columns) < least:
            cause = f"found {len(self.columns)} column(s), but {layout} has at least {least}"
            cure = "Name the format with --input_format; docs/data.md lists each one's columns."
            raise self.refusal(0, cause, cure)

    def check_numbering(self) -> None:
        """Refuses a first column that does not count from 1."""
        for row, number in enumerate(self.columns[0]):
            if number != str(row + 1):
                cure = "Number words from 1, and put a blank line between sentences."
                raise self.refusal(row, f"expected word {row + 1}, found {number!r}", cure)

    def refusal(self, row: int, cause: str, cure: str) -> CorpusError:
        """Returns an error that points at a row."""
        return CorpusError(cause, cure, self.path, self.lines[row])

    def labels(self, column: int | None) -> tuple[str, ...] | None:
        """Returns a column, or `None` if the layout lacks it or it is blank throughout."""
        if column is None or BLANKS.issuperset(self.columns[column]):
            return None
        return self.columns[column]

    def heads(self, column: int | None) -> tuple[int, ...] | None:
        """Returns a column of heads, having checked that they form a forest."""
        cells = self.labels(column)
        if cells is None:
            return None
        cure = "Heads count from 1, with 0 for the root; a sentence with no tree has _ throughout."
        for row, cell in enumerate(cells):
            if not (cell.isdecimal() and len(cell) < 10):
                raise self.refusal(row, f"expected a head in column {column}, found {cell!r}", cure)
        heads = tuple(map(int, cells))
        if fault := find_fault(heads):
            raise self.refusal(*fault, cure)
        return heads

    def check_role_columns(self, predicates: int, found: int) -> None:
        """Refuses a sentence that has not exactly one role column for each predicate."""
        if predicates != found:
            raise self.refusal(
                0,
                f"this sentence marks {predicates} predicate(s) but has {found} role column(s)",
                "Give each predicate one column, in order, and put a blank line between sentences.",
            )


def read_tables(path: StrPath) -> Iterator[Table]:
    """Yields the blocks between blank lines, and at the end logs their `notes`."""
    notes: Counter[str] = Counter()
    yield from split_tables(path, split_cells, notes)
    log_notes(path, notes)


def log_notes(path: StrPath, notes: Counter[str]) -> None:
    """Warns of what had to be changed or left out in reading a file."""
    for note, count in (+notes).items():
        logger.warning("%s: %d %s.", path, count, note)


def split_tables(
    path: StrPath, split: Callable[[str], list[str]], notes: Counter[str]
) -> Iterator[Table]:
    """Yields the blocks between blank lines. A line that `split` finds no cells in is skipped."""
    lines: list[int] = []
    rows: list[list[str]] = []
    skipped: list[str] = []
    cure = "If a new sentence starts here, put a blank line before it."
    for number, line in chain(read_lines(path), [(0, "")]):
        if not line.strip():
            if rows:
                yield Table(str(path), lines, list(zip(*rows, strict=True)), skipped, notes)
                lines, rows, skipped = [], [], []
        elif row := split(line):
            if rows and len(row) != len(rows[0]):
                cause = f"found {len(row)} columns, but this sentence began with {len(rows[0])}"
                raise CorpusError(cause, f"{cure} Otherwise mend the row.", path, number)
            if len(rows) == MAX_ROWS:
                cause = f"this sentence runs past the limit of {MAX_ROWS:,} words"
                raise CorpusError(cause, "Put a blank line between sentences.", path, number)
            lines.append(number)
            rows.append(row)
        elif len(skipped) < MAX_ROWS:
            skipped.append(line)


def format_table(columns: Sequence[Sequence[object]]) -> str:
    """Returns tab-separated rows and a blank line. White space within a cell becomes `_`."""
    rows = ("\t".join(map(format_cell, row)) + "\n" for row in zip(*columns, strict=True))
    return "".join(rows) + "\n" if columns[0] else ""


def format_cell(value: object) -> str:
    """Returns a value as one cell."""
    return _BREAK.sub(BLANK, str(value)) or BLANK
