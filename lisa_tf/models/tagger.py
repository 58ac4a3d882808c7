"""LISA's classifier of words: their POS tag, jointly with whether they are predicates."""

from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.features.batch import Batch
from lisa_tf.features.labels import Labels
from lisa_tf.layers.base import Layer
from lisa_tf.layers.basic import Linear, Mlp
from lisa_tf.layers.ops import cross_entropy, project
from lisa_tf.layers.vocabulary import Vocabulary
from lisa_tf.models.base import Reading, token_mask


class WordTagger(Layer):
    """Scores the observed pairs of a tag and a predicate flag; or, unless `joint`, tags alone."""

    def __init__(
        self,
        labels: Labels,
        joint: bool,
        units: int,
        dropout: float,
        smoothing: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.joint = joint
        self.smoothing = smoothing
        self.vocabulary = Vocabulary(labels.pos)
        classes = labels.word_classes if joint else [(tag, False) for tag in labels.pos]
        self.class_tags = np.array([labels.pos.index(t) if t else -1 for t, _ in classes], np.int32)
        self.class_flags = np.array([flag for _, flag in classes], np.int32)
        self.hidden = Mlp(units, dropout)
        self.classifier = Linear(len(classes))
        self.built = True

    def tag(
        self, states: tf.Tensor, batch: Batch, reading: Reading, weight: float, training: bool
    ) -> tf.Tensor:
        """Fills in `reading`, and returns `[batch, tokens, tags]`: gold in training, else soft."""
        logits = tf.cast(self.classifier(self.hidden(states, training=training)), tf.float32)
        size = len(self.vocabulary)
        if self.joint:
            reading.predicate_odds = _log_mass(logits, self.class_flags == 1) - _log_mass(
                logits, self.class_flags == 0
            )
        shares = project(tf.nn.softmax(logits), tf.one_hot(self.class_tags, max(size, 1)))
        if size:
            reading.pos = self.vocabulary.to_strings(tf.argmax(shares, -1, tf.int32))
        if not training:
            return shares
        gold = self.vocabulary.to_ids(batch.pos)
        if self.joint:
            losses = self._joint_losses(logits, gold, batch)
        else:
            losses = cross_entropy(logits, gold, self.smoothing)
        reading.losses["words"] = weight * tf.reduce_sum(losses) / batch.totals.words
        return tf.where(gold[..., None] >= 0, tf.one_hot(gold, max(size, 1)), shares)

    def _joint_losses(self, logits: tf.Tensor, gold: tf.Tensor, batch: Batch) -> tf.Tensor:
        """The likelihood of all classes that agree with as much as is known of a word."""
        gold, flags = gold[..., None], batch.predicates[..., None]
        agrees = (gold < 0) | (gold == self.class_tags) | (self.class_tags < 0)
        agrees &= (flags < 0) | (flags == self.class_flags)
        losses = tf.reduce_logsumexp(logits, -1) - _log_mass(logits, agrees)
        return tf.where(token_mask(batch) & tf.reduce_any(agrees, -1), losses, 0.0)


def _log_mass(logits: tf.Tensor, chosen: Any) -> tf.Tensor:
    return tf.reduce_logsumexp(tf.where(chosen, logits, -1e9), -1)
