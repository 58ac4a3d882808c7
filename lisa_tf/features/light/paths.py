"""Features of trees and of predicates in them, as `graph/paths.py` makes with TensorFlow.

The inputs of a light form's graphs are named after the attributes here. Only those that a graph
reads are computed.
"""

from functools import cached_property

import numpy as np


def to_attention(heads: np.ndarray) -> np.ndarray:
    """Returns one-hot `[batch, dependent, head]`: a root to itself, and zeros where unknown."""
    own = np.arange(heads.shape[1])
    positions = np.where(heads == 0, own, heads - 1)
    return (positions[..., None] == own).astype(np.float32)


class Trees:
    """The trees of `[batch, tokens]` heads, which have no cycle. An unknown head makes a root.

    Attributes:
        top: The position of a virtual node above the roots: `tokens`.
        parents: `[batch, tokens]` positions.
    """

    def __init__(self, heads: np.ndarray) -> None:
        self.heads = heads.astype(np.int64)
        self.top = heads.shape[1]
        self.parents = np.where(heads > 0, heads - 1, self.top).astype(np.int64)

    @cached_property
    def parse(self) -> np.ndarray:
        """One-hot `[batch, dependent, head]`."""
        return to_attention(self.heads)

    @cached_property
    def lineages(self) -> np.ndarray:
        """`[batch, tokens, levels]`: each word, its parent and so on, and then `top`."""
        above = np.concatenate([self.parents, np.full_like(self.parents[:, :1], self.top)], 1)
        rows = np.arange(len(above))[:, None]
        levels = [np.broadcast_to(np.arange(self.top), self.parents.shape)]
        while len(levels) < self.top and (higher := above[rows, levels[-1]]).min() < self.top:
            levels.append(higher)
        return np.stack(levels, 2)

    @cached_property
    def depths(self) -> np.ndarray:
        """`[batch, tokens]`: 1 for a root."""
        return (self.lineages != self.top).sum(2)

    @property
    def levels(self) -> np.ndarray:
        """`[levels]`, for a loop to run over."""
        return np.arange(self.lineages.shape[2])

    @property
    def children(self) -> np.ndarray:
        """`[batch, 2, head, dependent]`: 1 for each left child, and then for each right one."""
        own = np.arange(self.top)
        is_child = self.parents[:, None] == own[:, None]
        return np.stack([np.tril(is_child), np.triu(is_child)], 1).astype(np.float32)


class Frames:
    """Some predicates of a batch. Features are `[frames, tokens]` unless said otherwise.

    Attributes:
        frames: `[frames, 2]`: a sentence, and a position in it.
        sentences: `[frames]`: the first of those.
        lengths: int32 `[frames]`: those sentences' lengths.
        distances: From the predicate to each word.
    """

    def __init__(self, frames: np.ndarray, lengths: np.ndarray, trees: Trees) -> None:
        self._trees = trees
        self._rows = np.arange(len(frames))[:, None]
        self.frames = frames
        self.sentences = frames[:, 0]
        self.lengths = lengths[self.sentences]
        self.distances = np.arange(trees.top) - frames[:, 1:]

    @cached_property
    def from_word(self) -> np.ndarray:
        """The steps from each word up to its lowest common ancestor with the predicate."""
        return self._trees.depths[self.sentences] - self._shared

    @cached_property
    def from_predicate(self) -> np.ndarray:
        """The steps from the predicate up to that ancestor."""
        return self._trees.depths[*self.frames.T][:, None] - self._shared

    @property
    def ancestors(self) -> np.ndarray:
        """That ancestor's position, or `top` if the two are in different trees."""
        above = np.pad(self._above_predicate, [(0, 0), (0, 1)], constant_values=self._trees.top)
        return above[self._rows, self.from_predicate]

    @property
    def highest(self) -> np.ndarray:
        """`[frames, tokens, 2]`: the sentence and position of the last word below the ancestor."""
        steps = np.maximum(self.from_word - 1, 0)[..., None]
        positions = np.take_along_axis(self._above_words, steps, 2)
        return np.dstack([np.broadcast_to(self.sentences[:, None, None], steps.shape), positions])

    @property
    def paths(self) -> np.ndarray:
        """`[levels, frames, tokens, 2]`: the paths to the ancestor, from word and from predicate.

        Each is a position in the flattened batch. A path's first word fills its unused levels.
        The light forms that were saved with a model of format 2 read this for `ShortestPath`.
        """
        sides = np.broadcast_arrays(self._above_words, self._above_predicate[:, None])
        lineages = np.moveaxis(np.stack(sides, 3), 2, 0)
        steps = np.stack([self.from_word, self.from_predicate], 2)
        is_on_path = self._trees.levels[:, None, None, None] <= steps
        paths = np.where(is_on_path & (lineages != self._trees.top), lineages, lineages[0])
        return paths + self._trees.top * self.sentences[:, None, None]

    @cached_property
    def _above_words(self) -> np.ndarray:
        return self._trees.lineages[self.sentences]

    @cached_property
    def _above_predicate(self) -> np.ndarray:
        return self._trees.lineages[*self.frames.T]

    @cached_property
    def _shared(self) -> np.ndarray:
        """How many words are in the lineages of both the word and the predicate."""
        is_above = np.zeros((len(self.frames), self._trees.top + 1), bool)
        is_above[self._rows, self._above_predicate] = True
        is_above[:, -1] = False
        return is_above[self._rows[..., None], self._above_words].sum(2)
