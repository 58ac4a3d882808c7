"""Keeps a pronoun from joining a chain of another gender or number.

The linker compares a pronoun with one phrase at a time. This compares it with a whole chain, so
that "she" does not reach "the boy" by way of "the child".
"""

from functools import cache

import numpy as np

from lisa_tf.corpus.coreference import ENTITY_TYPES
from lisa_tf.events.entities.chain import Chain, Votes
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.words import NOUNS, THIRD_PERSON, Gender, Kind
from lisa_tf.features.linker_inputs import Links

_SURE_OF_GENDER, _SURE_OF_TYPE = 0.8, 0.9
_KEPT = 0.1  # The share of its vote that a chain keeps if it disagrees.
_PASSED_ON = 0.75  # The share that goes to the other chains. The rest is doubt.

_ANY = frozenset(THIRD_PERSON)
_PLURAL = frozenset([Kind.THEY])
_PERSON = frozenset([Kind.HE, Kind.SHE, Kind.THEY])
_COLLECTIVE = frozenset([Kind.IT, Kind.THEY])
_THING = frozenset([Kind.IT])


class Agreement:
    """Applies what the linker predicts of each phrase's type and gender."""

    def __init__(self, links: Links) -> None:
        def chance_of(*types: str) -> np.ndarray:
            return links.types[:, [ENTITY_TYPES.index(name) for name in types]].sum(1)

        self._feminine = links.feminine
        self._person = chance_of("person")
        # A ship or a country may be "she", and a firm or a team "they".
        self._inanimate = chance_of("abstract", "event", "time", "substance", "object", "plant")
        self._collective = chance_of("organization", "place")

    def record(self, number: int, phrase: Phrase, votes: Votes) -> None:
        """Notes on a phrase's likeliest chain what the phrase shows of its gender and number."""
        chain = max(votes, key=votes.__getitem__)
        if votes[chain] <= 0.5:
            return
        is_noun = phrase.kind in NOUNS
        if phrase.gender:
            chain.femininity += 1 if phrase.gender == Gender.FEMININE else -1
        elif is_noun and not chain.guessed_femininity:
            feminine = float(self._feminine[number])
            guess = (feminine > _SURE_OF_GENDER) - (feminine < 1 - _SURE_OF_GENDER)
            chain.guessed_femininity = guess
        if is_noun:
            chain.pronouns = _union(chain.pronouns, self._pronouns_for(number, phrase))

    def reweigh(self, phrase: Phrase, votes: Votes) -> Votes:
        """Moves most of a pronoun's votes for chains that it disagrees with to the others."""
        sign = {Gender.FEMININE: 1, Gender.MASCULINE: -1}.get(phrase.gender, 0)
        # Whoever speaks can be "they": a person, several, or an organization.
        pronoun = Kind.THEY if phrase.kind == Kind.SPEAKER else phrase.kind
        is_pronoun = pronoun in THIRD_PERSON

        def clashes(chain: Chain) -> bool:
            is_unfit = is_pronoun and bool(chain.pronouns) and pronoun not in chain.pronouns
            return is_unfit or chain.femininity * sign < 0

        unfit = list(filter(clashes, votes)) if is_pronoun or sign else []
        votes = _prefer_guessed_gender(votes, sign) if sign else votes
        if not unfit:
            return votes
        total = 1 - _PASSED_ON * sum(votes[chain] for chain in unfit)
        return {c: vote * (_KEPT if c in unfit else 1) / total for c, vote in votes.items()}

    def _pronouns_for(self, number: int, phrase: Phrase) -> frozenset[Kind]:
        if phrase.is_plural:
            # "The United States" and "General Motors" are "it" as well.
            return _COLLECTIVE if phrase.kind != Kind.NOUN else _PLURAL
        if self._person[number] > _SURE_OF_TYPE:
            return _PERSON
        if self._inanimate[number] > _SURE_OF_TYPE and phrase.kind == Kind.NOUN:
            return _THING
        return _COLLECTIVE if self._collective[number] > _SURE_OF_TYPE else _ANY


@cache
def _union(first: frozenset[Kind], second: frozenset[Kind]) -> frozenset[Kind]:
    """Lets the thousands of chains of a long document share a few sets."""
    return first | second


def _prefer_guessed_gender(votes: Votes, sign: int) -> Votes:
    """Mostly shifts votes among the named chains, as a guess from a name may be wrong.

    So "she" still reaches an "Okafor" who was guessed to be a man, if nobody else fits.
    """
    named = {
        chain: vote * (_KEPT if not chain.femininity and chain.guessed_femininity == -sign else 1)
        for chain, vote in votes.items()
        if chain.label
    }
    before, after = sum(votes[chain] for chain in named), sum(named.values())
    scale = (after + _PASSED_ON * (before - after)) / (after or 1)
    return {**votes, **{chain: vote * scale for chain, vote in named.items()}}
