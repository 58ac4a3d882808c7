"""The records of who and what a labelled document speaks of."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Mention:
    """A noun phrase or a pronoun: words `start` up to `end` of one of the document's sentences.

    Attributes:
        sentence: That sentence's number, from 0.
        head: The position of its head word.
        entity: Its index in the document's `entities`; `None` if it refers to nothing, or if its
            referent is unsure.
        type: Such as "person". `None` for an "it" that refers to nothing.
    """

    sentence: int
    head: int
    start: int
    end: int
    entity: int | None
    type: str | None


@dataclass(frozen=True, slots=True)
class Entity:
    """One person or thing, however often it is mentioned.

    Attributes:
        name: Its fullest proper name, or else its head noun in the singular. For "they" that means
            "Tom and Mary", it is "Tom; Mary".
        type: `None` only if the linker was trained without types.
        mentions: Indices in the document's `mentions`, in order.
    """

    name: str
    type: str | None
    mentions: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Speech:
    """A quotation, `text[start:end]` of its document, and the index of its speaker's entity."""

    start: int
    end: int
    speaker: int | None
