"""The order in which a run reads its sentences, from one corpus or from several."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lisa_tf.corpus.on_disk import shapes_of
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.features.batching import Batching


class Share(NamedTuple):
    """A corpus that is read for `passes` epochs, between the fractions `start` and `end` of a run.

    The fractions are those of the training files' epochs, which span the run from 0 to 1.
    """

    sentences: Sequence[Sentence]
    passes: float
    start: float = 0.0
    end: float = 1.0


class MixedPlan:
    """Interleaves the batches of several corpora.

    Like an `UpdatePlan`, it depends only on the seed and the step. Unlike one, it has an end.

    Attributes:
        steps: How many updates there are.
    """

    def __init__(self, shares: Sequence[Share], batching: Batching, seed: int) -> None:
        self._accumulate = batching.accumulate
        singly = replace(batching, accumulate=1)
        self._plans = [UpdatePlan(share.sentences, singly, seed) for share in shares]
        # Each corpus spreads its batches evenly over its interval, and all are merged by time.
        times = []
        for share, plan in zip(shares, self._plans, strict=True):
            count = math.ceil(share.passes * plan.steps_per_epoch)
            times.append(share.start + (share.end - share.start) * (np.arange(count) + 0.5) / count)
        owners = np.repeat(np.arange(len(shares)), list(map(len, times)))
        self._corpus_of_batch = owners[np.argsort(np.concatenate(times), kind="stable")]
        self.steps = math.ceil(len(self._corpus_of_batch) / self._accumulate)

    def updates(self, first_step: int) -> Iterator[list[list[Sentence]]]:
        """Yields the updates from `first_step` on."""
        first = first_step * self._accumulate
        taken = np.bincount(self._corpus_of_batch[:first], minlength=len(self._plans))
        streams = [plan.updates(int(n)) for plan, n in zip(self._plans, taken, strict=True)]
        for start in range(first, len(self._corpus_of_batch), self._accumulate):
            corpora = self._corpus_of_batch[start : start + self._accumulate]
            yield [next(streams[n])[0] for n in corpora]


class UpdatePlan:
    """The sentences of every update of a run, as a function of the seed and the step alone.

    A run therefore resumes from its step number, on any number of devices.
    """

    def __init__(self, sentences: Sequence[Sentence], batching: Batching, seed: int) -> None:
        self._shapes = shapes_of(sentences)
        if batching.min_batches > 1:
            share = math.ceil(self._shapes[:, 0].sum() / batching.min_batches)
            batching = replace(batching, tokens=min(batching.tokens or share, share))
        self.sentences = sentences
        self.batching = batching
        self.seed = seed
        # Shuffling only swaps sentences of equal size, so every epoch has as many steps.
        self.steps_per_epoch = len(self._indices(0))

    def updates(self, first_step: int) -> Iterator[list[list[Sentence]]]:
        """Yields updates without end, having skipped `first_step` of them."""
        number, skipped = divmod(first_step, self.steps_per_epoch)
        while True:
            yield from map(self._fetch, self._indices(number)[skipped:])
            number, skipped = number + 1, 0

    def _indices(self, epoch: int) -> list[list[np.ndarray]]:
        random = np.random.default_rng([self.seed, epoch])
        ranked, edges = self.batching.cut(self._shapes, random.permutation(len(self.sentences)))
        batches = [ranked[edges[n] : edges[n + 1]] for n in random.permutation(len(edges) - 1)]
        size = self.batching.accumulate
        return [batches[start : start + size] for start in range(0, len(batches), size)]

    def _fetch(self, update: list[np.ndarray]) -> list[list[Sentence]]:
        return [[self.sentences[index] for index in batch] for batch in update]
