"""Excel workbooks, read with openpyxl: a document in each row of each sheet that has the text."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.escape import unescape

from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import (
    MAX_TITLE_ROWS,
    Header,
    Outcome,
    Selection,
    is_header_row,
    position_of,
)

MAX_UNPACKED = 2_000_000_000

Cells = tuple[Any, ...]


class _Sheet(NamedTuple):
    name: str
    header: Cells
    line: int
    rows: Iterator[tuple[int, Cells]]  # Those below the header.


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields each row. If several sheets are read, `file` ends with "#" and the sheet's name."""
    with _open_sheets(source, selection.text) as sheets:
        for sheet in sheets:
            source.check_header(sheet.header)
            file = f"{source.name}#{sheet.name}" if len(sheets) > 1 else source.file
            header = Header(sheet.header, selection, file, sheet.line)
            for line, cells in sheet.rows:
                if any(cell not in (None, "") for cell in cells):
                    padding = (None,) * (len(sheet.header) - len(cells))
                    yield header.read(cells + padding, line - sheet.line - 1, line)


def columns(source: Source) -> list[str]:
    """Returns the names in the header of the first sheet."""
    with _open_sheets(source, "text") as sheets:
        return [str(name) for name in sheets[0].header if name is not None]


@contextmanager
def _open_sheets(source: Source, name: str) -> Iterator[list[_Sheet]]:
    """Yields the visible sheets that have the column `name`; or else the first, for a message."""
    with source.open_office_file(MAX_UNPACKED) as stream:
        with warnings.catch_warnings(action="ignore"):  # Of styles, which are not needed.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(book):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = [_find_header(sheet, name) for sheet in visible]
            named = [sheet for sheet in sheets if position_of(sheet.header, name) is not None]
            yield named or [sheet for sheet in sheets if sheet.header][:1] or sheets[:1]


def _find_header(sheet: Any, name: str) -> _Sheet:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the rows short.
    rows = enumerate(map(_unescape, sheet.iter_rows(values_only=True)), 1)
    above: list[Cells] = []
    for line, cells in islice(rows, MAX_TITLE_ROWS):
        if is_header_row(cells, name, above):
            return _Sheet(sheet.title, cells, line, rows)
        above.append(cells)
    # For a message, take the first row that is no title, which would fill only one cell.
    counts = [min(sum(cell is not None for cell in cells), 2) for cells in above]
    first = counts.index(max(counts)) if counts else 0
    return _Sheet(sheet.title, above[first] if above else (), first + 1, iter(()))


def _unescape(cells: Cells) -> Cells:
    """The file spells a control character, such as a carriage return, as "_x000D_"."""
    return tuple(unescape(cell) if isinstance(cell, str) else cell for cell in cells)
