"""The record of a chain of phrases, while it is being built."""

from collections import defaultdict
from dataclasses import dataclass, field

from lisa_tf.events.entities.names import Name
from lisa_tf.events.entities.words import Kind


@dataclass(eq=False, slots=True)
class Chain:
    """Phrases that refer to one thing.

    Attributes:
        label: Its name, or "" while it has only pronouns.
        name: Its proper name, if it has one.
        is_fixed: It is "I", "we", "you", a dummy "it" or a group, which no noun or name may join.
        members: For a group such as "Tom and Mary", the numbers of those phrases.
        femininity: How many more of its phrases are feminine than masculine.
        guessed_femininity: 1 or -1 if the linker is sure of its gender from a noun alone.
        pronouns: Those of the third person that its nouns allow; none until it has a noun.
        similar: Chains that it was not sure enough to join, each with its probability.
        merged: The chain that it has become part of.
    """

    label: str = ""
    name: Name | None = None
    is_fixed: bool = False
    members: tuple[int, ...] = ()
    femininity: int = 0
    guessed_femininity: int = 0
    pronouns: frozenset[Kind] = frozenset()
    similar: dict["Chain", float] = field(default_factory=dict)
    merged: "Chain | None" = None

    def resolve(self) -> "Chain":
        """Returns the chain that it is now part of."""
        chain = self
        while chain.merged:
            chain = chain.merged
        return chain


Votes = dict[Chain, float]
"""The probability that a phrase is in each of some chains."""


def resolved(votes: Votes) -> Votes:
    """Adds up the votes of chains that have since merged."""
    totals: Votes = defaultdict(float)
    for chain, vote in votes.items():
        totals[chain.resolve()] += vote
    return dict(totals)
