"""How probable each decoded span is, summed over all legal sequences that hold it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.features.role_rules import WIDEST_GAP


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

    # Each tag's weight from all that precedes a word, and from the word and all that follows it.
    before = tf.concat([(first * ones)[None], tf.scan(forward, emissions, first * ones)[:-1]], 0)
    steps = emissions, tf.transpose(mask), tf.transpose(_next(mask, False))
    onward = tf.transpose(tf.scan(backward, steps, ones, reverse=True), [1, 0, 2])
    marginals = _normalised(tf.transpose(before, [1, 0, 2]) * onward)
    successors = _normalised(tf.gather(weights, known) * _next(onward, 1.0))

    # A span opens with its first tag, and after each word either goes on or does not.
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
