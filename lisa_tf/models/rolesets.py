"""Names each predicate's roleset: first its lemma, then that lemma's sense."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.features.batch import Batch
from lisa_tf.features.labels import Labels
from lisa_tf.features.lemma_rules import CANDIDATES, KNOWN_BONUS, SEEN_BONUS, LemmaRules
from lisa_tf.layers.base import Layer
from lisa_tf.layers.basic import Embedding, Linear, Mlp
from lisa_tf.layers.ops import append_one, cross_entropy
from lisa_tf.layers.vocabulary import Vocabulary
from lisa_tf.models.base import Reading


class RolesetTagger(Layer):
    """A lemma is the word with one ending swapped for another, so that unseen words get one too.

    The swaps, or rules, are those of the training data. An unknown lemma has the commonest sense.
    """

    def __init__(self, labels: Labels, units: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        known = LemmaRules(labels.rolesets)
        self._pairs = Vocabulary(list(known.rule_of_pair))
        self._rule_of_pair = np.array([-1, *known.rule_of_pair.values()], np.int32)
        self._words, self._seen_rules = _as_table(known.rules_of_word)
        self._rolesets = Vocabulary(known.rolesets)
        self._lemmas, self._senses = _as_table(known.rolesets_of_lemma)
        self._commonest_sense = known.commonest_sense
        # For each rule: what it adds, how many letters it cuts, and the id of those letters.
        cuts, self._additions = map(list, zip(*known.rules, strict=True))
        self._cuts = np.array(list(map(len, cuts)), np.int32)
        self._endings = Vocabulary(sorted(set(cuts)))
        self._ending_ids = np.searchsorted(self._endings.entries, cuts).astype(np.int32)

        self.hidden = Mlp(units, dropout)
        self.rule_scorer = Linear(len(known.rules))
        self.rule_scorer.build((units,))
        self.sense_vectors = Embedding(len(known.rolesets), units + 1, 0.0)
        self.built = True

    def attach(
        self, states: tf.Tensor, batch: Batch, reading: Reading, weight: float, training: bool
    ) -> None:
        """Sets `reading.name_rolesets`, and in training adds the loss."""
        states = self.hidden(states, training=training)
        words = tf.strings.lower(batch.words, encoding="utf-8")

        def at(frames: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return tf.gather_nd(states, frames), tf.gather_nd(words, frames)

        reading.name_rolesets = lambda frames: self._best_rolesets(*at(frames))
        if training:
            losses = self._cross_entropies(*at(tf.where(batch.predicates == 1)), batch.rolesets)
            reading.losses["rolesets"] = weight * tf.reduce_sum(losses) / batch.totals.frames

    def _best_rolesets(self, states: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
        """Returns string `[frames]`, given the predicates' states and lower-case words."""
        logits, is_seen = self._score_rules(states, words)
        logits += SEEN_BONUS * tf.cast(is_seen, tf.float32)
        logits, rules = tf.math.top_k(logits, min(CANDIDATES, len(self._cuts)))
        # [frames, candidates]: the lemma that each of the best rules would make.
        kept = tf.maximum(_lengths(words) - tf.gather(self._cuts, rules), 0)
        lemmas = _slices(words, 0 * kept, kept) + tf.gather(self._additions, rules)
        logits += KNOWN_BONUS * tf.cast(self._lemmas.to_ids(lemmas) >= 0, tf.float32)
        lemmas = tf.gather(lemmas, tf.argmax(logits, 1), batch_dims=1)
        logits, rolesets = self._score_senses(states, lemmas)
        best = tf.gather(rolesets, tf.argmax(logits, 1), batch_dims=1)
        fallback = lemmas + f".{self._commonest_sense}"
        return tf.where(best >= 0, self._rolesets.to_strings(best), fallback)

    def _cross_entropies(self, states: tf.Tensor, words: tf.Tensor, gold: tf.Tensor) -> tf.Tensor:
        lemmas = tf.strings.regex_replace(gold, r"\.[^.]*$", "")
        rules = tf.gather(self._rule_of_pair, self._pairs.to_ids(words + " " + lemmas) + 1)
        logits, rolesets = self._score_senses(states, lemmas)
        ids = self._rolesets.to_ids(gold)
        senses = tf.where(ids >= 0, tf.argmax(rolesets == ids[:, None], 1, tf.int32), -1)
        rule_losses = cross_entropy(self._score_rules(states, words)[0], rules)
        return rule_losses + cross_entropy(logits, senses)

    def _score_rules(self, states: tf.Tensor, words: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns `[frames, rules]`: the logits of those that fit, and which each word has had."""
        seen = tf.gather(self._seen_rules, self._words.to_ids(words) + 1)
        is_seen = tf.reduce_any(seen[..., None] == tf.range(len(self._cuts)), 1)
        # A rule fits if the word ends with what it cuts, and a letter is left.
        starts = tf.maximum(_lengths(words) - tf.range(self._cuts.max() + 1), 0)
        endings = self._endings.to_ids(_slices(words, starts, _lengths(words) - starts))
        fits = tf.gather(endings, self._cuts, axis=1) == self._ending_ids
        fits &= self._cuts < tf.maximum(_lengths(words), 1)
        logits = tf.cast(self.rule_scorer(states), tf.float32)
        return tf.where(fits | is_seen, logits, -1e9), is_seen

    def _score_senses(self, states: tf.Tensor, lemmas: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns `[frames, senses]`: the logits of each lemma's rolesets, and their ids."""
        rolesets = tf.gather(self._senses, self._lemmas.to_ids(lemmas) + 1)
        logits = tf.reduce_sum(self.sense_vectors(rolesets) * append_one(states)[:, None], -1)
        return tf.where(rolesets >= 0, tf.cast(logits, tf.float32), -1e9), rolesets


def _as_table(groups: Mapping[str, list[int]]) -> tuple[Vocabulary, np.ndarray]:
    """Returns the keys, and each one's numbers padded with -1, below a row for unknown keys."""
    table = np.full((len(groups) + 1, max(map(len, groups.values()))), -1, np.int32)
    for row, numbers in zip(table[1:], groups.values(), strict=True):
        row[: len(numbers)] = numbers
    return Vocabulary(list(groups)), table


def _lengths(words: tf.Tensor) -> tf.Tensor:
    return tf.strings.length(words, unit="UTF8_CHAR")[:, None]


def _slices(words: tf.Tensor, starts: tf.Tensor, sizes: tf.Tensor) -> tf.Tensor:
    copies = tf.broadcast_to(words[:, None], tf.shape(starts))
    return tf.strings.substr(copies, starts, sizes, unit="UTF8_CHAR")
