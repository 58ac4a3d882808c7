"""LISA's classifier of words: their POS tag, jointly with whether they are predicates."""

from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer
from lisa_tf.layers.basic import Linear, Mlp
from lisa_tf.ops import log_mass, project


class Tagging(NamedTuple):
    """What a `WordTagger` gives. `Encoding` has fields of the same names.

    Attributes:
        word_logits: float32 `[batch, tokens, classes]`.
        pos: `[batch, tokens]`: the best tags, if it knows any.
        predicate_odds: `[batch, tokens]`, if it is joint.
    """

    word_logits: tf.Tensor
    pos: tf.Tensor | None
    predicate_odds: tf.Tensor | None


class WordTagger(Layer):
    """Scores the observed pairs of a tag and a predicate flag; or, unless `joint`, tags alone.

    Attributes:
        class_tags: Each class's tag; -1 for none.
        class_flags: 1 for each class of predicates, and 0 for the others.
    """

    def __init__(
        self, labels: Labels, joint: bool, units: int, dropout: float, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.joint = joint
        self.tag_count = len(labels.pos)
        classes = labels.word_classes if joint else [(tag, False) for tag in labels.pos]
        self.class_tags = np.array([labels.pos.index(t) if t else -1 for t, _ in classes], np.int32)
        self.class_flags = np.array([flag for _, flag in classes], np.int32)
        self.hidden = Mlp(units, dropout)
        self.classifier = Linear(len(classes))
        self.built = True

    def tag(self, states: tf.Tensor, training: bool) -> Tagging:
        """Reads `[batch, tokens, width]`."""
        logits = tf.cast(self.classifier(self.hidden(states, training=training)), tf.float32)
        pos = tf.argmax(self.shares(logits), -1, tf.int32) if self.tag_count else None
        is_predicate, odds = self.class_flags == 1, None
        if self.joint:
            odds = log_mass(logits, is_predicate) - log_mass(logits, ~is_predicate)
        return Tagging(logits, pos, odds)

    def shares(self, logits: tf.Tensor) -> tf.Tensor:
        """Returns `[batch, tokens, tags]`: each tag's probability, over all of its classes."""
        return project(tf.nn.softmax(logits), tf.one_hot(self.class_tags, max(self.tag_count, 1)))
