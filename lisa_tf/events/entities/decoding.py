"""Decides the chain of each phrase, given the linker's probabilities.

A phrase joins a chain only above a threshold, since a wrong name is worse than none.
"""

from collections.abc import Sequence

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.entities.agreement import Agreement
from lisa_tf.events.entities.chain import Chain, Votes, resolved
from lisa_tf.events.entities.dialogue import follow_dialogue
from lisa_tf.events.entities.names import merge_names
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.turns import Turn
from lisa_tf.events.entities.voting import Voting
from lisa_tf.events.entities.words import Kind
from lisa_tf.features.linker_inputs import Links, Thresholds


def find_chains(
    sentences: Sequence[Sentence],
    phrases: Sequence[Phrase],
    turns: Sequence[Turn],
    links: Links,
    thresholds: Thresholds,
) -> list[Chain | None]:
    """Returns the chain of each phrase, or `None` where that is unsure."""
    names = merge_names(sentences, phrases, links)
    voting = Voting(phrases, turns, names, Agreement(links), thresholds)
    for antecedents, probabilities in zip(links.antecedents, links.probabilities, strict=True):
        voting.add_next(antecedents.tolist(), probabilities.tolist())
    votes = [resolved(own) if any(c.merged for c in own) else own for own in voting.votes]
    follow_dialogue(turns, phrases, voting.tags, votes)
    # The linker is often wrong about "we" and "this", so they need as much certainty as a noun.
    needed = {
        Kind.SPEAKER: thresholds.speaker,
        Kind.WE: thresholds.noun,
        Kind.THIS: thresholds.noun,
    }
    chains = [
        _choose(own, needed.get(phrase.kind, thresholds.pronoun))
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
        alike = {other for other in votes if other is chain or other.label == chain.label != ""}
        return sum(v * (1 if c in alike else chain.similar.get(c, 0)) for c, v in votes.items())

    named = [chain for chain in votes if chain.label or chain.members]
    likeliest = sorted(named, key=votes.__getitem__, reverse=True)[:3]
    best = max(likeliest, key=support, default=None)
    return best if best and support(best) >= threshold else None
