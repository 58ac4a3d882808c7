"""Makes a document of each row of a table, whether it comes from a file or from Python."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Any

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Document, document_of
from lisa_tf.errors import CorpusError

logger = logging.getLogger(__name__)

Outcome = Document | CorpusError
"""What became of a row. One that cannot be read need not stop the others."""
MAX_TITLE_ROWS = 50
"""How far down a file's header is looked for."""


@dataclass(frozen=True)
class Selection:
    """The columns to take from a table. Letter case matters only to tell two columns apart.

    Attributes:
        text_column: By default "text".
        id_column: By default "id", if there is one.
        keep: Other columns, which become each document's metadata.
    """

    text_column: str | None = None
    id_column: str | None = None
    keep: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """The name of the column of text."""
        return self.text_column or "text"


class Header:
    """Finds the selected columns in a table's header, and then reads its rows."""

    def __init__(
        self,
        names: Sequence[Any],
        selection: Selection,
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        self._names = tuple("" if name is None else str(name) for name in names)
        self._file, self._line = file, line
        self._text = self._find(selection.text, "text_column")
        self._id = None
        if selection.id_column or position_of(self._names, "id") is not None:
            self._id = self._find(selection.id_column or "id", "id_column")
        self._kept = {name: self._find(name, "keep") for name in selection.keep}
        self._has_warned = False

    @property
    def positions(self) -> list[int]:
        """Those of the columns that are read."""
        return sorted({self._text, *self._kept.values(), *([] if self._id is None else [self._id])})

    def read(self, cells: Any, label: Any, line: int | None = None) -> Outcome:
        """Returns the document in a row's cells. With no id column, `label` is its id."""
        name = label if self._id is None else plain(cells[self._id])
        if name is None or name == "":
            name = None  # The row's number might be another row's id.
            if not self._has_warned:
                place = f"{self._file}:{line}" if self._file else f"Row {label}"
                logger.warning("%s: the id is empty, and so it is in the results too.", place)
            self._has_warned = True
        kept = {column: plain(cells[position]) for column, position in self._kept.items()}
        return _document(name, cells[self._text], kept, self._file, line)

    def _find(self, name: str, option: str) -> int:
        position = position_of(self._names, name)
        if position is None or self._names.count(self._names[position]) > 1:
            amount = "no column" if position is None else "more than one column"
            raise not_found(amount, name, self._names, option, self._file, self._line)
        return position


def is_header_row(cells: Sequence[Any], name: str, above: Sequence[Sequence[Any]]) -> bool:
    """Whether a row is a header with the column `name`, and the rows above it are only a title.

    A row of data may have such a cell too, as where a message's type is "text". That row lies
    under a row of as many names, with no empty row between.
    """

    def filled(row: Sequence[Any]) -> int:
        return sum(cell is not None and bool(str(cell).strip()) for cell in row)

    def names(row: Sequence[Any]) -> int:  # "Reviews, May 2024" has only one.
        return sum(isinstance(cell, str) and cell[:1].isidentifier() for cell in row)

    fullest = max(map(names, takewhile(filled, reversed(above))), default=0)
    return position_of(cells, name) is not None and fullest < max(filled(cells), 2)


def position_of(names: Sequence[Any], name: str) -> int | None:
    """Returns where a name stands; failing that, where it does in another case or with spaces."""
    if name in names:
        return names.index(name)
    folded = [_fold(str(other)) for other in names]
    return folded.index(_fold(name)) if _fold(name) in folded else None


def read_objects(
    objects: Iterable[tuple[int | None, Any]], selection: Selection, file: str | None = None
) -> Iterator[Outcome]:
    """Yields a document for each string or dictionary, which comes with its line if it has one.

    Unlike the rows of a table, these may differ in their fields. A `CorpusError` is passed on.
    """
    unseen = dict.fromkeys(selection.keep, "keep")
    unseen |= {selection.id_column: "id_column"} if selection.id_column else {}
    names: tuple[Any, ...] | None = None
    for number, (line, item) in enumerate(objects):
        if isinstance(item, Document | CorpusError):
            yield item
        elif not isinstance(item, Mapping):
            yield _document(number, item, dict.fromkeys(selection.keep), file, line)
        else:
            outcome = _read_object(item, number, selection, file, line)
            if names is None:
                names = tuple(item)
                # If the first object lacks the text, it is the name that is wrong.
                if isinstance(outcome, CorpusError) and key_of(names, selection.text) is None:
                    raise outcome
            unseen = {n: option for n, option in unseen.items() if key_of(tuple(item), n) is None}
            yield outcome
    for name, option in unseen.items() if names is not None else ():
        raise not_found("no field", name, names or (), option, file, None)


@lru_cache(256)
def key_of(keys: tuple[Any, ...], name: str) -> Any:
    """Returns the key of a dictionary that `name` means, or `None`."""
    position = position_of(keys, name)
    return None if position is None else keys[position]


def plain(value: Any) -> Any:
    """Returns a cell as a plain Python value, with `None` for each of pandas's missing values."""
    if type(value).__module__ == "numpy":
        value = value.tolist()
    is_nan = isinstance(value, float) and value != value
    return None if is_nan or type(value).__name__ in ("NAType", "NaTType") else value


def _read_object(
    item: Mapping[Any, Any], number: int, selection: Selection, file: str | None, line: int | None
) -> Outcome:
    keys = tuple(item)

    def field(name: str) -> Any:
        return plain(item.get(key_of(keys, name)))

    name = field(selection.id_column or "id")
    name = number if name is None else name
    kept = {column: field(column) for column in selection.keep}
    if key_of(keys, selection.text) is not None:
        return _document(name, field(selection.text), kept, file, line)
    words = None if selection.text_column else field("words")
    if isinstance(words, list | tuple) and all(isinstance(word, str) for word in words):
        document = document_of(Sentence(tuple(words), path=file, line=line), name, file)
        return replace(document, metadata=kept)
    error = not_found("no field", selection.text, keys, "text_column", file, line)
    cause = error.cause if line else f"document {number} has no text: {error.cause}"
    return CorpusError(cause, error.cure, file, line)


def _document(
    name: Any, text: Any, metadata: dict[str, Any], file: str | None, line: int | None
) -> Outcome:
    text = plain(text)
    if isinstance(text, bytes | Mapping | list | tuple | set):
        cause = f"the text of document {name} is no string, but of type {type(text).__name__}"
        return CorpusError(cause, "Give each document one string.", file, line)
    # A spreadsheet makes a number or a date of some text.
    return Document(name, "" if text is None else str(text), None, metadata, file, line)


def _fold(name: str) -> str:
    return " ".join(name.replace("\ufeff", "").casefold().split())


def not_found(
    amount: str, name: str, names: Sequence[Any], option: str, file: str | None, line: int | None
) -> CorpusError:
    found = ", ".join(repr(str(other)[:40]) for other in names[:30]) or "none"
    cause = f"there is {amount} called {name!r}; the {amount.split()[-1]}s are {found}"
    return CorpusError(cause, f"Name one with --{option}, or in Python {option}=.", file, line)
