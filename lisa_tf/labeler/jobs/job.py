"""Brings a folder of shards up to date with its input."""

import logging
import pickle
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.documents.libraries import needing_libraries
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection
from lisa_tf.errors import CorpusError
from lisa_tf.events import COLUMNS
from lisa_tf.labeler.jobs.folder import JobFolder, Problem
from lisa_tf.labeler.jobs.plan import SHARD_DOCUMENTS, Shard, digest_of, plan_shards
from lisa_tf.labeler.jobs.runners import Runner, in_this_process
from lisa_tf.labeler.jobs.task import Task
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.progress import progress_bar
from lisa_tf.spool import Spool
from lisa_tf.views.event_writers import WRITERS

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """Labels documents into a folder, and does only the shards that the folder lacks.

    Attributes:
        origin: Names the inputs and the model. A folder that has results of others is refused.
        open_labeler, modules, options: As in `Task`.
    """

    output: Path
    origin: Mapping[str, Any]
    open_labeler: Callable[[], Labeler]
    selection: Selection = field(default_factory=Selection)
    output_format: str = "parquet"
    shard_size: int = SHARD_DOCUMENTS
    modules: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)

    def run(self, sources: Iterable[Source], runner: Runner = in_this_process) -> int:
        """Returns how many rows and files could not be read. The folder lists them."""
        folder = JobFolder(self.output.resolve(), WRITERS[self.output_format].suffixes[0])
        meanings = load_meanings()
        settings = {
            **self.origin,
            "choice of columns": asdict(self.selection),
            "format": self.output_format,
            "set of options": self.options,
            "set of frame files": digest_of(vars(meanings)).hex(),
            "version of lisa_tf": [version("lisa_tf"), *COLUMNS],
        }
        # A million files, or as many bad rows, would otherwise fill the memory.
        with folder.claim(settings), Spool[Shard]() as shards, Spool[Problem]() as problems:
            types = self._plan(sources, shards, problems)
            task = Task(
                uuid.uuid4().hex,
                folder,
                self.output_format,
                self.selection,
                self.open_labeler,
                self.modules,
                pickle.dumps(meanings),
                types,
                self.options,
            )
            keys, sizes = zip(*((task.key_of(s), s.documents) for s in shards), strict=True)
            done = folder.arrange(list(keys))
            if done:
                logger.info("%d of %d shard(s) are done already.", len(done), len(keys))
            if len(done) < len(keys):
                initial = sum(sizes[number] for number in done)
                with progress_bar("label", sum(sizes), " documents", initial) as bar:
                    for count in runner(task, (s for s in shards if s.number not in done)):
                        bar.update(count)
            return folder.finish(list(keys), problems)

    def _plan(
        self, sources: Iterable[Source], shards: Spool[Shard], problems: Spool[Problem]
    ) -> dict[str, Any] | None:
        """Fills the spools, and returns the types that all shards of Parquet must share."""
        types = None
        if self.output_format == "parquet":
            with needing_libraries("writing parquet"):
                from lisa_tf.views.event_parquet import InputTypes
            types = InputTypes(self.selection.keep)

        def note(outcome: Outcome) -> None:
            if isinstance(outcome, CorpusError):
                problems.append(Problem.of(outcome))
            elif types:
                types.add(outcome.id, outcome.metadata)

        with progress_bar("plan", None, " documents") as bar:
            for shard in plan_shards(sources, self.selection, note, self.shard_size):
                if problems and not shard.documents:  # Nothing at all can be read.
                    first = next(iter(problems))
                    raise CorpusError(first.cause, first.cure, first.file, first.line)
                shards.append(shard)
                bar.update(shard.documents)
        return types.result() if types else None
