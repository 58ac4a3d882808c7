"""LISA's role scorer."""

from typing import Any

import tensorflow as tf

from lisa_tf.keras_base import Layer, Shape
from lisa_tf.layers.basic import Embedding, Linear, Mlp
from lisa_tf.layers.biaffine import Bilinear
from lisa_tf.layers.dropout import Dropout


class BilinearRoles(Layer):
    """Scores every word against each predicate, from states that were computed once.

    Call arguments:
        states: float `[batch, tokens, width]`.
        frames: int32 `[frames, 2]`: a sentence, and a position in it.
        features: float `[frames, tokens, any]`, to project and add to the role vectors.

    Returns:
        `[frames, tokens, classes]` logits.
    """

    def __init__(
        self,
        classes: int,
        units: int,
        max_distance: int,
        dropout: float,
        bilinear_dropout: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.max_distance = max_distance
        self.as_predicate = Mlp(units, dropout)
        self.as_role = Mlp(units, dropout)
        self.drop = Dropout(bilinear_dropout, shared_axes=[1])
        self.distances = Embedding(2 * max_distance + 1, units, 0.1) if max_distance else None
        self.bilinear = Bilinear(classes)

    def build(self, states_shape: Shape, features_shape: Shape | None = None) -> None:
        self.from_features = Linear(self.units, use_bias=False) if features_shape else None

    def call(
        self,
        states: tf.Tensor,
        frames: tf.Tensor,
        features: tf.Tensor | None = None,
        training: bool = False,
    ) -> tf.Tensor:
        predicates = self.as_predicate(tf.gather_nd(states, frames)[:, None], training=training)
        predicates = self.drop(predicates, training=training)[:, 0]
        roles = self.drop(self.as_role(states, training=training), training=training)
        roles = tf.gather(roles, frames[:, 0])
        if self.distances:
            distances = tf.range(tf.shape(states)[1]) - frames[:, 1:]
            roles += self.distances(
                tf.clip_by_value(distances + self.max_distance, 0, 2 * self.max_distance)
            )
        if self.from_features:
            roles += self.from_features(features)
        return self.bilinear(roles, predicates)
