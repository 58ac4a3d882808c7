"""A text with its coreference annotation. Positions are character offsets; ends are exclusive."""

from dataclasses import dataclass
from typing import Literal

ENTITY_TYPES = (
    *("person", "organization", "place", "object", "abstract"),
    *("event", "time", "substance", "animal", "plant"),
)

Unmarked = Literal["nothing", "other", "unknown"]


@dataclass(frozen=True, slots=True)
class GoldMention:
    """A phrase that refers to an entity.

    Attributes:
        entity: The name of its chain, which is unique within the text.
        type: One of `ENTITY_TYPES`, if the corpus gives it.
        describes: In a corpus that keeps appositives and predicatives in chains of their own,
            the chain that this one describes: that of "he", for "a doctor" in "he is a doctor".
    """

    start: int
    end: int
    entity: str
    type: str | None = None
    describes: str | None = None

    @property
    def referent(self) -> str:
        """The chain whose name it should get."""
        return self.describes or self.entity


@dataclass(frozen=True, slots=True)
class GoldQuotation:
    """Quoted speech, with its quotation marks, and the chain of its speaker."""

    start: int
    end: int
    speaker: str


@dataclass(frozen=True, slots=True)
class CoreferenceText:
    """One annotated document.

    Attributes:
        unmarked: What it means that a noun or pronoun is in no mention. "nothing": it corefers
            with nothing, as the "it" of "it rains". "other": it belongs to none of the marked
            chains, in a corpus that marks only some types. "unknown": it may belong to any.
    """

    id: str
    text: str
    mentions: tuple[GoldMention, ...]
    quotations: tuple[GoldQuotation, ...] = ()
    unmarked: Unmarked = "nothing"
