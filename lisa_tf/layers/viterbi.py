"""Batched Viterbi decoding over any matrix of allowed transitions."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import ArrayLike

from lisa_tf.layers.base import Layer, register
from lisa_tf.layers.ops import mask_or_all

# Scores are clipped to this, so that no score can outweigh a forbidden transition.
_SCORE_LIMIT = 1e9


@register
class Viterbi(Layer):
    """Finds the best legal sequence of tags.

    Args:
        allowed: bool `[previous, next]`: which tag may follow which.
        allowed_first: bool `[tags]`: which may start a sequence; by default all.
        allowed_last: bool `[tags]`: which may end one; by default all.
        transitions: float `[previous, next]` scores to add; by default zero.

    Call arguments:
        scores: float `[batch, tokens, tags]`.
        mask: bool `[batch, tokens]`; by default the Keras mask of `scores`. Masked positions are
            skipped, wherever they are.

    Returns:
        int32 `[batch, tokens]`, with -1 at masked positions.
    """

    def __init__(
        self,
        allowed: ArrayLike,
        allowed_first: ArrayLike | None = None,
        allowed_last: ArrayLike | None = None,
        transitions: ArrayLike | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        size = len(np.asarray(allowed))
        self.allowed = _checked("allowed", allowed, (size, size), True)
        self.allowed_first = _checked("allowed_first", allowed_first, (size,), True)
        self.allowed_last = _checked("allowed_last", allowed_last, (size,), True)
        self.transitions = _checked("transitions", transitions, (size, size), np.float32(0))

    def build(self, scores_shape: Any) -> None:
        if scores_shape[-1] != len(self.allowed):
            raise ValueError(f"got scores for {scores_shape[-1]} tags, not {len(self.allowed)}")

    def potentials(self) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Returns the scores of transitions, first tags and last tags; -inf where forbidden."""
        return (
            tf.where(self.allowed, self.transitions, -np.inf),
            tf.where(self.allowed_first, 0.0, -np.inf),
            tf.where(self.allowed_last, 0.0, -np.inf),
        )

    def call(self, scores: tf.Tensor, mask: tf.Tensor | None = None) -> Any:
        return viterbi(scores, mask_or_all(mask, scores), *self.potentials())

    def compute_output_spec(self, scores: Any, mask: Any = None) -> Any:
        return keras.KerasTensor(scores.shape[:2], "int32")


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

    # Finding each pointer again on the way back is cheaper than storing one for every tag.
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

    It visits few of the pairs. Some tags may follow any tag (B-X, O), and most transitions into
    them were never seen and share their row's lowest score; one maximum serves for all of those.
    The other tags (I-X) have few predecessors.
    """
    allowed = transitions > -np.inf
    is_open = tf.reduce_all(allowed, 0)
    floors = tf.reduce_min(tf.where(is_open, transitions, np.inf), 1, keepdims=True)
    listed = tf.where(is_open, transitions > floors, allowed)
    # With its diagonal listed, forbidden or not, no tag is left without an entry.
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


def _checked(name: str, value: ArrayLike | None, shape: tuple[int, ...], default: Any) -> Any:
    array = np.full(shape, default) if value is None else np.asarray(value, type(default))
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array
