"""Events as text for a terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from lisa_tf.events.rows import ROLE_COLUMNS, Event
from lisa_tf.views.terminal import on_one_line, printable

_CELLS = ("source", "agent", "patient", *ROLE_COLUMNS)


def format_text(events: Iterable[Event]) -> Iterator[str]:
    """Yields each sentence that has events, and below it each event with its cells."""
    for (name, _, text), own in groupby(events, lambda e: (e["id"], e["sentence"], e["text"])):
        yield printable(f"{name}: {on_one_line(text)}") + "\n"
        for event in own:
            cells = ((name, _cell(event, name)) for name in _CELLS)
            lines = [_heading(event), *(f"    {name:10} {cell}" for name, cell in cells if cell)]
            yield "".join(printable(line) + "\n" for line in lines)


def _cell(event: Event, name: str) -> str:
    """Returns a cell with any entity that its words do not show, as in "He [Holmes]"."""
    text, entity = event[name] or "", event.get(f"{name}_entity") or ""
    # A noun's entity is its singular, which may differ in its last letters, as "city" does.
    starts = (part[: max(len(part) - 2, 2)].lower() for part in entity.split("; "))
    is_shown = entity in ("I", "we", "you") or all(start in text.lower() for start in starts)
    return text if (is_shown and text) or not entity else f"{text} [{entity}]".lstrip()


def _heading(event: Event) -> str:
    """Returns a line such as "  0. sell: future, negated (sell.01; going to)"."""
    remarks = [event["roleset"], event["meaning"], event["modal"]]
    remarks += ["passive"] if event["voice"] == "passive" else []
    remarks += [] if event["within"] is None else [f"within {event['within']}"]
    status = event["status"] + (", negated" if event["negated"] else "")
    details = "; ".join(filter(None, remarks))
    return f"  {event['event']}. {event['lemma']}: {status}" + (f" ({details})" if details else "")
