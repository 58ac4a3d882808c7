"""Groups sentences of like length, so that batches hold little padding."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.store import shapes_of
from lisa_tf.errors import ConfigError

Update = Sequence[Sequence[Sentence]]

CHARACTERS_PER_TOKEN = 8
"""In labelling, long words count as several tokens, since a transformer splits them into many."""
_LIKELY_PIECE = re.compile(r"[^\W\d_]{1,12}|\d{1,3}|\S")


@dataclass(frozen=True)
class Batching:
    """How large a batch may be. It closes at the first limit; one sentence always fits.

    Attributes:
        tokens: The limit on tokens, padding included.
        sentences: The limit on sentences.
        frames: The limit on predicates, for models whose cost is per predicate.
        min_batches: Shrinks the batches of a small corpus until an epoch has about this many.
        accumulate: How many batches make one update. A CPU works on two of them at a time.
    """

    tokens: int | None = 5000
    sentences: int | None = None
    frames: int | None = None
    min_batches: int = 1
    accumulate: int = 1

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not (isinstance(value, int) and value >= 1):
                raise ConfigError(f"Batching.{name} is {value!r}", "Use a whole number from 1 up.")

    def group(
        self,
        sentences: Sequence[Sentence],
        order: Sequence[int],
        size: Callable[[Sentence], int] = len,
    ) -> Iterator[list[int]]:
        """Yields batches of the indices in `order`, shortest first, with ties in that order."""
        shapes = np.array([(size(s), len(s.frames or ())) for s in sentences]).reshape(-1, 2)
        ranked, edges = self.cut(shapes, np.array(order, int))
        return (ranked[start:end].tolist() for start, end in pairwise(edges))

    def cut(self, shapes: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, list[int]]:
        """Does the work of `group` on `[sentences, 2]` counts of tokens and frames.

        Returns:
            The sorted indices, and the edges of the batches among them.
        """
        sizes, counts = shapes[order, 0], shapes[order, 1] * bool(self.frames)
        ranks = np.lexsort((counts, sizes))
        edges, frames = [0], 0
        for place, (size, count) in enumerate(zip(sizes[ranks], counts[ranks], strict=True)):
            held = place - edges[-1]
            if held and (
                (held + 1) * int(size) > (self.tokens or math.inf)
                or held == self.sentences
                or frames + int(count) > (self.frames or math.inf)
            ):
                edges.append(place)
                frames = 0
            frames += int(count)
        return order[ranks], [*edges, len(order)] if len(order) else []

    def deal(self, update: Update, replicas: int) -> list[Update]:
        """Divides an update into rounds, in each of which every replica has one batch.

        Whole batches are quicker than split ones, if they go round and cost the same. They do not
        cost the same if anything but tokens limits them.
        """
        if self.sentences or self.frames or len(update) % replicas:
            return [[batch[n::replicas] for n in range(replicas)] for batch in update]
        return [update[start : start + replicas] for start in range(0, len(update), replicas)]


def labelling_size(sentence: Sentence) -> int:
    """Returns the tokens that a sentence counts as. One URL would pad a batch of single words."""
    return max(len(sentence), sentence.characters // CHARACTERS_PER_TOKEN)


def size_in_pieces(sentence: Sentence) -> int:
    """Guesses how many pieces a transformer makes of a sentence. It halves attention's padding."""
    return max(labelling_size(sentence), len(_LIKELY_PIECE.findall(" ".join(sentence.words))))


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

    def epoch(self, number: int) -> list[list[list[Sentence]]]:
        """Returns an epoch's updates, each a list of batches."""
        return list(map(self._fetch, self._indices(number)))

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
