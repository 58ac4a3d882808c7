"""The records that pass from a word to those below it, and from a list's lead-in to its items."""

from typing import NamedTuple

from lisa_tf.events.phrases import Phrase
from lisa_tf.events.status.clauses import Clause
from lisa_tf.events.status.stance import Stance


class LeadIn(NamedTuple):
    """What the start of a list, such as "The tenant shall not:", hands to each of its items.

    Attributes:
        takes_sentences: It covers items with a subject of their own too, as "... if:" does.
    """

    stance: Stance
    subject: Phrase | None = None
    modals: tuple[str, ...] = ()
    takes_sentences: bool = False


class Reading(NamedTuple):
    """A word's clause, and its stance after each of the three steps.

    Attributes:
        handed: What the word above hands down. For a noun, the stance of the clause that it is in.
        context: That, in the clause's mood and with its adverbs and conditions.
        stance: That, with the clause's modal and negation.
        is_main: It is a main clause, of the sentence or of a quotation.
        lead_in: That of its list, if it heads an item.
    """

    clause: Clause
    handed: Stance
    context: Stance
    stance: Stance
    modals: tuple[str, ...] = ()
    is_main: bool = False
    is_noun: bool = False
    lead_in: LeadIn | None = None
