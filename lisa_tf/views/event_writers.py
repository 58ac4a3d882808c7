"""One table from an output's suffix to its writer, for Python, the commands and the server."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

from lisa_tf.documents.libraries import needing_libraries
from lisa_tf.documents.readers import suffix_of
from lisa_tf.events import COLUMNS, Event
from lisa_tf.views.cells import to_text
from lisa_tf.views.event_page import format_saved_page
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_text import format_text

_FORMULA = re.compile(r"\s*[=+@\uff1d\uff0b\uff20\uff0d-]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")

Write = Callable[[EventTable, IO[bytes]], None]


@dataclass(frozen=True)
class Writer:
    """An output format.

    Attributes:
        write: Writes a table, of which it may use the rows or the documents, to a binary stream.
        suffixes: Those that mean it, without the dot. The first is the usual one.
        is_binary: It is no text, and so is not for a terminal.
    """

    write: Write
    suffixes: tuple[str, ...]
    is_binary: bool = False


def as_utf8(format_pieces: Callable[[EventTable], Iterable[str]]) -> Write:
    """Returns the `write` of a format that is made as pieces of text."""

    def write(table: EventTable, stream: IO[bytes]) -> None:
        for piece in format_pieces(table):
            stream.write(piece.encode(errors="replace"))

    return write


def format_csv(
    events: Iterable[Event], columns: Sequence[str] = COLUMNS, separator: str = ","
) -> Iterator[str]:
    """Yields the header, and then each row."""
    for cells in chain([columns], ([event[name] for name in columns] for event in events)):
        line = io.StringIO()
        # The writer quotes a carriage return in a cell only if its own line ending has one.
        csv.writer(line, delimiter=separator).writerow(map(_cell, cells))
        yield line.getvalue().removesuffix("\r\n") + "\n"


def _format_jsonl(table: EventTable) -> Iterator[str]:
    return (json.dumps(row, default=to_text) + "\n" for row in table.rows(arguments=True))


def _format_json(table: EventTable) -> Iterator[str]:
    yield "["
    for number, line in enumerate(_format_jsonl(table)):
        yield f"{',' if number else ''}\n{line.rstrip()}"
    yield "\n]\n"


def _write_excel(table: EventTable, stream: IO[bytes]) -> None:
    with needing_libraries("writing xlsx"):
        from lisa_tf.views.event_excel import write_excel
    write_excel(table, stream)


def _write_parquet(table: EventTable, stream: IO[bytes]) -> None:
    with needing_libraries("writing parquet"):
        from lisa_tf.views.event_parquet import write_parquet
    write_parquet(table, stream)


def _write_graphml(table: EventTable, stream: IO[bytes]) -> None:
    with needing_libraries("writing graphml"):
        from lisa_tf.views.event_graph import write_graphml
    write_graphml(table, stream)


WRITERS: dict[str, Writer] = {
    "text": Writer(as_utf8(lambda table: format_text(table.rows())), ("txt", "text")),
    "csv": Writer(as_utf8(lambda table: format_csv(table.rows(), table.columns)), ("csv",)),
    "tsv": Writer(
        as_utf8(lambda table: format_csv(table.rows(), table.columns, "\t")), ("tsv", "tab")
    ),
    "json": Writer(as_utf8(_format_json), ("json",)),
    "jsonl": Writer(as_utf8(_format_jsonl), ("jsonl", "ndjson")),
    "html": Writer(as_utf8(format_saved_page), ("html", "htm")),
    "graphml": Writer(_write_graphml, ("graphml",)),
    "xlsx": Writer(_write_excel, ("xlsx",), is_binary=True),
    "parquet": Writer(_write_parquet, ("parquet", "pq"), is_binary=True),
}


def output_format_of(name: str) -> str | None:
    """Returns the format that a file's suffix means, if any."""
    suffix = suffix_of(name)
    return next((found for found, writer in WRITERS.items() if suffix in writer.suffixes), None)


def to_bytes(table: EventTable, output_format: str) -> bytes:
    """Returns the file that a writer makes of a table."""
    stream = io.BytesIO()
    WRITERS[output_format].write(table, stream)
    return stream.getvalue()


def _cell(value: Any) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = to_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
