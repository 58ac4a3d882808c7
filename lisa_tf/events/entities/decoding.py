"""From the linker's probabilities for pairs of phrases to chains, each of which has one name.

Phrases are decided in order. A phrase's probability of linking to each earlier one is passed on
to that one's chain, so that "he" is sure of Holmes even if it is torn between three mentions of
him. A phrase joins a chain only above a threshold, since a wrong name is worse than none.
"""

from collections import defaultdict
from collections.abc import Sequence

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.entities.agreement import Agreement
from lisa_tf.events.entities.chain import Chain, Votes, resolved
from lisa_tf.events.entities.dialogue import follow_dialogue
from lisa_tf.events.entities.names import Name, is_short_for, merge_names
from lisa_tf.events.entities.phrases import Phrase
from lisa_tf.events.entities.turns import Turn
from lisa_tf.events.entities.words import Kind
from lisa_tf.features.linker_inputs import Links, Thresholds

_NEGLIGIBLE = 0.01
_WORTH_RECORDING = 0.1
_PARTICIPANTS = (Kind.I, Kind.WE, Kind.YOU)


def find_chains(
    sentences: Sequence[Sentence],
    phrases: Sequence[Phrase],
    turns: Sequence[Turn],
    links: Links,
    thresholds: Thresholds,
) -> list[Chain | None]:
    """Returns the chain of each phrase, or `None` where that is unsure."""
    names = merge_names(sentences, phrases, links)
    voting = _Voting(phrases, turns, names, Agreement(links), thresholds)
    for options in zip(links.antecedents.tolist(), links.probabilities.tolist(), strict=True):
        voting.add_next(*options)
    votes = list(map(resolved, voting.votes))
    follow_dialogue(turns, phrases, voting.tags, votes)
    chains = [
        _choose(own, thresholds.speaker if phrase.kind == Kind.SPEAKER else thresholds.pronoun)
        for phrase, own in zip(phrases, votes, strict=True)
    ]
    speakers = {}
    for number, phrase in enumerate(phrases):
        if phrase.kind == Kind.SPEAKER:
            speakers[phrase.turn] = chains[number]
            if number in voting.tags:  # The "he" of "he said" and the speaker have one answer.
                chains[voting.tags[number]] = chains[number]
    return [
        speakers[phrase.turn] if phrase.kind == Kind.I and phrase.turn >= 0 else chain
        for phrase, chain in zip(phrases, chains, strict=True)
    ]


def _choose(votes: Votes, threshold: float) -> Chain | None:
    """Returns the chain whose name is likeliest to be right, if that is likely enough."""
    if len(votes) == 1:
        return next((chain for chain, vote in votes.items() if vote >= threshold), None)

    def support(chain: Chain) -> float:
        # A vote for another "lamp", or for a "light" that may be this lamp, is for "lamp" too.
        return sum(
            vote if other is chain or other.label == chain.label != "" else vote * likeness
            for other, vote in votes.items()
            for likeness in [chain.similar.get(other, 0.0)]
        )

    named = [chain for chain in votes if chain.label or chain.members]
    likeliest = sorted(named, key=votes.__getitem__, reverse=True)[:3]
    best = max(likeliest, key=support, default=None)
    return best if best and support(best) >= threshold else None


class _Voting:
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
        self._inherited.append(votes if len(votes) == 1 else self._sharpen(votes))

    def _sharpen(self, votes: Votes) -> Votes:
        """Without this, doubt would pile up with each "he", until a long passage had no name."""
        sharp = {chain: vote**self._thresholds.sharpness for chain, vote in votes.items()}
        total = sum(sharp.values())
        return {chain: v / total for chain, v in sharp.items() if v > _NEGLIGIBLE * total}

    def _count_votes(
        self, phrase: Phrase, own: Chain, antecedents: list[int], probabilities: list[float]
    ) -> Votes:
        """Returns the probability of each chain. That of no link goes to the new chain `own`."""
        votes: Votes = defaultdict(float)
        for antecedent, probability in zip(antecedents, probabilities, strict=True):
            if probability < _NEGLIGIBLE:
                break
            for chain, share in self._inherited[antecedent].items() if antecedent >= 0 else ():
                votes[chain.resolve()] += probability * share
            if antecedent < 0:
                votes[own] += probability
        return self._agreement.reweigh(phrase, votes or {own: 1.0})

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
