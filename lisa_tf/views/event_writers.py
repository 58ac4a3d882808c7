"""Events as CSV, as lines of JSON, and as text for a terminal."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from lisa_tf.events.rows import COLUMNS, Event
from lisa_tf.views.event_text import format_text

_FORMULA = re.compile(r"\s*[=+@\uff1d\uff0b\uff20\uff0d-]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def format_csv(events: Iterable[Event]) -> Iterator[str]:
    """Yields the header, and then each row."""
    for cells in chain([COLUMNS], ([_cell(event[name]) for name in COLUMNS] for event in events)):
        line = io.StringIO()
        # With its own line ending, the writer quotes a lone carriage return too.
        csv.writer(line).writerow(cells)
        yield line.getvalue().removesuffix("\r\n") + "\n"


def format_jsonl(events: Iterable[Event]) -> Iterator[str]:
    """Yields each row on a line."""
    return (json.dumps(event) + "\n" for event in events)


WRITERS: dict[str, Callable[[Iterable[Event]], Iterator[str]]] = {
    "text": format_text,
    "csv": format_csv,
    "jsonl": format_jsonl,
}


def _cell(value: Any) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
