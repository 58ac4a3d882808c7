"""What a worker does with a shard: it reads the documents, labels them, and writes their events."""

import os
import pickle
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from lisa_tf.documents.document import Document
from lisa_tf.documents.readers import read_source
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.files import atomic_file
from lisa_tf.labeler.jobs.folder import JobFolder, Problem
from lisa_tf.labeler.jobs.plan import Piece, Shard, digest_of, digest_of_file, digest_of_row
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.labeler.workers import import_modules
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import WRITERS

_cursors = threading.local()


@dataclass(frozen=True)
class Task:
    """All that a worker needs besides its shard. It is small, and holds no documents or weights.

    Attributes:
        run: Tells this run from earlier ones, to a worker that outlives them.
        open_labeler: Returns the labeler. A process opens its model only once.
        modules: Imported first, for the classes that they register.
        meanings: The job's `Meanings`, pickled, since a worker may lack the frame files.
        arrow_types: As in `EventTable`.
        options: Further arguments of `Labeler.label_documents`.
    """

    run: str
    folder: JobFolder
    output_format: str
    selection: Selection
    open_labeler: Callable[[], Labeler]
    modules: Sequence[str]
    meanings: bytes
    arrow_types: Mapping[str, Any] | None
    options: Mapping[str, Any] = field(default_factory=dict)

    def key_of(self, shard: Shard) -> str:
        """Returns the hash that names a shard's files."""
        types = {name: str(kind) for name, kind in (self.arrow_types or {}).items()}
        return digest_of((shard.digest, types)).hex()[:16]

    def __call__(self, shard: Shard) -> int:
        """Writes the shard, and returns how many documents it had."""
        import_modules(self.modules)
        problems: list[Problem] = []
        documents = (d for piece in shard.pieces for d in self._read(piece, problems))
        labelled = self.open_labeler().label_documents(documents, **self.options)
        noted = (_note_errors(document, problems) for document in labelled)
        table = EventTable(
            noted, pickle.loads(self.meanings), self.selection.keep, self.arrow_types
        )
        key = self.key_of(shard)
        with atomic_file(self.folder.part(shard.number, key)) as file:
            WRITERS[self.output_format].write(table, file)
            self.folder.record(key, problems)
        return shard.documents

    def _read(self, piece: Piece, problems: list[Problem]) -> Iterator[Document]:
        source = piece.source
        if piece.rows is not None:
            # The bad rows among them were listed when the job was planned.
            rows = [row for row in self._rows(source, piece.rows) if isinstance(row, Document)]
            if digest_of(list(map(digest_of_row, rows))) != piece.digest:
                raise _changed(source)
            yield from rows
            return
        path = source.path or source.name
        if not os.path.exists(path) or digest_of_file(source, os.stat(path)) != piece.digest:  # noqa: PTH110, PTH116
            raise _changed(source)
        for outcome in read_source(source, self.selection):
            if isinstance(outcome, CorpusError):
                problems.append(Problem.of(outcome))
            else:
                yield outcome

    def _rows(self, source: Source, rows: range) -> list[Outcome]:
        """Reads on from where this thread's last shard of the table ended.

        Most formats cannot seek to a row. Shards are handed out in order, so this way a worker
        passes through each table once, and not once for every shard.
        """
        table, position, reader = getattr(_cursors, "last", (None, 0, iter(())))
        if table != (self.run, source) or position > rows.start:
            position, reader = 0, read_source(source, self.selection)
        _cursors.last = (None, 0, iter(()))  # In case the reading is interrupted.
        found = list(islice(reader, rows.start - position, rows.stop - position))
        _cursors.last = ((self.run, source), rows.stop, reader)
        return found


def _note_errors(document: Document, problems: list[Problem]) -> Document:
    for sentence in document.sentences or ():
        if sentence.error:
            problems.append(Problem(str(document.file), document.line, sentence.error, ""))
    return document


def _changed(source: Source) -> LisaError:
    cause = "the file has changed since the job began, or a worker cannot see it"
    cure = "Run the same command again. On a cluster, all machines need the same paths."
    return LisaError(cause, cure, source.name)
