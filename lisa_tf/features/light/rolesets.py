"""Offers and names rolesets, as `features/graph/rolesets.py` does with TensorFlow."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lisa_tf.corpus.propbank.lexicon import UNKNOWN_SENSE
from lisa_tf.features.light.words import Arrays, Lookup, Sentences, of_each_word
from lisa_tf.features.rules.lemmas import CANDIDATES, KNOWN_BONUS, SEEN_BONUS, LemmaRules


class FromLexicon:
    """The network chooses among a lexicon's candidates. Arguments are as in `LexiconTables`."""

    def __init__(
        self,
        words: Sequence[str],
        lemmas: Sequence[str],
        rolesets: Sequence[str],
        companions: Sequence[str],
        starts: Sequence[int],
        candidates: Sequence[int],
        word_pos: Sequence[int],
    ) -> None:
        self._words, self._companions = Lookup(words, True), Lookup(companions, True)
        self._lemmas, self._rolesets = ["", *lemmas], rolesets
        self._starts, self._word_pos = np.array(starts), np.array(word_pos)
        self._candidates = np.array(candidates).reshape(-1, 3)

    @cached_property
    def encoded_names(self) -> np.ndarray:
        """The rolesets as bytes, by id. The id -1 finds the empty string."""
        return np.array([*map(str.encode, self._rolesets), b""], object)

    def read(self, words: Sentences, mask: np.ndarray) -> Arrays:
        """Returns `[batch, tokens]`: each word's row, parts of speech, and id as a companion."""
        rows = of_each_word(self._words.id_of, words, mask) + 1
        spelt = of_each_word(self._companions.id_of, words, mask)
        return {"lexicon.rows": rows, "lexicon.pos": self._word_pos[rows], "lexicon.spelt": spelt}

    def offer(self, known: Arrays, frames: np.ndarray) -> Arrays:
        """Returns each predicate's candidates, `[frames, candidates]`, given what `read` returned.

        `offer.companions`, `[frames, candidates, tokens]`, marks the words that could be the
        particle. A candidate whose particle is absent has the roleset -1, as padding does.
        """
        rows = known["lexicon.rows"][*frames.T]
        starts, ends = self._starts[rows, None], self._starts[rows + 1, None]
        slots = starts + np.arange(max((ends - starts).max(), 1))
        rolesets, companions, pos = np.moveaxis(self._candidates[slots * (slots < ends)], 2, 0)
        is_alone = companions < 0
        matches = known["lexicon.spelt"][frames[:, 0], None] == companions[..., None]
        return {
            "offer.rolesets": np.where(is_alone | matches.any(2), rolesets, -1),
            "offer.pos": pos,
            "offer.is_alone": is_alone,
            "offer.companions": matches,
        }

    def name(self, words: Sequence[str], outputs: Arrays) -> list[str]:
        """Returns the roleset of each predicate. A word that no table has is its own lemma."""
        return [
            self._rolesets[roleset] if roleset >= 0 else f"{self._lemma(word)}.{UNKNOWN_SENSE}"
            for word, roleset in zip(words, outputs["rolesets"].tolist(), strict=True)
        ]

    def _lemma(self, word: str) -> str:
        return self._lemmas[self._words.id_of(word) + 1] or word.lower()


class FromRules:
    """The network scores every rule for a lemma, and every roleset of its training data."""

    def __init__(self, seen: Sequence[Any]) -> None:
        self._known = LemmaRules(seen)

    def read(self, words: Sentences, mask: np.ndarray) -> Arrays:
        """It has no features."""
        return {}

    def offer(self, known: Arrays, frames: np.ndarray) -> Arrays:
        """It has no features."""
        return {}

    def name(self, words: Sequence[str], outputs: Arrays) -> list[str]:
        """Returns the roleset of each predicate."""
        return list(map(self._name, map(str.lower, words), outputs["rules"], outputs["senses"]))

    def _name(self, word: str, rule_logits: np.ndarray, sense_logits: np.ndarray) -> str:
        known, seen = self._known, self._known.rules_of_word.get(word, ())
        lemmas = [
            (rule_logits[number] + SEEN_BONUS * (number in seen), word.removesuffix(cut) + addition)
            for number, (cut, addition) in enumerate(known.rules)
            if number in seen or (word.endswith(cut) and len(cut) < max(len(word), 1))
        ]
        best = sorted(lemmas, key=lambda pair: -pair[0])[:CANDIDATES]
        _, lemma = max(best, key=lambda p: p[0] + KNOWN_BONUS * (p[1] in known.rolesets_of_lemma))
        if senses := known.rolesets_of_lemma.get(lemma):
            return known.rolesets[senses[sense_logits[senses].argmax()]]
        return f"{lemma}.{UNKNOWN_SENSE}"
