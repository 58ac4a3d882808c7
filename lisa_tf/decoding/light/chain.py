"""Viterbi decoding and span probabilities, as `decoding/graph/chain.py` has with TensorFlow."""

from itertools import pairwise

import numpy as np

from lisa_tf.decoding.rules import WIDEST_GAP

# Frames are multiplied in blocks. Products of one shape are summed in one order, whatever the
# batch, and these are too small for BLAS to start threads.
_BLOCK = 8


class Chain:
    """Scores of transitions `[previous, next]`, first tags and last tags; -inf where forbidden.

    Methods take scores `[frames, tokens, tags]`, and a mask that is false at padding.
    """

    def __init__(self, transitions: np.ndarray, first: np.ndarray, last: np.ndarray) -> None:
        self._potentials = transitions, first, last
        # Open tags (B-X, O) may follow any tag. The others (I-X) have two predecessors.
        is_open = np.isfinite(transitions).all(0)
        self._open, self._closed = np.flatnonzero(is_open), np.flatnonzero(~is_open)
        self._to_open = np.ascontiguousarray(transitions[:, is_open])
        count = np.isfinite(transitions[:, self._closed]).sum(0).max(initial=1)
        self._sources = np.argsort(-transitions[:, self._closed], 0)[:count]
        self._from_sources = transitions[self._sources, self._closed]
        # [leader, other]: the most that a transition into an open tag can favour `other` by.
        self._gains = np.array([(self._to_open - row).max(1) for row in self._to_open])
        # [next, previous], with a last row for the end of the sequence.
        self._incoming = np.vstack([transitions.T, last])

    def best_tags(self, scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Returns `[frames, tokens]`: the best legal sequence, and then -1."""
        best = np.clip(scores.transpose(1, 0, 2), -1e9, 1e9, order="C")
        best[0] += self._potentials[1]
        for previous, step in pairwise(best):
            self._advance(previous, step)
        tags, end = np.empty(mask.shape, np.int64), len(self._incoming) - 1
        following = np.full(len(mask), end)
        for token in reversed(range(mask.shape[1])):
            chosen = (best[token] + self._incoming[following]).argmax(1)
            tags[:, token] = following = np.where(mask[:, token], chosen, end)
        return np.where(mask, tags, -1)

    def _advance(self, previous: np.ndarray, step: np.ndarray) -> None:
        """One step of Viterbi: adds to each tag of `step` the score of its best predecessor.

        For an open tag, only those that are within `_gains` of the best previous tag can win.
        """
        reach = previous + self._gains[previous.argmax(1)]
        frames, rivals = np.nonzero(~(reach < previous.max(1, keepdims=True)))
        ways = previous[frames, rivals][:, None] + self._to_open[rivals]
        starts = frames.searchsorted(np.arange(len(previous)))
        step[:, self._open] += np.maximum.reduceat(ways, starts)
        step[:, self._closed] += (previous[:, self._sources] + self._from_sources).max(1)

    def marginals(self, scores: np.ndarray, mask: np.ndarray, temperature: float) -> np.ndarray:
        """Returns `[frames, tokens, tags]`: each tag's probability, over all legal sequences."""
        before, onward = self._forward_backward(scores, mask, temperature)
        return _normalised(before * onward)

    def _forward_backward(
        self, scores: np.ndarray, mask: np.ndarray, temperature: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the forward weights, without each word's own emission, and the backward, with."""
        weights, first, last = (np.exp(part / temperature) for part in self._potentials)
        frames, tokens, tags = scores.shape
        # [tokens, blocks, _BLOCK, tags]. Frames that fill up the last block have scores of 0.
        emissions = np.zeros((tokens, -(-frames // _BLOCK), _BLOCK, tags), scores.dtype)

        def by_frame(blocks: np.ndarray) -> np.ndarray:
            return blocks.reshape(tokens, -1, tags)[:, :frames].transpose(1, 0, 2)

        np.subtract(scores, scores.max(2, keepdims=True), out=by_frame(emissions))
        emissions /= temperature
        np.exp(np.maximum(emissions, -WIDEST_GAP, out=emissions), out=emissions)
        before, onward = np.empty_like(emissions), np.empty_like(emissions)
        before[0] = first
        for token in range(1, tokens):
            before[token] = _normalised((before[token - 1] * emissions[token - 1]) @ weights)
        backward, ahead = weights.T.copy(), np.full_like(emissions[0], last)
        is_last = ~_next(mask, False)
        for token in reversed(range(tokens)):
            ahead.reshape(-1, tags)[:frames][is_last[:, token]] = last
            onward[token] = _normalised(emissions[token] * ahead)
            ahead = onward[token] @ backward
        return by_frame(before), by_frame(onward)

    def span_probabilities(
        self, scores: np.ndarray, tags: np.ndarray, continuations: np.ndarray, temperature: float
    ) -> np.ndarray:
        """Returns `[frames, tokens]`: the probability of the span that each word is in."""
        mask, is_followed = tags >= 0, _next(tags >= 0, False)
        before, onward = self._forward_backward(scores, mask, temperature)
        weights = np.exp(self._potentials[0] / temperature)

        # A span's probability is the marginal of its first tag, times the chance of going on after
        # each inner word, times that of stopping after the last.
        continuation = continuations[tags]
        goes_on = _share(weights[tags] * _next(onward, 1), continuation)
        goes_on = np.where((continuation >= 0) & is_followed, goes_on, 0)
        opens = (continuation != tags) | ~mask
        factors = np.where(opens, _share(before * onward, tags), 1)
        factors *= np.where(_next(opens, True), 1 - goes_on, goes_on)
        products = np.multiply.reduceat(factors.ravel(), np.flatnonzero(opens))
        return np.where(mask, products[np.cumsum(opens) - 1].reshape(tags.shape), 0)


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum(-1, keepdims=True) + 1e-38)


def _share(weights: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Returns `[frames, tokens]`: what part of a word's `weights` one tag has."""
    return np.take_along_axis(weights, tags[..., None], 2)[..., 0] / (weights.sum(2) + 1e-38)


def _next(values: np.ndarray, filler: float) -> np.ndarray:
    """Returns the value of the following word, along the second axis."""
    return np.concatenate([values[:, 1:], np.full_like(values[:, :1], filler)], 1)
