"""Scores rolesets without a lexicon: the rules that make a lemma, and the senses of lemmas."""

from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.rolesets import RuleScores
from lisa_tf.features.labels import Labels
from lisa_tf.features.rules.lemmas import LemmaRules
from lisa_tf.keras_base import Layer
from lisa_tf.layers.basic import Embedding, Linear, Mlp
from lisa_tf.ops import append_one


class RolesetTagger(Layer):
    """Scores the rules that turn a word into its lemma, and every roleset of the training data.

    A rule swaps one ending for another, so an unseen word gets a lemma too. `FromRules` applies
    the best rule, and then chooses among that lemma's rolesets.
    """

    def __init__(self, labels: Labels, units: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.known = LemmaRules(labels.rolesets)
        self.hidden = Mlp(units, dropout)
        self.rule_scorer = Linear(len(self.known.rules))
        self.rule_scorer.build((units,))
        self.sense_vectors = Embedding(len(self.known.rolesets), units + 1, 0.0)
        self.built = True

    def call(self, states: tf.Tensor, frames: tf.Tensor, training: bool = False) -> RuleScores:
        query = self.hidden(tf.gather_nd(states, frames)[:, None], training=training)[:, 0]
        senses = tf.matmul(append_one(query), self.sense_vectors.table, transpose_b=True)
        return RuleScores(tf.cast(self.rule_scorer(query), tf.float32), tf.cast(senses, tf.float32))
