"""Batched Viterbi decoding over any matrix of allowed transitions."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import ArrayLike

from lisa_tf.decoding.graph.chain import viterbi
from lisa_tf.keras_base import Layer, register
from lisa_tf.ops import mask_or_all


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


def _checked(name: str, value: ArrayLike | None, shape: tuple[int, ...], default: Any) -> Any:
    array = np.full(shape, default) if value is None else np.asarray(value, type(default))
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array
