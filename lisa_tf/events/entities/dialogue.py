"""Corrects the votes for speakers by the turn of the dialogue, looking ahead as well as back.

Nobody answers or addresses themselves, and two people who converse take turns.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lisa_tf.events.entities.chain import Votes
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.turns import Turn
from lisa_tf.events.entities.words import Kind

_EXCLUSION = 0.95  # How much of its vote a chain loses by being the one spoken to.
_ALTERNATION = 3.0  # The vote that a chain gains by speaking two turns before or after.
_SWEEPS = 2


def follow_dialogue(
    turns: Sequence[Turn], phrases: Sequence[Phrase], tags: Mapping[int, int], votes: list[Votes]
) -> None:
    """Replaces the `votes` of each speaker that no noun or name gives away.

    Args:
        tags: For a speaker's phrase, that of the X in "said X".
    """
    speakers = {p.turn: number for number, p in enumerate(phrases) if p.kind == Kind.SPEAKER}
    addressed = defaultdict(list)
    for number, phrase in enumerate(phrases):
        if phrase.relation == "vocative" and phrase.kind != Kind.YOU:
            addressed[phrase.turn].append(votes[number])
    own = [votes[speakers[turn]] for turn in range(len(turns))]
    current = own.copy()
    is_reply = [*(turn.is_reply for turn in turns), False, False]
    unsure = [turn for turn in range(len(turns)) if list(own[turn].values()) != [1.0]]
    for turn in [*unsure, *reversed(unsure)] * _SWEEPS:
        listeners, alternates = addressed[turn].copy(), []
        if is_reply[turn]:
            listeners.append(current[turn - 1])
            alternates += addressed[turn - 1]
            if is_reply[turn - 1]:
                alternates.append(current[turn - 2])
        if is_reply[turn + 1]:
            listeners.append(current[turn + 1])
            if is_reply[turn + 2]:
                alternates.append(current[turn + 2])
        # "She said" already narrows the choice, so the dialogue may only choose within it.
        may_add = speakers[turn] not in tags
        current[turn] = _reweigh(own[turn], listeners, alternates, may_add)
    for turn in unsure:
        votes[speakers[turn]] = current[turn]


def _reweigh(
    own: Votes, listeners: Sequence[Votes], alternates: Sequence[Votes], may_add: bool
) -> Votes:
    votes = defaultdict(float, own)
    for alternate in alternates:
        for chain, vote in alternate.items():
            if chain.label and vote > 0.1 and (may_add or chain in own):
                votes[chain] += _ALTERNATION * vote * (1 if may_add else own[chain])
    for listener in listeners:
        for chain in votes.keys() & listener.keys():
            votes[chain] *= 1 - _EXCLUSION * listener[chain]
    # Some doubt stays, so that ruling out one speaker does not make any other a certainty.
    total = sum(votes.values()) + max(1 - sum(own.values()), 0) + 0.02
    return {chain: vote / total for chain, vote in votes.items()}
