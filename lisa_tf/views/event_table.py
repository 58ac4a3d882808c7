"""The table of events of many documents: its columns, their types, and its rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.documents.document import Document
from lisa_tf.events import COLUMN_TYPES, COLUMNS, Event
from lisa_tf.events.rows import stream_events

# These hold missing values without turning a column of integers into floats.
_PANDAS_TYPES = {str: "string", int: "Int64", float: "float64", bool: "boolean"}


class Events(list[Event]):
    """A list of rows that knows its columns, even if it is empty."""

    def __init__(self, rows: Iterable[Event] = (), columns: Sequence[str] = COLUMNS) -> None:
        super().__init__(rows)
        self.column_names = list(columns)

    def to_pandas(self) -> Any:
        """Returns a DataFrame with every column, each of its own type."""
        import pandas

        types = {name: _PANDAS_TYPES.get(kind) for name, kind in COLUMN_TYPES.items()}
        table = pandas.DataFrame(list(self), columns=self.column_names)
        return table.astype({name: kind for name, kind in types.items() if kind})


@dataclass(frozen=True)
class EventTable:
    """What a writer is given. Its documents may be a stream, and so it can be read only once.

    Attributes:
        documents: Labelled, with the parts of a long one in order.
        keep: The names of their metadata.
        arrow_types: The Arrow types of `id` and the kept columns, if several files must agree on
            them. By default they are those of the values.
    """

    documents: Iterable[Document]
    meanings: Meanings | None = None
    keep: Sequence[str] = ()
    arrow_types: Mapping[str, Any] | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of every event, and then the kept ones."""
        return (*COLUMNS, *kept_columns(self.keep).values())

    def rows(self, arguments: bool = False) -> Iterator[Event]:
        """Yields the events of all documents."""
        return (row for _, rows in self.by_document(arguments) for row in rows)

    def by_document(self, arguments: bool = False) -> Iterator[tuple[Document, Iterator[Event]]]:
        """Yields each document or part with its rows, which count from the whole's start.

        A part's rows must be read to their end before the next part is asked for.
        """
        names = kept_columns(self.keep)
        sentences = events = 0  # In the earlier parts of this document.

        def rows_of(document: Document) -> Iterator[Event]:
            nonlocal sentences, events
            if not document.offset:
                sentences = events = 0
            shifts = document.offset, sentences, events
            sentences += len(document.sentences or ())
            kept = {new: document.metadata.get(old) for old, new in names.items()}
            for row in stream_events(replace(document, metadata=kept), self.meanings, arguments):
                events += 1
                yield _shifted(row, *shifts) if document.offset else row

        return ((document, rows_of(document)) for document in self.documents)

    def collect(self, arguments: bool = False) -> Events:
        """Returns all rows."""
        return Events(self.rows(arguments), (*self.columns, *["arguments"] * arguments))


def kept_columns(keep: Sequence[str]) -> dict[str, str]:
    """Names each kept column in the output. One that clashes, as "score" does, gets "input_"."""
    names: dict[str, str] = {}
    for name in dict.fromkeys(keep):
        taken = {*COLUMNS, "arguments", *names.values(), *set(keep) - {name}}
        names[name] = name
        while names[name] in taken:
            names[name] = f"input_{names[name]}"
    return names


def _shifted(row: Event, characters: int, sentences: int, events: int) -> Event:
    shifts = {"start": characters, "end": characters}
    shifts |= {"sentence": sentences, "event": events, "within": events}
    for fields in (row, *row.get("arguments", ())):
        for name, shift in shifts.items():
            if fields.get(name) is not None:
                fields[name] += shift
    return row
