"""Viterbi decoding of tag sequences, and span probabilities by the forward-backward algorithm."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.decoding.rules import WIDEST_GAP

# Scores are clipped to this, so that no score can outweigh a forbidden transition.
_SCORE_LIMIT = 1e9


def span_probabilities(
    scores: tf.Tensor,
    tags: tf.Tensor,
    potentials: Sequence[tf.Tensor],
    continuations: np.ndarray,
) -> tf.Tensor:
    """Returns float `[batch, tokens]`: the probability of the span that each word is in.

    Args:
        scores: float `[batch, tokens, tags]`.
        tags: int32 `[batch, tokens]`: a legal sequence, then -1 as padding.
        potentials: The scores of transitions, first tags and last tags.
        continuations: For each tag, the tag that would continue its span, or -1.
    """
    weights, first, last = map(tf.exp, potentials)
    scores -= tf.reduce_max(scores, -1, keepdims=True)
    emissions = tf.transpose(tf.exp(tf.maximum(scores, -WIDEST_GAP)), [1, 0, 2])
    mask, known = tags >= 0, tf.maximum(tags, 0)
    ones = tf.ones_like(emissions[0])

    def forward(prior: tf.Tensor, emission: tf.Tensor) -> tf.Tensor:
        return _normalised((prior * emission) @ weights)

    def backward(later: tf.Tensor, step: Any) -> tf.Tensor:
        emission, is_present, is_followed = step
        ahead = tf.where(is_followed[:, None], tf.matmul(later, weights, transpose_b=True), last)
        return tf.where(is_present[:, None], _normalised(emission * ahead), 1.0)

    # The forward weights exclude each word's own emission, and the backward weights include it.
    before = tf.concat([(first * ones)[None], tf.scan(forward, emissions, first * ones)[:-1]], 0)
    steps = emissions, tf.transpose(mask), tf.transpose(_next(mask, False))
    onward = tf.transpose(tf.scan(backward, steps, ones, reverse=True), [1, 0, 2])
    marginals = _normalised(tf.transpose(before, [1, 0, 2]) * onward)
    successors = _normalised(tf.gather(weights, known) * _next(onward, 1.0))

    # A span's probability is the marginal of its first tag, times the chance of going on after
    # each inner word, times that of stopping after the last.
    continuation = tf.gather(continuations, known)
    goes_on = tf.gather(successors, tf.maximum(continuation, 0), batch_dims=2)
    goes_on = tf.where((continuation >= 0) & _next(mask, False), goes_on, 0.0)
    opens = (continuation != tags) | ~mask
    factors = tf.where(opens, tf.gather(marginals, known, batch_dims=2), 1.0)
    factors *= tf.where(_next(opens, True), 1 - goes_on, goes_on)
    spans = tf.cumsum(tf.cast(tf.reshape(opens, [-1]), tf.int32))
    products = tf.gather(tf.math.segment_prod(tf.reshape(factors, [-1]), spans), spans)
    return tf.where(mask, tf.reshape(products, tf.shape(tags)), 0.0)


def _normalised(weights: tf.Tensor) -> tf.Tensor:
    return tf.math.divide_no_nan(weights, tf.reduce_sum(weights, -1, keepdims=True))


def _next(values: tf.Tensor, filler: Any) -> tf.Tensor:
    """Returns the value of the following word, along the second axis."""
    padding = [[0, 0], [0, 1], *[[0, 0]] * (values.shape.rank - 2)]
    return tf.pad(values[:, 1:], padding, constant_values=filler)


def viterbi(
    scores: tf.Tensor, mask: tf.Tensor, transitions: tf.Tensor, first: tf.Tensor, last: tf.Tensor
) -> tf.Tensor:
    """Returns the best tags; see `Viterbi` for shapes."""
    scores, transitions, first, last = (
        tf.stop_gradient(tf.cast(part, tf.float32)) for part in (scores, transitions, first, last)
    )
    scores = tf.where(tf.math.is_nan(scores), -_SCORE_LIMIT, scores)
    scores = tf.clip_by_value(scores, -_SCORE_LIMIT, _SCORE_LIMIT)
    # The batch is the last axis, so that gathering a tag copies one whole row.
    scores, present = tf.transpose(scores, [1, 2, 0]), tf.transpose(mask)
    advance = _sparse_max_product(transitions)

    def forward(state: tuple[tf.Tensor, ...], step: tuple[tf.Tensor, ...]) -> Any:
        (best, started), (step_scores, is_present) = state, step
        extended = tf.where(started, advance(best), first[:, None]) + step_scores
        return tf.where(is_present, extended, best), started | is_present

    start = (tf.zeros_like(scores[0]), tf.zeros_like(present[0]))
    best, _ = tf.scan(forward, (scores, present), start)

    # Recomputing the one back-pointer that is needed is cheaper than storing one for every tag.
    incoming = tf.transpose(tf.concat([transitions, last[:, None]], 1))

    def backward(following: tf.Tensor, step: tuple[tf.Tensor, ...]) -> tf.Tensor:
        step_best, is_present = step
        totals = tf.transpose(step_best) + tf.gather(incoming, following)
        return tf.where(is_present, tf.argmax(totals, 1, tf.int32), following)

    end = tf.fill(tf.shape(mask)[:1], tf.shape(last)[0])
    tags = tf.scan(backward, (best, present), end, reverse=True)
    return tf.where(mask, tf.transpose(tags), -1)


def _sparse_max_product(transitions: tf.Tensor) -> Callable[[tf.Tensor], tf.Tensor]:
    """Returns a function from `best[previous, batch]` to max(best + transitions) `[next, batch]`.

    It avoids visiting every pair of tags. The "open" tags (B-X, O) may follow any tag, and most
    transitions into them were never seen, so they all have their row's lowest score: its floor.
    One maximum covers all of those. The remaining transitions are few, and are listed.
    """
    allowed = transitions > -np.inf
    is_open = tf.reduce_all(allowed, 0)
    floors = tf.reduce_min(tf.where(is_open, transitions, np.inf), 1, keepdims=True)
    listed = tf.where(is_open, transitions > floors, allowed)
    # `segment_max` needs an entry for every tag, so the diagonal is listed even where forbidden.
    listed |= tf.eye(tf.shape(transitions)[0], dtype=tf.bool)
    pairs = tf.where(tf.transpose(listed))
    targets, sources = pairs[:, 0], pairs[:, 1]
    weights = tf.gather_nd(tf.transpose(transitions), pairs)[:, None]

    def advance(best: tf.Tensor) -> tf.Tensor:
        by_list = tf.math.segment_max(tf.gather(best, sources) + weights, targets)
        by_floor = tf.reduce_max(best + floors, 0)
        result = tf.where(is_open[:, None], tf.maximum(by_list, by_floor), by_list)
        return tf.ensure_shape(result, best.shape)

    return advance
