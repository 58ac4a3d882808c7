"""Events as an Excel workbook. Text is always written as text, and never as a formula or a link."""

import datetime
import logging
import math
from decimal import Decimal
from typing import IO, Any

import xlsxwriter

from lisa_tf.files import scratch_directory
from lisa_tf.views.cells import to_text, without_surrogates
from lisa_tf.views.event_table import EventTable

logger = logging.getLogger(__name__)

# Excel's own limits.
ROWS_IN_A_SHEET = 1_048_575  # Below the header.
_CHARACTERS_IN_A_CELL = 32_767
_LARGEST_EXACT_NUMBER = 10**15

_WIDE_COLUMNS = {"agent": 28, "patient": 28, "text": 80}


def write_excel(table: EventTable, stream: IO[bytes]) -> None:
    """Writes the sheet "events", and if that fills up, "events 2" and so on."""
    columns, cut_cells = table.columns, 0
    with scratch_directory() as folder:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": str(folder)})
        book.use_zip64()
        formats = {
            datetime.datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
            datetime.date: book.add_format({"num_format": "yyyy-mm-dd"}),
        }
        sheet, line = _add_sheet(book, columns), 0
        for row in table.rows():
            if line == ROWS_IN_A_SHEET:
                sheet, line = _add_sheet(book, columns), 0
            line += 1
            for place, name in enumerate(columns):
                if row[name] is not None:
                    cut_cells += not _write_cell(sheet, line, place, row[name], formats)
        book.close()
    if cut_cells:
        message = "%d cell(s) were cut to Excel's limit of %d characters. Other formats have none."
        logger.warning(message, cut_cells, _CHARACTERS_IN_A_CELL)


def _add_sheet(book: Any, columns: tuple[str, ...]) -> Any:
    number = len(book.worksheets()) + 1
    sheet = book.add_worksheet("events" if number == 1 else f"events {number}")
    bold = book.add_format({"bold": True})
    for place, name in enumerate(columns):
        sheet.set_column(place, place, _WIDE_COLUMNS.get(name, max(len(name) + 4, 11)))
        sheet.write_string(0, place, name, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, 0, len(columns) - 1)
    return sheet


def _write_cell(sheet: Any, line: int, place: int, value: Any, formats: dict[Any, Any]) -> bool:
    """Returns whether all of the value fitted. What Excel would round is written as text."""
    if isinstance(value, bool):
        sheet.write_boolean(line, place, value)
    elif _is_exact_number(value):
        sheet.write_number(line, place, value)
    elif (
        isinstance(value, datetime.date)
        and value.year > 1900
        and not getattr(value, "tzinfo", None)
    ):
        kind = datetime.datetime if isinstance(value, datetime.datetime) else datetime.date
        sheet.write_datetime(line, place, value, formats[kind])
    else:
        whole = without_surrogates(to_text(value))
        text = whole[:_CHARACTERS_IN_A_CELL]
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML.
            sheet.write_rich_string(line, place, text[:1], text[1:2], text[2:])
        else:
            sheet.write_string(line, place, text)
        return text == whole
    return True


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, float | Decimal):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _LARGEST_EXACT_NUMBER
