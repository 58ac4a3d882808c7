"""Viterbi decoding and span probabilities, as `decoding/graph/chain.py` has with TensorFlow."""

from itertools import pairwise

import numpy as np

from lisa_tf.decoding.rules import WIDEST_GAP

# Frames are multiplied in blocks. Products of one shape are summed in one order, whatever the
# batch, and these are too small for BLAS to start threads.
_BLOCK = 8
_TINY = 1e-38  # Added to a divisor that may be 0.


class Chain:
    """Scores of transitions `[previous, next]`, first tags and last tags; -inf where forbidden.

    Methods take scores `[frames, tokens, tags]`, and a mask that is false at padding.
    """

    def __init__(self, transitions: np.ndarray, first: np.ndarray, last: np.ndarray) -> None:
        self._potentials = transitions, first, last
        # Open tags (B-X, O) may follow any tag. The others (I-X) have two predecessors.
        is_open = np.isfinite(transitions).all(0)
        closed = np.flatnonzero(~is_open)
        # Where each tag stands, when the open ones come first.
        self._places = np.argsort(np.concatenate([np.flatnonzero(is_open), closed]))
        self._to_open = np.ascontiguousarray(transitions[:, is_open])
        count = np.isfinite(transitions[:, closed]).sum(0).max(initial=1)
        self._sources = np.argsort(-transitions[:, closed], 0)[:count]
        self._from_sources = transitions[self._sources, closed]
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
        Here `take` is faster than indexing with an array.
        """
        frames, leaders = np.arange(len(previous)), previous.argmax(1)
        reach = previous + self._gains.take(leaders, 0)
        in_reach = np.flatnonzero(~(reach < previous[frames, leaders, None]))
        owners, rivals = np.divmod(in_reach, previous.shape[1])
        ways = self._to_open.take(rivals, 0) + previous.take(in_reach)[:, None]
        to_open = np.maximum.reduceat(ways, owners.searchsorted(frames))
        to_closed = (previous.take(self._sources, 1) + self._from_sources).max(1)
        step += np.concatenate([to_open, to_closed], 1).take(self._places, 1)

    def marginals(self, scores: np.ndarray, mask: np.ndarray, temperature: float) -> np.ndarray:
        """Returns `[frames, tokens, tags]`: each tag's probability, over all legal sequences."""
        before, onward, _ = self._forward_backward(scores, mask, temperature)
        return before * onward / _totals(before, onward)[..., None]

    def _forward_backward(
        self, scores: np.ndarray, mask: np.ndarray, temperature: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns three weights of each tag of each word, each on a scale of the word's own.

        Returns:
            before: Of all that precedes the word.
            onward: Of the word itself and all that follows it.
            after: Of all that follows it, on the scale of the next word's `onward`.
        """
        weights, first, last = (np.exp(part / temperature) for part in self._potentials)
        frames, tokens, tags = scores.shape
        # [tokens, blocks, _BLOCK, tags]. Frames that fill up the last block have scores of 0.
        emissions = np.zeros((tokens, -(-frames // _BLOCK), _BLOCK, tags), scores.dtype)

        def by_frame(blocks: np.ndarray) -> np.ndarray:
            return blocks.reshape(tokens, -1, blocks.shape[3])[:, :frames, :tags].transpose(1, 0, 2)

        np.subtract(scores, scores.max(2, keepdims=True), out=by_frame(emissions))
        emissions /= temperature
        np.exp(np.maximum(emissions, -WIDEST_GAP, out=emissions), out=emissions)
        before, onward = np.empty_like(emissions), np.empty_like(emissions)
        forward, backward = _with_total(weights), _with_total(weights.T)
        before[0] = first
        for token in range(1, tokens):
            _normalise((before[token - 1] * emissions[token - 1]) @ forward, before[token])
        after = np.ones((*emissions.shape[:3], tags + 1), emissions.dtype)
        is_last, ending = ~_next(mask, False), _with_total(last)
        for token in reversed(range(tokens)):
            if token + 1 < tokens:
                np.matmul(onward[token + 1], backward, out=after[token])
            after[token].reshape(-1, tags + 1)[:frames][is_last[:, token]] = ending
            _normalise(after[token], onward[token])
            onward[token] *= emissions[token]
        return by_frame(before), by_frame(onward), by_frame(after)

    def span_probabilities(
        self, scores: np.ndarray, tags: np.ndarray, continuations: np.ndarray, temperature: float
    ) -> np.ndarray:
        """Returns `[frames, tokens]`: the probability of the span that each word is in."""
        mask, is_followed = tags >= 0, _next(tags >= 0, False)
        before, onward, after = self._forward_backward(scores, mask, temperature)
        weights = np.exp(self._potentials[0] / temperature)

        # A span's probability is the marginal of its first tag, times the chance of going on after
        # each inner word, times that of stopping after the last.
        continuation = continuations[tags]
        next_onward = _next(_of_tags(onward, np.roll(continuation, 1, 1)), 0)
        goes_on = weights[tags, continuation] * next_onward / (_of_tags(after, tags) + _TINY)
        goes_on = np.where((continuation >= 0) & is_followed, goes_on, 0)
        opens = (continuation != tags) | ~mask
        marginals = _of_tags(before, tags) * _of_tags(onward, tags) / _totals(before, onward)
        factors = np.where(opens, marginals, 1)
        factors *= np.where(_next(opens, True), 1 - goes_on, goes_on)
        factors = factors.clip(0, 1)  # Rounding can leave a part just above its sum.
        products = np.multiply.reduceat(factors.ravel(), np.flatnonzero(opens))
        return np.where(mask, products[np.cumsum(opens) - 1].reshape(tags.shape), 0)


def _with_total(weights: np.ndarray) -> np.ndarray:
    """Appends their sum to the last axis, so that a product with them ends in its own sum."""
    return np.ascontiguousarray(np.append(weights, weights.sum(-1, keepdims=True), -1))


def _normalise(with_total: np.ndarray, out: np.ndarray) -> None:
    np.divide(with_total[..., :-1], with_total[..., -1:] + _TINY, out=out)


def _totals(before: np.ndarray, onward: np.ndarray) -> np.ndarray:
    """Returns `[frames, tokens]`: the weight of all sequences, on each word's scale."""
    return np.einsum("fwt,fwt->fw", before, onward) + _TINY


def _of_tags(weights: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Returns `[frames, tokens]`: the weight of one tag at each word."""
    return np.take_along_axis(weights, tags[..., None], 2)[..., 0]


def _next(values: np.ndarray, filler: float) -> np.ndarray:
    """Returns the value of the following word, along the second axis."""
    return np.concatenate([values[:, 1:], np.full_like(values[:, :1], filler)], 1)
