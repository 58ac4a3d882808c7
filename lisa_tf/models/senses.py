"""Chooses each predicate's roleset from a lexicon, and tells the role scorer what it has."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lisa_tf.features.batch import Batch
from lisa_tf.features.labels import Labels
from lisa_tf.features.lexicon import UNKNOWN_SENSE, Lexicon
from lisa_tf.features.lexicon_tables import (
    ABSENT,
    FUNCTIONS,
    NUMBERS,
    POS_SETS,
    SENSE_RANKS,
    LexiconTables,
    role_numbers,
)
from lisa_tf.layers.base import Layer, register
from lisa_tf.layers.basic import Embedding, Linear, Mlp
from lisa_tf.layers.ops import append_one, cross_entropy
from lisa_tf.layers.vocabulary import Vocabulary
from lisa_tf.models.base import Reading, token_mask

register(Lexicon)

FUNCTION_SCORES = 2 * FUNCTIONS
"""The role scorer's extra outputs: for each function tag, the start and the inside of a span."""

REACH = 8
"""A particle further from its verb counts as this far."""
NEVER = -1e9


class Offer(NamedTuple):
    """The candidates of some predicates, both `[frames, candidates]`.

    Attributes:
        rolesets: int32 ids; -1 as padding, and where the sentence lacks the particle.
        logits: float32.
    """

    rolesets: tf.Tensor
    logits: tf.Tensor

    def best(self) -> tf.Tensor:
        """Returns `[frames]` ids, with -1 where there is no candidate."""
        return tf.gather(self.rolesets, tf.argmax(self.logits, 1), batch_dims=1)


