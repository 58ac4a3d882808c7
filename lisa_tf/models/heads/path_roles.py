"""A role scorer that reads the parse, at a small cost for each predicate."""

from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.paths import Forest
from lisa_tf.keras_base import Layer
from lisa_tf.layers.basic import Embedding, Linear
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.lstm import BidirectionalLstms
from lisa_tf.ops import leaky_relu


class PathRoles(Layer):
    """Sums features of each pair of a predicate and a word, and runs a BiLSTM over the sums.

    The features are the two words' states, their distance, any syntax features, and the state of
    the highest word on the word's side of the path between them. That word is often the head of
    the argument.

    Call arguments:
        states: float `[batch, tokens, width]`.
        frames: int32 `[frames, 2]`: a sentence, and a position in it.
        heads: int32 `[batch, tokens]`.
        mask: bool `[batch, tokens]`.
        features: float `[frames, tokens, any]`.
        senses: float `[frames, any]`: what is known of each predicate's roleset.

    Returns:
        `[frames, tokens, classes]` logits.
    """

    def __init__(
        self,
        classes: int,
        units: int,
        lstm_units: int,
        depth: int,
        max_distance: int,
        dropout: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.max_distance = max_distance
        self.as_word = Linear(units)
        self.as_predicate = Linear(units, use_bias=False)
        self.as_highest = Linear(units, use_bias=False)
        self.from_features = Linear(units, use_bias=False)
        self.distances = Embedding(2 * max_distance + 1, units, 0.3)
        self.drop = Dropout(dropout)
        self.lstms = BidirectionalLstms(lstm_units, depth)
        self.classifier = Linear(classes)
        self.built = True

    def call(
        self,
        states: tf.Tensor,
        frames: tf.Tensor,
        heads: tf.Tensor,
        mask: tf.Tensor,
        features: tf.Tensor | None = None,
        training: bool = False,
        senses: tf.Tensor | None = None,
    ) -> tf.Tensor:
        sentences, forest = frames[:, 0], Forest(heads)
        distances = tf.range(forest.top) - frames[:, 1:] + self.max_distance
        # States are projected once for their sentence, and only then copied for each predicate.
        parts = [
            tf.gather(self.as_word(states), sentences),
            tf.gather_nd(self.as_highest(states), forest.highest(frames)),
            self.distances(tf.clip_by_value(distances, 0, 2 * self.max_distance)),
            *([] if features is None else [self.from_features(features)]),
        ]
        predicates = tf.gather_nd(states, frames)
        if senses is not None:
            predicates = tf.concat([predicates, senses], 1)
        pairs = tf.add_n(parts) + self.as_predicate(predicates)[:, None]
        pairs = self.drop(leaky_relu(pairs), training=training)
        pairs = self.lstms(pairs, tf.gather(mask, sentences), training=training)
        return self.classifier(self.drop(pairs, training=training))
