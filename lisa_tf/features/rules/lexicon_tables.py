"""A lexicon as arrays of integers, for a network to index."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lisa_tf.corpus.propbank.lexicon import (
    ADJECTIVE,
    LIGHT_VERB,
    NOUN,
    VERB,
    Lexicon,
    Roleset,
    Seen,
)

# Saved weights depend on all of these numbers.
NUMBERS = 7
"""Roles are numbered from 0 to 6."""
_TAGS = ("PAG", "PPT", "GOL", "PRD", "MNR", "DIR", "VSP", "LOC", "EXT", "CAU", "COM", "PRP")
_RARE, ABSENT, _UNKNOWN, FUNCTIONS = range(len(_TAGS), len(_TAGS) + 4)
"""A role number's function is one of the common tags, a rare one, absent or unknown."""
_POS_BITS, _OTHER_POS, POS_SETS = {VERB: 1, NOUN: 2, ADJECTIVE: 4}, 8, 16
SENSE_RANKS = 6
"""Senses 01, 02 and 03, later ones, the clinical ones from 100, and light verbs."""


@dataclass(frozen=True)
class LexiconTables:
    """In the tables by word and by roleset, the first row is for an unknown one.

    Attributes:
        words: Every word that has candidates or a lemma.
        lemmas: The lemma of each of those, or "" if it is its own.
        rolesets: Their names.
        companions: The particles, and the other words that a candidate may need.
        starts: `[1 + words + 1]`: where each word's rows of `candidates` start.
        candidates: `[1 + rows, 3]`: a roleset, a companion or -1, and a set of parts of speech.
        word_pos: `[1 + words]`: the parts of speech of the candidates that need no companion.
        functions: `[1 + rolesets, NUMBERS]`.
        sense_ranks: `[1 + rolesets]`.
    """

    words: list[str]
    lemmas: list[str]
    rolesets: list[str]
    companions: list[str]
    starts: np.ndarray
    candidates: np.ndarray
    word_pos: np.ndarray
    functions: np.ndarray
    sense_ranks: np.ndarray

    @classmethod
    def of(cls, lexicon: Lexicon, seen: Iterable[Seen]) -> Self:
        """Returns the tables of a lexicon, and of what training data adds to it."""
        rolesets, offers = lexicon.extended(seen)
        ids = {roleset.name: number for number, roleset in enumerate(rolesets)}
        words = list(dict.fromkeys([*offers, *lexicon.lemmas]))
        companions: dict[str, int] = {"": -1}
        rows, starts, word_pos = [(-1, -1, 0)], [1, 1], [0]
        for word in words:
            pos: dict[str, int] = defaultdict(int)
            needs: dict[str, str] = {}
            alone = 0
            for name, companion, own_pos in offers.get(word, ()):
                bit = _POS_BITS.get(own_pos, _OTHER_POS)
                pos[name] |= bit
                alone |= 0 if companion else bit
                # If any way of offering a roleset needs no particle, it needs none.
                needs[name] = companion and needs.get(name, companion)
            for name, companion in needs.items():
                number = companions.setdefault(companion, len(companions) - 1)
                rows.append((ids[name], number, pos[name]))
            starts.append(len(rows))
            word_pos.append(alone)
        entries = [Roleset(""), *rolesets]
        return cls(
            words=words,
            lemmas=[lexicon.lemmas.get(word, "") for word in words],
            rolesets=list(ids),
            companions=list(companions)[1:],
            starts=np.array(starts, np.int32),
            candidates=np.array(rows, np.int32),
            word_pos=np.array(word_pos, np.int32),
            functions=np.array(list(map(_functions, entries)), np.int32),
            sense_ranks=np.array(list(map(_sense_rank, entries)), np.int32),
        )


def role_numbers(tags: Sequence[str]) -> np.ndarray:
    """Returns the number in each BIO tag, `C-` and `R-` ones too, or -1."""
    matches = (re.fullmatch(r"[BI]-(?:[CR]-)?A(?:RG)?([0-6])(?:-\w+)?", tag) for tag in tags)
    return np.array([int(match[1]) if match else -1 for match in matches], np.int32)


def _functions(roleset: Roleset) -> list[int]:
    if roleset.roles is None:
        return [_UNKNOWN] * NUMBERS
    tags = map(roleset.roles.get, range(NUMBERS))
    return [ABSENT if t is None else _TAGS.index(t) if t in _TAGS else _RARE for t in tags]


def _sense_rank(roleset: Roleset) -> int:
    sense = roleset.name.rpartition(".")[2]
    return {"01": 0, "02": 1, "03": 2, LIGHT_VERB: 5}.get(sense, 3 if len(sense) < 3 else 4)
