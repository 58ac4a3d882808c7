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
            filled = (name for name in _CELLS if event[name])
            lines = [_heading(event), *(f"    {name:10} {event[name]}" for name in filled)]
            yield "".join(printable(line) + "\n" for line in lines)


def _heading(event: Event) -> str:
    """Returns a line such as "  0. sell: future, negated (sell.01; going to)"."""
    remarks = [event["roleset"], event["meaning"], event["modal"]]
    remarks += ["passive"] if event["voice"] == "passive" else []
    remarks += [] if event["within"] is None else [f"within {event['within']}"]
    status = event["status"] + (", negated" if event["negated"] else "")
    details = "; ".join(filter(None, remarks))
    return f"  {event['event']}. {event['lemma']}: {status}" + (f" ({details})" if details else "")
