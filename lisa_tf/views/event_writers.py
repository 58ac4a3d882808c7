"""Events as CSV, as lines of JSON, and as text for a terminal."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import Any

from lisa_tf.events.rows import COLUMNS, ROLE_COLUMNS, Event
from lisa_tf.views.terminal import on_one_line, printable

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


def format_text(events: Iterable[Event]) -> Iterator[str]:
    """Yields each sentence that has events, and below it each event with its cells."""
    for (name, _, text), own in groupby(events, lambda e: (e["id"], e["sentence"], e["text"])):
        yield printable(f"{name}: {on_one_line(text)}") + "\n"
        for event in own:
            remarks = [event["roleset"], event["meaning"], event["modal"]]
            remarks += ["negated" * event["negated"], "passive" * (event["voice"] == "passive")]
            remarks += [] if event["within"] is None else [f"within {event['within']}"]
            lines = [f"  {event['event']}. {event['lemma']} ({'; '.join(filter(None, remarks))})"]
            filled = (name for name in ("agent", "patient", *ROLE_COLUMNS) if event[name])
            lines += [f"    {name:10} {event[name]}" for name in filled]
            yield "".join(printable(line.removesuffix(" ()")) + "\n" for line in lines)


WRITERS: dict[str, Callable[[Iterable[Event]], Iterator[str]]] = {
    "text": format_text,
    "csv": format_csv,
    "jsonl": format_jsonl,
}


def _cell(value: Any) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
