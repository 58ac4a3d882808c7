"""CSV and TSV: a header, perhaps under a title, and then a document in each row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import MAX_TITLE_ROWS, Header, Outcome, Selection, is_header_row
from lisa_tf.errors import CorpusError
from lisa_tf.files import MAX_LINE_LENGTH

Line = tuple[int, str]

_SEPARATORS = "\t,;|"  # With one column there is none, and a tab is the least likely in its text.
_EXCELS_HINT = re.compile(r'"?sep=."?\s*', re.IGNORECASE)
_QUOTED_CELL = re.compile(r' *"((?:[^"]|"")*+)"')
_OPEN_QUOTE = re.compile(r' *"(?:[^"]|"")*+')


class _Lines:
    """The lines of a file, of which any that were taken can be put back."""

    def __init__(self, source: Source) -> None:
        self._rest = source.rows(newline="")  # A line break in a cell stays as it is.
        self._returned: deque[Line] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> Line:
        return self._returned.popleft() if self._returned else next(self._rest)

    def put_back(self, lines: list[Line]) -> None:
        self._returned.extendleft(reversed(lines))

    def peek_past_blanks(self) -> str:
        taken = []
        for line in islice(self, MAX_TITLE_ROWS):
            taken.append(line)
            if line[1].strip(" \r\n"):
                break
        self.put_back(taken)
        return taken[-1][1].strip(" \r\n") if taken else ""


class _Row(NamedTuple):
    cells: list[str]
    lines: list[Line]
    fault: str | None = None


class _Heading(NamedTuple):
    names: list[str]
    separator: str
    line: int
    last_line: int


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields each row. Rows are counted as pandas counts them: `,,` is one, a blank line is not."""
    lines = _Lines(source)
    names, separator, line, _ = _find_header(source, lines, selection.text)
    source.check_header(names)
    header = Header(names, selection, source.file, line)
    for number, row in enumerate(_rows(lines, separator, len(names))):
        if error := _find_error(source, row, len(names)):
            yield error
        elif any(map(str.strip, row.cells)):
            yield header.read(row.cells, number, row.lines[0][0])


def columns(source: Source) -> list[str]:
    """Returns the names in the header."""
    return _find_header(source, _Lines(source), "text").names


def _find_error(source: Source, row: _Row, width: int) -> CorpusError | None:
    for number, line in row.lines:
        if error := source.find_fault(line, number):
            return error
    number = row.lines[0][0]
    if row.fault:
        cure = 'Close the quote, and write "" for a quote within a cell.'
        return source.error(f"the row is malformed ({row.fault})", cure, number)
    if len(row.cells) != width and any(map(str.strip, row.cells)):
        cause = f"the row has {len(row.cells)} cell(s), but the header has {width}"
        cure = "Put quotes around a cell that holds the separator or a line break."
        return source.error(cause, cure, number)
    return None


def _find_header(source: Source, lines: _Lines, name: str) -> _Heading:
    """Takes the lines up to the first row that has the cell `name`, by any separator.

    If there is none, it returns the row that looks most like a header, for a message to list.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    candidates = []
    above: dict[str, list[list[str]]] = {separator: [] for separator in _SEPARATORS}
    for line in islice(lines, MAX_TITLE_ROWS):
        if error := source.find_fault(line[1], line[0]):
            raise error
        if not line[1].strip() or _EXCELS_HINT.fullmatch(line[1]):
            above = {separator: [] for separator in _SEPARATORS}
            continue
        readings = []
        for separator in _SEPARATORS:
            row = _parse_quoted(line, lines, separator)
            lines.put_back(row.lines[1:])
            readings.append(_Heading(row.cells, separator, line[0], row.lines[-1][0]))
        candidates += readings
        if named := [
            one for one in readings if is_header_row(one.names, name, above[one.separator])
        ]:
            best = max(named, key=lambda one: len(one.names))
            list(islice(lines, best.last_line - best.line))  # A cell may have a line break.
            return best
        for one in readings:
            above[one.separator].append(one.names)
    if not candidates:
        raise source.error("the file is empty", "A table needs at least its header.")
    # A title fills only one cell.
    wide = [one for one in candidates if sum(map(bool, one.names)) > 1] or candidates
    first = [one for one in wide if one.line == wide[0].line]
    return max(first, key=lambda one: len(one.names))


def _rows(lines: _Lines, separator: str, width: int) -> Iterator[_Row]:
    for line in lines:
        text = line[1].rstrip("\r\n")
        if separator not in text and not text.strip(" \t"):
            continue
        if '"' not in text:
            yield _Row(text.split(separator), [line])
        elif separator == "\t" and (cells := _split_at_tabs(text, lines, width)):
            yield _Row(cells, [line])
        else:
            yield _parse_quoted(line, lines, separator)


def _split_at_tabs(text: str, lines: _Lines, width: int) -> list[str] | None:
    """Returns the cells of a line that is a whole row of TSV, and otherwise `None`.

    Excel and pandas quote cells as in CSV, but most TSV has no quoting, and its quotes are text.
    So a quote that is left open joins the next line only if that line is not a row itself.
    """
    cells = text.split("\t")
    if len(cells) != width:
        return None
    if any(map(_OPEN_QUOTE.fullmatch, cells)):
        following = lines.peek_past_blanks()
        if width == 1 or (following and following.count("\t") != width - 1):
            return None
    matches = zip(cells, map(_QUOTED_CELL.fullmatch, cells), strict=True)
    return [match[1].replace('""', '"') if match else cell for cell, match in matches]


def _parse_quoted(first: Line, lines: _Lines, separator: str) -> _Row:
    """Parses the row that starts at `first`. If it is malformed, only that line is used up."""
    taken = [first]

    def feed() -> Iterator[str]:
        yield first[1]
        for line in lines:
            taken.append(line)
            yield line[1]

    # Spaces before a cell are part of its text, unless the cell is quoted.
    is_spaced = f'{separator} "' in first[1] or first[1].startswith(' "')
    reader = csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=is_spaced)
    try:
        return _Row(next(reader), taken)
    except csv.Error as error:
        lines.put_back(taken[1:])
        return _Row([], [first], str(error))
