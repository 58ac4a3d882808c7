"""A further task for LISA: named entities, as BIO tags in a column of the corpus."""

from typing import Any

import gin
import keras
import tensorflow as tf

from lisa_tf import layers, models


@gin.register
@keras.saving.register_keras_serializable("examples")
class EntityHead(models.Head):
    """Scores each word's tag from its own state and its neighbours'.

    `Head` supplies the rest: a cross-entropy loss, and the decoding of legal BIO sequences.
    """

    def __init__(self, labels: layers.Labels, units: int = 64, **kwargs: Any) -> None:
        super().__init__(labels, **kwargs)
        self.units = units
        self.window = keras.layers.Conv1D(units, 3, padding="same", activation="relu")
        self.drop = keras.layers.Dropout(0.1)

    def call(self, states: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        # `states` is zero at padding, so a sentence's tags do not depend on its batch.
        return self.classifier(self.drop(self.window(states)))  # [batch, tokens, classes]
