"""Looks up the candidates for a roleset scorer, and names the roleset that it chooses.

`features/light/rolesets.py` does the same without TensorFlow. `FromLexicon` and `FromRules` have
the same methods. In all but `entries`, `words` is string `[frames]`: the predicates.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lisa_tf.corpus.propbank.lexicon import UNKNOWN_SENSE
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.rules.lemmas import CANDIDATES, KNOWN_BONUS, SEEN_BONUS, LemmaRules
from lisa_tf.features.rules.lexicon_tables import LexiconTables
from lisa_tf.ops import NEVER, replaceable


class RuleScores(NamedTuple):
    """Float32 logits: `[frames, rules]`, and `[frames, rolesets]` for all that training had."""

    rules: tf.Tensor
    senses: tf.Tensor


class Entries(NamedTuple):
    """What the lexicon has for each word, all int32 `[batch, tokens, ...]`.

    Attributes:
        pos: The set of parts of speech in which it has a roleset.
        candidates: `[..., candidates, 3]`: rows of `LexiconTables.candidates`.
        as_companion: Its id as the particle of another word, or -1.
    """

    pos: tf.Tensor
    candidates: tf.Tensor
    as_companion: tf.Tensor


class Candidates(NamedTuple):
    """The rolesets that some predicates may have, all `[frames, candidates, ...]`.

    Attributes:
        rolesets: int32 ids; -1 as padding, and where the sentence lacks the particle.
        pos: int32: the set of parts of speech in which the word has that roleset.
        is_alone: Whether the roleset needs no particle.
        companions: bool `[..., tokens]`: the words that could be its particle.
    """

    rolesets: tf.Tensor
    pos: tf.Tensor
    is_alone: tf.Tensor
    companions: tf.Tensor


@replaceable
def find_candidates(entries: Entries, frames: tf.Tensor) -> Candidates:
    """Returns the candidates of `[frames, 2]` predicates."""
    rolesets, particles, pos = tf.unstack(tf.gather_nd(entries.candidates, frames), 3, axis=2)
    is_alone = particles < 0
    matches = tf.gather(entries.as_companion, frames[:, 0])[:, None] == particles[..., None]
    is_possible = is_alone | tf.reduce_any(matches, 2)
    return Candidates(tf.where(is_possible, rolesets, -1), pos, is_alone, matches)


class Offer(NamedTuple):
    """The scored candidates of some predicates, both `[frames, candidates]`.

    Attributes:
        rolesets: int32 ids; -1 as padding, and where the sentence lacks the particle.
        logits: float32.
    """

    rolesets: tf.Tensor
    logits: tf.Tensor

    def best(self) -> tf.Tensor:
        """Returns `[frames]` ids, with -1 where there is no candidate."""
        return tf.gather(self.rolesets, tf.argmax(self.logits, 1), batch_dims=1)


class Choice(NamedTuple):
    """A target: which of `[frames, classes]` are possible, and the right ones, `[frames]`."""

    is_possible: tf.Tensor
    gold: tf.Tensor


class FromLexicon:
    """For a `SenseChooser`."""

    def __init__(self, tables: LexiconTables) -> None:
        self._tables = tables
        self._words, self._companions = Vocabulary(tables.words), Vocabulary(tables.companions)
        self._rolesets = Vocabulary(tables.rolesets)
        with tf.init_scope():
            self._lemmas = tf.constant(["", *tables.lemmas])

    def entries(self, words: tf.Tensor, mask: tf.Tensor) -> Entries:
        """Returns what the lexicon has for `[batch, tokens]` words."""
        tables, words = self._tables, _lower(words)
        rows = self._words.to_ids(words) + 1
        starts, ends = (tf.gather(tables.starts, rows + n)[..., None] for n in (0, 1))
        slots = starts + tf.range(tf.maximum(tf.reduce_max(ends - starts), 1))
        return Entries(
            tf.gather(tables.word_pos, rows),
            tf.gather(tables.candidates, tf.where(slots < ends, slots, 0)),  # 0 is padding.
            tf.where(mask, self._companions.to_ids(words), -1),
        )

    def targets(self, words: tf.Tensor, gold: tf.Tensor) -> tf.Tensor:
        """Returns the ids of `gold` rolesets."""
        return self._rolesets.to_ids(gold)

    def name_candidates(self, offer: Offer) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the `[frames, candidates]` names, with "" as padding, and their logits."""
        return self._rolesets.to_strings(offer.rolesets), offer.logits

    def name(self, words: tf.Tensor, offer: Offer) -> tf.Tensor:
        """Returns the best rolesets. A word that no table has stands for its own lemma."""
        words, best = _lower(words), offer.best()
        lemmas = tf.gather(self._lemmas, self._words.to_ids(words) + 1)
        unknown = tf.where(lemmas == "", words, lemmas) + f".{UNKNOWN_SENSE}"
        return tf.where(best >= 0, self._rolesets.to_strings(best), unknown)


