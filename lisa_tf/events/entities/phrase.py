"""The record of a possible mention."""

from dataclasses import dataclass

from lisa_tf.events.entities.words import (
    Gender,
    Kind,
)


@dataclass(slots=True)
class Phrase:
    """A possible mention. Positions count words from 0 within its sentence.

    Attributes:
        label: What it would be called if it were linked to nothing: a name as it is written, or a
            noun in the singular. It is empty for a third-person pronoun.
        parts: A name's words in lower case, with no full stops. For any other phrase, its label
            or its head word.
        places: The position of each of a name's parts.
        titles: How many of those words are titles, such as "mr".
        core: How many of them come before an "of" or a "for": 1 in "Bank of England".
        governor: The word that it depends on, or -1.
        clause: The start and end of the words under its governor.
        partner: The head of an earlier phrase that the grammar equates it with: in "Ann, a
            doctor" and in "Ann is a doctor", that of "Ann" for "a doctor". Otherwise -1.
        members: The heads of a group's conjuncts.
        is_dummy: It is an "it" that refers to nothing: "it rains", "it is clear that".
        is_acted_on: It is a pronoun that is the object of a verb such as "break".
        turn: The number of the speaker's turn that it is quoted in, or -1 in narration.
    """

    kind: Kind
    sentence: int
    head: int
    start: int
    end: int
    label: str = ""
    parts: tuple[str, ...] = ("",)
    places: tuple[int, ...] = ()
    titles: int = 0
    core: int = 1
    gender: Gender = Gender.UNKNOWN
    is_plural: bool = False
    determiner: int = 0
    relation: str = ""
    governor: int = -1
    clause: tuple[int, int] = (0, 0)
    depth: int = 0
    partner: int = -1
    members: tuple[int, ...] = ()
    is_dummy: bool = False
    is_acted_on: bool = False
    turn: int = -1
