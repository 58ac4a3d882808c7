"""Groups sentences of similar length, so that batches hold little padding."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import ConfigError

Update = Sequence[Sequence[Sentence]]

CHARACTERS_PER_TOKEN = 8
"""In labelling, long words count as several tokens, since a transformer splits them into many."""
_MOST_PIECES_PER_WORD = 4  # In a training batch, padding included.
_LIKELY_PIECE = re.compile(r"[^\W\d_]{1,12}|\d{1,3}|\S")


@dataclass(frozen=True)
class Batching:
    """How large a batch may be. It ends at the first limit, but holds at least one sentence.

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

        Giving each replica whole batches is quicker than splitting every batch. But that needs
        the batches to divide evenly among the replicas, and to cost the same, which they do only
        if tokens are their one limit.
        """
        if self.sentences or self.frames or len(update) % replicas:
            return [[batch[n::replicas] for n in range(replicas)] for batch in update]
        return [update[start : start + replicas] for start in range(0, len(update), replicas)]


def labelling_size(sentence: Sentence) -> int:
    """Returns how many tokens a sentence counts as. A long word, such as a URL, is several."""
    return max(len(sentence), sentence.characters // CHARACTERS_PER_TOKEN)


def size_in_pieces(sentence: Sentence) -> int:
    """Estimates a sentence's subwords. Batching by this halves a transformer's padding."""
    return max(labelling_size(sentence), len(_LIKELY_PIECE.findall(" ".join(sentence.words))))


def split_by_pieces(update: Update) -> Update:
    """Splits each batch that a transformer would pad to many times its size.

    Training batches are cut by words. One URL among 400 one-word sentences pads them all to its
    number of subwords, which in a large transformer takes 10 GB. The update stays the same.
    """
    batches: list[Sequence[Sentence]] = []
    for batch in update:
        most = _MOST_PIECES_PER_WORD * len(batch) * max(map(len, batch))
        groups = list(Batching(most).group(batch, range(len(batch)), size_in_pieces))
        batches += [batch] if len(groups) == 1 else [[batch[n] for n in group] for group in groups]
    return batches