class SenseChooser(Layer):
    """Scores a candidate by its own vector, by its facts, and by how well its particle fits.

    The facts are its part of speech, its sense number and its roles' function tags. They are all
    that a roleset has if training never saw it, since its own vector starts at zero.
    """

    def __init__(
        self, labels: Labels, lexicon: Lexicon, units: int, dropout: float, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.tables = tables = LexiconTables.of(lexicon, labels.rolesets)
        self._words = Vocabulary(tables.words)
        self._companions = Vocabulary(tables.companions)
        self._rolesets = Vocabulary(tables.rolesets)
        with tf.init_scope():
            self._lemmas = tf.constant(["", *tables.lemmas])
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

    def hints(self, batch: Batch) -> tf.Tensor:
        """Embeds the parts of speech in which each word has a roleset, to help find predicates."""
        return self.pos_hints(tf.gather(self.tables.word_pos, self._rows(batch.words)))

    def attach(
        self, states: tf.Tensor, batch: Batch, reading: Reading, weight: float, training: bool
    ) -> Callable[[tf.Tensor], tf.Tensor]:
        """Sets `reading.name_rolesets`, and in training adds the loss.

        Returns:
            A function from `[frames, 2]` predicates to their rolesets' ids. In training the
            predicates must be the batch's own, and it gives the gold rolesets where they are known.
        """

        def choose(frames: tf.Tensor) -> tf.Tensor:
            return self._offer(states, batch, frames, False).best()

        reading.name_rolesets = lambda frames: self._names(choose(frames), batch, frames)
        if not training:
            return choose
        offer = self._offer(states, batch, tf.cast(tf.where(batch.predicates == 1), tf.int32), True)
        gold = self._rolesets.to_ids(batch.rolesets)
        is_gold = (offer.rolesets == gold[:, None]) & (offer.rolesets >= 0)
        targets = tf.where(tf.reduce_any(is_gold, 1), tf.argmax(is_gold, 1, tf.int32), -1)
        loss = tf.reduce_sum(cross_entropy(offer.logits, targets))
        reading.losses["rolesets"] = weight * loss / batch.totals.frames
        return lambda _: tf.where(gold >= 0, gold, offer.best())

    def describe(self, rolesets: tf.Tensor) -> tf.Tensor:
        """Returns `[frames, any]`: each roleset's own vector, and one for its roles."""
        roles = tf.reduce_sum(self.role_vectors(self._role_facts(rolesets)), 1)
        return tf.concat([self.vectors(rolesets), roles], 1)

    def number_roles(self, scores: tf.Tensor, rolesets: tf.Tensor, only_own: bool) -> tf.Tensor:
        """Adds to each numbered role the score of the function that the roleset gives that number.

        What is learned of instruments or goals thus serves every verb, whatever it numbers them.

        Args:
            scores: `[frames, tokens, FUNCTION_SCORES + tags]`.
            only_own: Forbids the numbers that the roleset lacks.
        """
        scores, is_numbered = _float(scores), self._numbers >= 0
        functions = tf.gather(self.tables.functions, rolesets + 1)
        functions = tf.gather(functions, np.maximum(self._numbers, 0), axis=1)  # [frames, tags]
        # Tokens go last, so that the gather copies whole rows.
        by_function = tf.transpose(scores[..., :FUNCTION_SCORES], [0, 2, 1])
        gains = tf.gather(by_function, 2 * functions + self._is_inside, batch_dims=1)
        logits = scores[..., FUNCTION_SCORES:] + tf.transpose(gains, [0, 2, 1]) * is_numbered
        if only_own:
            logits = tf.where((is_numbered & (functions == ABSENT))[:, None], NEVER, logits)
        return tf.ensure_shape(logits, [None, None, len(self._numbers)])

    def _offer(self, states: tf.Tensor, batch: Batch, frames: tf.Tensor, training: bool) -> Offer:
        """Scores the candidates of `[frames, 2]` predicates."""
        tables, rows = self.tables, self._rows(tf.gather_nd(batch.words, frames))
        starts, ends = tf.gather(tables.starts, rows), tf.gather(tables.starts, rows + 1)
        slots = starts[:, None] + tf.range(tf.maximum(tf.reduce_max(ends - starts), 1))
        slots = tf.where(slots < ends[:, None], slots, 0)  # [frames, candidates]; 0 is padding.
        rolesets, companions, pos = tf.unstack(tf.gather(tables.candidates, slots), 3, axis=2)

        query = self.hidden(tf.gather_nd(states, frames)[:, None], training=training)
        own = tf.reduce_sum(_float(self.vectors(rolesets)) * _float(append_one(query)), 2)
        ranks = tf.gather(tables.sense_ranks, rolesets + 1)
        facts = [pos[..., None], POS_SETS + ranks[..., None]]
        facts.append(POS_SETS + SENSE_RANKS + self._role_facts(rolesets))
        by_fact = _float(self.fact_scorer(query[:, 0]))
        shared = tf.reduce_sum(tf.gather(by_fact, tf.concat(facts, 2), batch_dims=1), 2)
        fit = tf.where(companions >= 0, self._fit(states, batch, frames, companions), 0.0)

        rolesets = tf.where(fit > NEVER, rolesets, -1)
        return Offer(rolesets, tf.where(rolesets >= 0, own + shared + fit, NEVER))

    def _names(self, rolesets: tf.Tensor, batch: Batch, frames: tf.Tensor) -> tf.Tensor:
        """Returns string `[frames]`. A word that no table has stands for its own lemma."""
        words = tf.gather_nd(batch.words, frames)
        lemmas = tf.gather(self._lemmas, self._rows(words))
        unknown = tf.where(lemmas == "", _lower(words), lemmas) + f".{UNKNOWN_SENSE}"
        return tf.where(rolesets >= 0, self._rolesets.to_strings(rolesets), unknown)

    def _rows(self, words: tf.Tensor) -> tf.Tensor:
        return self._words.to_ids(_lower(words)) + 1

    def _role_facts(self, rolesets: tf.Tensor) -> tf.Tensor:
        """Returns `[..., NUMBERS]`: an id for each pair of a role number and its function."""
        return tf.gather(self.tables.functions, rolesets + 1) + FUNCTIONS * tf.range(NUMBERS)

    def _fit(
        self, states: tf.Tensor, batch: Batch, frames: tf.Tensor, companions: tf.Tensor
    ) -> tf.Tensor:
        """Returns `[frames, candidates]`: the best score of a word spelt as the particle."""
        sentences = frames[:, 0]
        verbs = _float(self.as_verb(tf.gather_nd(states, frames)))
        particles = tf.gather(_float(self.as_particle(states)), sentences)
        distances = tf.range(tf.shape(states)[1]) - frames[:, 1:]
        nearness = self.particle_distances(tf.clip_by_value(distances, -REACH, REACH) + REACH)
        pairs = tf.reduce_mean(verbs[:, None] * particles, 2) + _float(nearness[..., 0])
        spelt = tf.where(token_mask(batch), self._companions.to_ids(_lower(batch.words)), -1)
        matches = tf.gather(spelt, sentences)[:, None] == companions[..., None]
        return tf.reduce_max(tf.where(matches, pairs[:, None], NEVER), 2)


def _lower(words: tf.Tensor) -> tf.Tensor:
    return tf.strings.lower(words, encoding="utf-8")


def _float(values: tf.Tensor) -> tf.Tensor:
    return tf.cast(values, tf.float32)
