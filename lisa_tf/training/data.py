"""Gathers all that an experiment trains on into one corpus on disk."""

import hashlib
import logging
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from lisa_tf.corpus import Sentence
from lisa_tf.corpus.on_disk import StoredCorpus
from lisa_tf.corpus.overlap import HeldOut
from lisa_tf.errors import ConfigError
from lisa_tf.training.experiment import Experiment
from lisa_tf.training.plans import MixedPlan, Share, UpdatePlan
from lisa_tf.training.role_spelling import RoleSpelling
from lisa_tf.training.sources import Source

logger = logging.getLogger(__name__)


class TrainingData:
    """Reads an experiment's files and sources once, and gives their roles one spelling.

    Args:
        checkpoint: The model of a run that resumes, whose roles decide that spelling.

    Attributes:
        corpus: All folds of the training files, and then the sources.
        part: Those of its sentences that are trained on.
        files: Those of `part` that come from the training files.
        dev: The sentences that choose the model.
        fingerprint: A hash of all of those, by which a resumed run notices changed data.
        has_soft_labels: Whether any sentence has runners-up.
    """

    def __init__(self, experiment: Experiment, checkpoint: Path | None = None) -> None:
        self._experiment = experiment
        self.has_soft_labels = False
        self._digest = hashlib.sha256()
        self._edges = [0]  # Where the training files and each source begin and end in the corpus.
        spelling = RoleSpelling(checkpoint or experiment.base_model())
        self.corpus = StoredCorpus(spelling.respell(self._read()))
        self.fingerprint = self._digest.hexdigest()
        rows = [np.arange(start, end) for start, end in pairwise(self._edges)]
        if len(rows[0]):
            rows[0] = experiment.training_rows(self.corpus.select(rows[0]))
        self._parts = [self.corpus.select(chosen) for chosen in rows]
        self.files = self._parts[0]
        self.part = self.corpus.select(np.concatenate(rows))

    def plan(self) -> tuple[UpdatePlan | MixedPlan, int, int]:
        """Returns the order of the updates, how many there are, and how many make an epoch."""
        experiment, (gold, *others) = self._experiment, self._parts
        epochs = experiment.optimization.epochs
        if not others:
            plan = UpdatePlan(gold, experiment.batching, experiment.seed)
            return plan, epochs * plan.steps_per_epoch, plan.steps_per_epoch
        shares = [Share(gold, epochs)] if gold else []
        for part, source in zip(others, experiment.sources, strict=True):
            shares.append(Share(part, source.weight, source.start, source.end))
        mixed = MixedPlan(shares, experiment.batching, experiment.seed)
        return mixed, mixed.steps, math.ceil(mixed.steps / epochs)

    def hashed_parts(self) -> list[tuple[Any, Iterable[Sentence]]]:
        """Returns the training sentences, dev and each source, with that source's schedule."""
        files, *sources = (self.corpus.select(np.arange(*edges)) for edges in pairwise(self._edges))
        schedules = map(_schedule_of, self._experiment.sources)
        return [(None, files), (None, self.dev), *zip(schedules, sources, strict=True)]

    def _read(self) -> Iterator[Sentence]:
        experiment = self._experiment
        yield from self._counted(self._hashed(experiment.stream_training_files()))
        self.dev = list(self._hashed(experiment.read_dev_files()))
        held_out = HeldOut([*self.dev, *experiment.read_avoided()] if experiment.sources else ())
        for number, source in enumerate(experiment.sources, 1):
            self._digest.update(ascii(_schedule_of(source)).encode())
            allowed = self._allowed(source.read(experiment.columns), held_out, number)
            yield from self._counted(self._hashed(allowed))

    def _counted(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        self._edges.append(self._edges[-1])
        for sentence in sentences:
            self._edges[-1] += 1
            yield sentence

    def _hashed(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for s in sentences:
            frames = [(frame.predicate, frame.tags, frame.roleset) for frame in s.frames or ()]
            syntax = s.pos, s.heads, s.relations, s.known_heads
            self._digest.update(ascii((s.words, syntax, frames, s.undecided)).encode())
            if any(extras := [s.extras, *(frame.extras for frame in s.frames or ())]):
                self._digest.update(ascii(extras).encode())
            if s.runners_up:
                self.has_soft_labels = True
                self._digest.update(ascii(list(map(tuple, s.runners_up))).encode())
            yield s
        self._digest.update(b"\n")

    def _allowed(
        self, sentences: Iterable[Sentence], held_out: HeldOut, number: int
    ) -> Iterator[Sentence]:
        kept = long = overlapping = 0
        for sentence in sentences:
            if len(sentence) > self._experiment.max_length:
                long += 1
            elif sentence in held_out:
                overlapping += 1
            else:
                kept += 1
                yield sentence
        left_out = f"{overlapping:,} that overlap dev or test, and {long:,} that are too long"
        if not kept:
            cause = f"source {number} has no sentence left, without {left_out}"
            raise ConfigError(
                cause, "Give it other sentences, or take it out of Experiment.sources."
            )
        logger.info("Source %d has %s sentences, without %s.", number, f"{kept:,}", left_out)


def _schedule_of(source: Source) -> tuple[float, float, float]:
    return source.weight, source.start, source.end
