"""Gathers all that an experiment trains on into one corpus on disk."""

import hashlib
import logging
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from lisa_tf.corpus import Sentence
from lisa_tf.corpus.on_disk import StoredCorpus
from lisa_tf.corpus.overlap import HeldOut
from lisa_tf.errors import ConfigError
from lisa_tf.training.experiment import Experiment
from lisa_tf.training.plans import MixedPlan, Share, UpdatePlan

logger = logging.getLogger(__name__)


class TrainingData:
    """Reads an experiment's files and sources once.

    Attributes:
        corpus: All folds of the training files, and then the sources.
        part: Those of its sentences that are trained on.
        dev: The sentences that choose the model.
        fingerprint: A hash of the training files and dev, as every release has made it.
        details: A hash of what that leaves out: rolesets, partial annotation and the sources.
    """

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._digests = hashlib.sha256(), hashlib.sha256()
        self._edges = [0]
        self.corpus = StoredCorpus(self._read())
        self.fingerprint, self.details = (digest.hexdigest() for digest in self._digests)
        rows = [np.arange(start, end) for start, end in pairwise(self._edges)]
        if len(rows[0]):
            rows[0] = experiment.training_rows(self.corpus.select(rows[0]))
        self._parts = [self.corpus.select(chosen) for chosen in rows]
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

    def _read(self) -> Iterator[Sentence]:
        experiment = self._experiment
        yield from self._counted(self._hashed(experiment.stream_training_files(), 0))
        self.dev = list(self._hashed(experiment.read_dev_files(), 0))
        held_out = HeldOut([*self.dev, *experiment.read_avoided()] if experiment.sources else ())
        for number, source in enumerate(experiment.sources, 1):
            self._digests[1].update(ascii((source.weight, source.start, source.end)).encode())
            allowed = self._allowed(source.read(experiment.columns), held_out, number)
            yield from self._counted(self._hashed(allowed, 1))

    def _counted(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        self._edges.append(self._edges[-1])
        for sentence in sentences:
            self._edges[-1] += 1
            yield sentence

    def _hashed(self, sentences: Iterable[Sentence], which: int) -> Iterator[Sentence]:
        digest, details = self._digests[which], self._digests[1]
        for s in sentences:
            frames = [(frame.predicate, frame.tags) for frame in s.frames or ()]
            digest.update(ascii((s.words, s.pos, s.heads, s.relations, frames)).encode())
            rolesets = [frame.roleset for frame in s.frames or ()]
            details.update(ascii((rolesets, s.undecided, s.known_heads)).encode())
            yield s
        digest.update(b"\n")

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
