"""Divides a job's input into shards, each with a key that changes if its documents do."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from lisa_tf.documents.document import Document
from lisa_tf.documents.readers import DOCUMENT_FORMATS, read_source
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection
from lisa_tf.errors import CorpusError

SHARD_DOCUMENTS = 1000
SHARD_CHARACTERS = 500_000
"""A shard ends at whichever limit it reaches first. Either is about a minute's work for a core."""

_BYTES_PER_CHARACTER = {"pdf": 20, "html": 5}  # A rough guess; other files have about one.


class Piece(NamedTuple):
    """A file that is one document, or a run of a table's rows.

    Attributes:
        rows: Their positions among all that the reader yields; `None` for a whole file.
        digest: A hash of the rows; or of the file's name, size and time of change.
    """

    source: Source
    rows: range | None
    digest: bytes


class Shard(NamedTuple):
    """The unit of work, and the input of one output file."""

    number: int
    pieces: list[Piece]
    documents: int

    @property
    def digest(self) -> bytes:
        """A hash of all of its input."""
        return digest_of([piece.digest for piece in self.pieces])


class _Unit(NamedTuple):
    """One document: a row at a position in its table, or a whole file."""

    source: Source
    position: int | None
    digest: bytes
    characters: int


def plan_shards(
    sources: Iterable[Source],
    selection: Selection,
    on_outcome: Callable[[Outcome], None],
    shard_size: int = SHARD_DOCUMENTS,
) -> Iterator[Shard]:
    """Yields the shards. It reads each table once, and of other files only their status.

    Args:
        on_outcome: Is shown each row or error of a table, and each other file as an empty document.
    """
    units = (unit for source in sources for unit in _units_of(source, selection, on_outcome))
    number = -1
    for number, own in enumerate(_grouped(units, shard_size)):
        yield Shard(number, list(_pieces_of(own)), len(own))
    if number < 0:  # Even an empty input gives a table with its columns.
        yield Shard(0, [], 0)


def digest_of(value: object) -> bytes:
    """Returns a hash of a plain value."""
    return hashlib.blake2b(ascii(value).encode(), digest_size=16).digest()


def digest_of_row(document: Document) -> bytes:
    """Returns a hash of all that a row contributes to the output."""
    return digest_of((document.id, document.file, document.text, document.metadata))


def digest_of_file(source: Source, status: os.stat_result) -> bytes:
    """Returns a hash that changes if a file is written to, or is to be read in another way."""
    reading = (source.name, source.id, source.format, source.encoding)
    return digest_of((*reading, status.st_size, status.st_mtime_ns))


def _units_of(
    source: Source, selection: Selection, on_outcome: Callable[[Outcome], None]
) -> Iterator[_Unit]:
    if source.stream is not None or source.data is not None:
        cure = "Save the input first: a job that resumes reads it again."
        raise CorpusError("a folder of shards needs files as its input", cure, source.name)
    path = os.path.abspath(source.name)  # noqa: PTH100 (a worker has another working directory)
    source = replace(source, path=path)
    if source.format not in DOCUMENT_FORMATS:
        for position, outcome in enumerate(read_source(source, selection)):
            on_outcome(outcome)
            if isinstance(outcome, Document):
                yield _Unit(source, position, digest_of_row(outcome), len(outcome.text))
        return
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        on_outcome(source.error(f"cannot read the file ({error.strerror})", "Check the path."))
        return
    on_outcome(Document(source.id, ""))
    characters = status.st_size // _BYTES_PER_CHARACTER.get(source.format, 1)
    yield _Unit(source, None, digest_of_file(source, status), characters)


def _grouped(units: Iterable[_Unit], shard_size: int) -> Iterator[list[_Unit]]:
    """Ends a shard when it is full; and about one in four earlier, where a document's hash says.

    With full shards alone, one new file would shift every later edge, and all would be redone.
    The edges that hashes choose stay where they are, so only the shards near a change differ.
    """
    own: list[_Unit] = []
    characters = 0
    for unit in units:
        own.append(unit)
        characters += unit.characters
        share = max(1 / shard_size, unit.characters / SHARD_CHARACTERS)
        is_anchor = int.from_bytes(unit.digest[:4]) / 2**32 < share / 4
        if is_anchor or len(own) >= shard_size or characters >= SHARD_CHARACTERS:
            yield own
            own, characters = [], 0
    if own:
        yield own


def _pieces_of(units: list[_Unit]) -> Iterator[Piece]:
    for source, group in groupby(units, attrgetter("source")):
        own = list(group)
        first, last = own[0].position, own[-1].position
        if first is None or last is None:
            yield Piece(source, None, own[0].digest)
        else:
            yield Piece(source, range(first, last + 1), digest_of([unit.digest for unit in own]))