class FromRules:
    """For a `RolesetTagger`: first a rule gives the lemma, and then one of its senses is chosen."""

    def __init__(self, known: LemmaRules) -> None:
        self._pairs = Vocabulary(list(known.rule_of_pair))
        self._rule_of_pair = np.array([-1, *known.rule_of_pair.values()], np.int32)
        self._words, self._seen_rules = _as_table(known.rules_of_word)
        self._rolesets = Vocabulary(known.rolesets)
        self._lemmas, self._senses = _as_table(known.rolesets_of_lemma)
        # For each rule: what it adds, how many letters it cuts, and the id of those letters.
        cuts, self._additions = map(list, zip(*known.rules, strict=True))
        self._cuts = np.array(list(map(len, cuts)), np.int32)
        self._endings = Vocabulary(sorted(set(cuts)))
        self._ending_ids = np.searchsorted(self._endings.entries, cuts).astype(np.int32)

    def entries(self, words: tf.Tensor, mask: tf.Tensor) -> tuple[()]:
        """The network needs none."""
        return ()

    def targets(self, words: tf.Tensor, gold: tf.Tensor) -> tuple[Choice, Choice]:
        """Returns a target for each field of `RuleScores`."""
        words, lemmas = _lower(words), tf.strings.regex_replace(gold, r"\.[^.]*$", "")
        rules = tf.gather(self._rule_of_pair, self._pairs.to_ids(words + " " + lemmas) + 1)
        return (
            Choice(self._fitting_rules(words) | self._rules_seen_with(words), rules),
            Choice(self._senses_of(lemmas), self._rolesets.to_ids(gold)),
        )

    def name(self, words: tf.Tensor, scores: RuleScores) -> tf.Tensor:
        """Returns the best rolesets. A lemma that training never saw gets the sense `XX`."""
        lemmas = self._best_lemmas(_lower(words), scores.rules)
        is_own = self._senses_of(lemmas)
        best = self._rolesets.to_strings(tf.argmax(tf.where(is_own, scores.senses, NEVER), 1))
        return tf.where(tf.reduce_any(is_own, 1), best, lemmas + f".{UNKNOWN_SENSE}")

    def _best_lemmas(self, words: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
        logits = tf.where(
            self._rules_seen_with(words),
            logits + SEEN_BONUS,
            tf.where(self._fitting_rules(words), logits, NEVER),
        )
        logits, rules = tf.math.top_k(logits, min(CANDIDATES, len(self._cuts)))
        # [frames, candidates]: the lemma that each of the best rules would make.
        kept = tf.maximum(_lengths(words) - tf.gather(self._cuts, rules), 0)
        lemmas = _slices(words, 0 * kept, kept) + tf.gather(self._additions, rules)
        logits += KNOWN_BONUS * tf.cast(self._lemmas.to_ids(lemmas) >= 0, tf.float32)
        return tf.gather(lemmas, tf.argmax(logits, 1), batch_dims=1)

    def _fitting_rules(self, words: tf.Tensor) -> tf.Tensor:
        """Returns bool `[frames, rules]`: the word ends with what is cut, and a letter is left."""
        starts = tf.maximum(_lengths(words) - tf.range(self._cuts.max() + 1), 0)
        endings = self._endings.to_ids(_slices(words, starts, _lengths(words) - starts))
        fits = tf.gather(endings, self._cuts, axis=1) == self._ending_ids
        return fits & (self._cuts < tf.maximum(_lengths(words), 1))

    def _rules_seen_with(self, words: tf.Tensor) -> tf.Tensor:
        return _marked(tf.gather(self._seen_rules, self._words.to_ids(words) + 1), len(self._cuts))

    def _senses_of(self, lemmas: tf.Tensor) -> tf.Tensor:
        rolesets = tf.gather(self._senses, self._lemmas.to_ids(lemmas) + 1)
        return _marked(rolesets, len(self._rolesets))


def _as_table(groups: Mapping[str, list[int]]) -> tuple[Vocabulary, np.ndarray]:
    """Returns the keys, and each one's numbers padded with -1, below a row for unknown keys."""
    table = np.full((len(groups) + 1, max(map(len, groups.values()))), -1, np.int32)
    for row, numbers in zip(table[1:], groups.values(), strict=True):
        row[: len(numbers)] = numbers
    return Vocabulary(list(groups)), table


def _marked(ids: tf.Tensor, size: int) -> tf.Tensor:
    """Returns bool `[rows, size]`, true at each row's `ids`. Their padding, -1, marks nothing."""
    return tf.math.bincount(ids + 1, minlength=size + 1, maxlength=size + 1, axis=-1)[:, 1:] > 0


def _lower(words: tf.Tensor) -> tf.Tensor:
    return tf.strings.lower(words, encoding="utf-8")


def _lengths(words: tf.Tensor) -> tf.Tensor:
    return tf.strings.length(words, unit="UTF8_CHAR")[:, None]


def _slices(words: tf.Tensor, starts: tf.Tensor, sizes: tf.Tensor) -> tf.Tensor:
    copies = tf.broadcast_to(words[:, None], tf.shape(starts))
    return tf.strings.substr(copies, starts, sizes, unit="UTF8_CHAR")
