"""The loss of a dependency parser."""

from typing import Any

import keras
import tensorflow as tf

from lisa_tf.decoding.graph.trees import (
    to_positions,
)
from lisa_tf.keras_base import register
from lisa_tf.ops import cross_entropy


@register
class ParseLoss(keras.losses.Loss):
    """Cross-entropy of `[batch, dependent, head]` logits against `[batch, tokens]` heads.

    Masked words and unknown heads cost nothing.
    """

    def __init__(self, name: str = "parse_loss", **kwargs: Any) -> None:
        super().__init__(name=name, **kwargs)

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        return cross_entropy(y_pred, to_positions(tf.cast(y_true, tf.int32)))
