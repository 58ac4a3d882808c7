"""Events as text for a terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from lisa_tf.events.rows import ROLE_COLUMNS, Event
from lisa_tf.views.terminal import on_one_line, printable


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
