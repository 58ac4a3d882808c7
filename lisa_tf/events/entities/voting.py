"""Passes the linker's probabilities on from pairs of phrases to whole chains.

Phrases are taken in order. A phrase's probability of linking to each earlier one becomes a vote
for that one's chain, so that "he" is sure of Holmes even if it is torn between three mentions of
him.
"""

from collections import defaultdict
from collections.abc import Sequence

from lisa_tf.events.entities.agreement import Agreement
from lisa_tf.events.entities.chain import Chain, Votes, resolved
from lisa_tf.events.entities.names import Name, is_short_for
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.turns import Turn
from lisa_tf.events.entities.words import NOUNS, THIRD_PERSON, Kind
from lisa_tf.features.linker_inputs import Thresholds

_NEGLIGIBLE = 0.01  # A smaller probability is not passed on.
_WORTH_RECORDING = 0.1  # A less likely link does not make two chains similar.
_NOUN_SHARE, _LITTLE = 0.5, 0.05  # See `Voting._favour_nouns`.
_FAINT, _LEAST_LINKED = 0.002, 0.75  # See `Voting._expect_a_link`.
_PARTICIPANTS = (Kind.I, Kind.WE, Kind.YOU)


class Voting:
    """Goes through the phrases in order. It decides nouns and names, and counts pronouns' votes.

    Attributes:
        votes: For each phrase so far.
        tags: For a speaker who is named by a tag such as "said X", the number of X's phrase.
    """

    def __init__(
        self,
        phrases: Sequence[Phrase],
        turns: Sequence[Turn],
        names: dict[int, Name],
        agreement: Agreement,
        thresholds: Thresholds,
    ) -> None:
        self._phrases, self._turns, self._names = phrases, turns, names
        self._agreement, self._thresholds = agreement, thresholds
        self._at = {
            (phrase.sentence, phrase.head): number
            for number, phrase in enumerate(phrases)
            if phrase.kind not in (Kind.GROUP, Kind.SPEAKER)
        }
        self._groups = {(p.sentence, p.head): n for n, p in enumerate(phrases) if p.members}
        self._is_noun = [*(phrase.kind in NOUNS for phrase in phrases), False]  # False for -1.
        self._of_name: dict[Name, Chain] = {}
        self._of_participant: dict[Kind, Chain] = {}
        self._introduced: dict[int, Chain] = {}  # By turn.
        self._inherited: list[Votes] = []  # What a phrase passes on to those that link to it.
        self.votes: list[Votes] = []
        self.tags: dict[int, int] = {}

    def add_next(self, antecedents: list[int], probabilities: list[float]) -> None:
        """Takes the next phrase, given its likeliest antecedents."""
        number = len(self.votes)
        phrase = self._phrases[number]
        own = Chain(phrase.label if phrase.kind in (Kind.NOUN, Kind.QUANTITY) else "")
        votes = self._count_votes(phrase, own, antecedents, probabilities)
        if (tag := self._tag_of(phrase)) is not None:
            self.tags[number], votes = tag, self.votes[tag]
        elif phrase.is_dummy:
            votes = {own: 1.0}
            own.is_fixed = True
        elif phrase.kind in _PARTICIPANTS and phrase.turn < 0:
            chain = self._of_participant.setdefault(phrase.kind, Chain(phrase.label, is_fixed=True))
            votes = {chain: 1.0}
        elif phrase.kind == Kind.NAME:
            votes = {(chain := self._decide_name(number, own, votes)): 1.0}
            if self._introduces_speaker(number):
                self._introduced[phrase.turn] = chain
        elif own.label or phrase.members:
            votes = {self._decide_noun(number, own, votes): 1.0}
        if phrase.kind == Kind.SPEAKER and phrase.turn in self._introduced:
            votes = _as_introduced(self._introduced[phrase.turn].resolve(), resolved(votes))
        self._agreement.record(number, phrase, votes)
        self.votes.append(votes)
        self._inherited.append(votes if len(votes) == 1 else _pruned(votes))

    def _count_votes(
        self, phrase: Phrase, own: Chain, antecedents: list[int], probabilities: list[float]
    ) -> Votes:
        """Returns the probability of each chain. That of no link goes to the new chain `own`."""
        votes: Votes = defaultdict(float)
        if phrase.kind in THIRD_PERSON:
            probabilities = self._expect_a_link(phrase, antecedents, probabilities)
            probabilities = self._favour_nouns(antecedents, probabilities)
        for antecedent, probability in zip(antecedents, probabilities, strict=True):
            if probability < _NEGLIGIBLE:
                continue
            for chain, share in self._inherited[antecedent].items() if antecedent >= 0 else ():
                votes[chain.resolve()] += probability * share
            if antecedent < 0:
                votes[own] += probability
        return self._agreement.reweigh(phrase, votes or {own: 1.0})

    def _expect_a_link(
        self, phrase: Phrase, antecedents: list[int], probabilities: list[float]
    ) -> list[float]:
        """Limits the probability of no link, in two cases where the linker overrates it.

        Its corpora have few examples of "she broke it", and most leave "Tom and Mary" unmarked.
        """
        best = next((self._phrases[n] for n in antecedents if n >= 0), None)
        is_group = phrase.kind == Kind.THEY and best and best.members
        pairs = list(zip(antecedents, probabilities, strict=True))
        linked = sum(p for antecedent, p in pairs if antecedent >= 0)
        if not (phrase.is_acted_on or is_group) or not _FAINT < linked < _LEAST_LINKED:
            return probabilities
        return [1 - _LEAST_LINKED if n < 0 else p * _LEAST_LINKED / linked for n, p in pairs]

    def _favour_nouns(self, antecedents: list[int], probabilities: list[float]) -> list[float]:
        """Moves part of a pronoun's links from other pronouns to the nouns that it prefers.

        A pronoun mostly links to the pronoun before it, and so would inherit its mistakes.
        """
        pairs = list(zip(antecedents, probabilities, strict=True))
        linked = sum(p for antecedent, p in pairs if antecedent >= 0)
        to_nouns = sum(p for antecedent, p in pairs if self._is_noun[antecedent])
        # The less the linker has to say about the nouns, the less it is asked.
        gain = _NOUN_SHARE / (to_nouns + _LITTLE)
        kept = 1 - gain * to_nouns
        return [
            p if antecedent < 0 else p * (kept + gain * linked * self._is_noun[antecedent])
            for antecedent, p in pairs
        ]

    def _tag_of(self, phrase: Phrase) -> int | None:
        """Returns the phrase that a speaker is, where the text says "said X"."""
        tag = self._turns[phrase.turn].tag if phrase.kind == Kind.SPEAKER else None
        return self._groups.get(tag, self._at.get(tag)) if tag else None

    def _introduces_speaker(self, number: int) -> bool:
        """Whether a name is that of "I am Ann" or "my name is Ann", in a quotation."""
        phrase = self._phrases[number]
        subject = self._at.get((phrase.sentence, phrase.partner), number)
        if phrase.turn < 0 or phrase.determiner or not self._names[number].is_person:
            return False
        # "My" is the phrase just before "name".
        subject -= self._phrases[subject].label == "name"
        return self._phrases[subject].kind == Kind.I

    def _decide_noun(self, number: int, own: Chain, votes: Votes) -> Chain:
        phrase = self._phrases[number]
        if phrase.members:
            own.members = tuple(self._at[phrase.sentence, member] for member in phrase.members)
            own.is_fixed = True
            return own
        best = max(votes, key=votes.__getitem__)
        # Joining a chain of the same noun, or of pronouns alone, leaves the noun its own name.
        needed = 0.5 if best.label in (own.label, "") else self._thresholds.noun
        if best is own or votes[best] < needed or best.is_fixed:
            return _with_similar(own, votes)
        best.label = best.label or own.label
        return best

    def _decide_name(self, number: int, own: Chain, votes: Votes) -> Chain:
        name, needed = self._names[number], self._thresholds.noun
        options = [self._chain_of(option) for option in name.options]
        if likely := [option for option in options if votes.get(option, 0) >= needed]:
            return likely[0]
        is_new = name.fullest not in self._of_name
        chain, best = self._chain_of(name.fullest), max(votes, key=votes.__getitem__)
        if best in (own, chain) or votes[best] < needed or best.is_fixed:
            return _with_similar(chain, {c: v for c, v in votes.items() if not c.name and is_new})
        if not best.name:
            # "A tall man came in. It was Holmes." The man has been Holmes all along.
            if is_new or self._phrases[number].partner >= 0:
                best.merged = chain
                chain.femininity += best.femininity
        elif chain.name and is_short_for(chain.name, best.name):
            chain.merged = best
        return chain.resolve()

    def _chain_of(self, name: Name) -> Chain:
        if name not in self._of_name:
            self._of_name[name] = Chain(name.label, name)
        return self._of_name[name].resolve()


def _pruned(votes: Votes) -> Votes:
    """Drops the smallest votes, which would otherwise pile up along a run of pronouns."""
    kept = {chain: vote for chain, vote in votes.items() if vote > _NEGLIGIBLE}
    total = sum(kept.values())
    return {chain: vote / total for chain, vote in kept.items()}


def _as_introduced(named: Chain, votes: Votes) -> Votes:
    """Gives a speaker the name that they say is theirs, unless they are known by another."""
    best = max(votes, key=votes.__getitem__)
    if votes[best] > 0.5 and best is not named:
        if best.name or best.is_fixed:
            return votes
        best.merged = named
    return {named: 1.0}


def _with_similar(chain: Chain, votes: Votes) -> Chain:
    """Records the chains that a noun's own may be the same as."""
    for other, vote in votes.items():
        if other is not chain and vote > _WORTH_RECORDING:
            chain.similar[other] = other.similar[chain] = vote
    return chain
