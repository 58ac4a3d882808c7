"""Chooses each predicate's roleset from a lexicon, and describes its roles to the role scorer."""

from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.corpus.propbank.lexicon import Lexicon
from lisa_tf.features.graph.rolesets import Entries, Offer, find_candidates
from lisa_tf.features.labels import Labels
from lisa_tf.features.rules.lexicon_tables import (
    ABSENT,
    FUNCTIONS,
    NUMBERS,
    POS_SETS,
    SENSE_RANKS,
    LexiconTables,
    role_numbers,
)
from lisa_tf.keras_base import Layer, register
from lisa_tf.layers.basic import Embedding, Linear, Mlp
from lisa_tf.ops import NEVER, append_one

register(Lexicon)

FUNCTION_SCORES = 2 * FUNCTIONS
"""The role scorer's extra outputs: for each function tag, the start and the inside of a span."""

REACH = 8
"""A particle further from its verb counts as this far."""


class SenseChooser(Layer):
    """Scores a candidate by its own vector, by its facts, and by how well its particle fits.

    The facts are its part of speech, its sense number and its roles' function tags. They let
    the model choose a roleset that training never saw, whose own vector is still zero.
    """

    def __init__(
        self, labels: Labels, lexicon: Lexicon, units: int, dropout: float, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.tables = tables = LexiconTables.of(lexicon, labels.rolesets)
        self._numbers = role_numbers(labels.tags)
        self._is_inside = np.array([tag.startswith("I-") for tag in labels.tags], np.int32)

        self.pos_hints = Embedding(POS_SETS, 16, 0.3)
        self.hidden = Mlp(units, dropout)
        self.vectors = Embedding(len(tables.rolesets), units + 1, 0.0)
        self.fact_scorer = Linear(POS_SETS + SENSE_RANKS + NUMBERS * FUNCTIONS, initializer="zeros")
        self.as_verb = Linear(32)
        self.as_particle = Linear(32)
        self.particle_distances = Embedding(2 * REACH + 1, 1, 0.0)
        self.role_vectors = Embedding(NUMBERS * FUNCTIONS, 64, 0.3)
        self.built = True

    def offer(
        self, states: tf.Tensor, entries: Entries, frames: tf.Tensor, training: bool
    ) -> Offer:
        """Scores the candidates of `[frames, 2]` predicates."""
        rolesets, pos, is_alone, companions = find_candidates(entries, frames)
        query = self.hidden(tf.gather_nd(states, frames)[:, None], training=training)
        own = tf.reduce_sum(_float(self.vectors(rolesets)) * _float(append_one(query)), 2)

        ranks = tf.gather(self.tables.sense_ranks, rolesets + 1)
        facts = [pos[..., None], POS_SETS + ranks[..., None]]
        facts.append(POS_SETS + SENSE_RANKS + self._role_facts(rolesets))
        by_fact = _float(self.fact_scorer(query[:, 0]))
        shared = tf.reduce_sum(tf.gather(by_fact, tf.concat(facts, 2), batch_dims=1), 2)

        fit = tf.where(is_alone, 0.0, self._fit(states, frames, companions))
        return Offer(rolesets, tf.where(rolesets >= 0, own + shared + fit, NEVER))

    def describe(self, rolesets: tf.Tensor) -> tf.Tensor:
        """Returns `[frames, any]`: each roleset's own vector, and one for its roles."""
        roles = tf.reduce_sum(self.role_vectors(self._role_facts(rolesets)), 1)
        return tf.concat([self.vectors(rolesets), roles], 1)

    def number_roles(self, scores: tf.Tensor, rolesets: tf.Tensor) -> tf.Tensor:
        """Adds to the logit of each numbered role that of its function tag in this roleset.

        So what the model learns of instruments serves every verb, whether that calls them ARG2
        or ARG3.

        Args:
            scores: `[frames, tokens, FUNCTION_SCORES + tags]`.
        """
        scores, is_numbered = _float(scores), self._numbers >= 0
        columns = 2 * self._functions_of_tags(rolesets) + self._is_inside
        # Tokens go last, so that the gather copies whole rows.
        by_function = tf.transpose(scores[..., :FUNCTION_SCORES], [0, 2, 1])
        gains = tf.transpose(tf.gather(by_function, columns, batch_dims=1), [0, 2, 1])
        logits = scores[..., FUNCTION_SCORES:] + gains * is_numbered
        return tf.ensure_shape(logits, [None, None, len(self._numbers)])

    def forbid_others(self, logits: tf.Tensor, rolesets: tf.Tensor) -> tf.Tensor:
        """Returns `[frames, tokens, tags]` without the numbered roles that each roleset lacks."""
        is_absent = (self._functions_of_tags(rolesets) == ABSENT) & (self._numbers >= 0)
        return tf.where(is_absent[:, None], NEVER, logits)

    def _functions_of_tags(self, rolesets: tf.Tensor) -> tf.Tensor:
        """Returns `[frames, tags]`, with anything for a tag that has no number."""
        functions = tf.gather(self.tables.functions, rolesets + 1)
        return tf.gather(functions, np.maximum(self._numbers, 0), axis=1)

    def _role_facts(self, rolesets: tf.Tensor) -> tf.Tensor:
        """Returns `[..., NUMBERS]`: an id for each pair of a role number and its function."""
        return tf.gather(self.tables.functions, rolesets + 1) + FUNCTIONS * tf.range(NUMBERS)

    def _fit(self, states: tf.Tensor, frames: tf.Tensor, companions: tf.Tensor) -> tf.Tensor:
        """Returns `[frames, candidates]`: the best score of a word that could be the particle."""
        sentences = frames[:, 0]
        verbs = _float(self.as_verb(tf.gather_nd(states, frames)))
        particles = tf.gather(_float(self.as_particle(states)), sentences)
        distances = tf.range(tf.shape(states)[1]) - frames[:, 1:]
        nearness = self.particle_distances(tf.clip_by_value(distances, -REACH, REACH) + REACH)
        pairs = tf.reduce_mean(verbs[:, None] * particles, 2) + _float(nearness[..., 0])
        return tf.reduce_max(tf.where(companions, pairs[:, None], NEVER), 2)


def _float(values: tf.Tensor) -> tf.Tensor:
    return tf.cast(values, tf.float32)
