"""Interleaves the batches of several corpora, each over its own part of a run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.features.batching import Batching, UpdatePlan


class Share(NamedTuple):
    """A corpus that is read `passes` times, evenly from `start` to `end` on a clock of 0 to 1."""

    sentences: Sequence[Sentence]
    passes: float
    start: float = 0.0
    end: float = 1.0


class MixedPlan:
    """Like `UpdatePlan`, a function of the seed and the step alone; but it ends.

    Attributes:
        steps: How many updates there are.
    """

    def __init__(self, shares: Sequence[Share], batching: Batching, seed: int) -> None:
        self._accumulate = batching.accumulate
        singly = replace(batching, accumulate=1)
        self._plans = [UpdatePlan(share.sentences, singly, seed) for share in shares]
        times = []
        for share, plan in zip(shares, self._plans, strict=True):
            count = math.ceil(share.passes * plan.steps_per_epoch)
            times.append(share.start + (share.end - share.start) * (np.arange(count) + 0.5) / count)
        owners = np.repeat(np.arange(len(shares)), list(map(len, times)))
        self._turns = owners[np.argsort(np.concatenate(times), kind="stable")]
        self.steps = math.ceil(len(self._turns) / self._accumulate)

    def updates(self, first_step: int) -> Iterator[list[list[Sentence]]]:
        """Yields the updates from `first_step` on."""
        first = first_step * self._accumulate
        taken = np.bincount(self._turns[:first], minlength=len(self._plans))
        streams = [plan.updates(int(n)) for plan, n in zip(self._plans, taken, strict=True)]
        for start in range(first, len(self._turns), self._accumulate):
            yield [next(streams[n])[0] for n in self._turns[start : start + self._accumulate]]
