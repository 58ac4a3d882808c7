"""Finds the operator over an -ing form: from its governor, or else from the construction.

An -ing form that completes another word is left open unless a list says otherwise, since "mulled
selling" and "the cost of selling" do not say that anything was sold.
"""

from lisa_tf.events.status.lookup import look_up, subordinator
from lisa_tf.events.status.stance import Operator
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import gerunds, governors, markers
from lisa_tf.events.words import operators as op

_SUBJECTS = ("csubj", "csubj:pass", "csubj:outer", "nsubj", "nsubj:pass")


def over_gerund(syntax: Syntax, governor: int, verb: int, relation: str) -> Operator | None:
    """Returns the operator; or `None` if the clause is adverbial, as in "left, smiling"."""
    if preposition := syntax.introducer(verb):
        listed = look_up_gerund(syntax, governor, preposition)
        return listed or _of_preposition(syntax, governor, verb, preposition)
    if relation in _SUBJECTS:
        return _of_subject(syntax, governor, verb)
    # The parser often takes the complement of "ruled out raising taxes" for an adverbial.
    start = syntax.subtree(verb).start
    between = range(governor + 1, start)
    is_next = all(syntax.relations[word] in ("compound:prt", "advmod") for word in between)
    is_set_off = start < governor or syntax.word_at(start - 1) == ","
    if relation == "advcl" and (is_set_off or not is_next):
        return None
    if _lists_what_is_forbidden(syntax, governor):
        return op.FORBIDS
    if operator := look_up_gerund(syntax, governor):
        return operator
    is_complement = relation != "advcl" or syntax.is_argument(verb, governor)
    # After an object it describes that object: "sent it flying".
    return op.CONSIDERS if is_complement and is_next and syntax.kinds[governor] == "verb" else None


def look_up_gerund(syntax: Syntax, governor: int, preposition: str = "") -> Operator | None:
    """Returns the entry of a word that governs an -ing form."""
    own = look_up(gerunds.OF_A_GERUND, syntax, governor, preposition)
    return own or look_up(gerunds.OF_A_GERUND_OR_NOUN, syntax, governor, preposition)


def _of_preposition(syntax: Syntax, governor: int, verb: int, preposition: str) -> Operator | None:
    if preposition in gerunds.TRUTHFUL_PREPOSITIONS:
        return None
    if subordinator(syntax, verb) in markers.SUBORDINATORS:
        return None
    if verb < governor or syntax.children(verb, *_SUBJECTS):
        return None  # "On hearing this, she left", "ended with Acme winning"
    if preposition == "for":
        # "A tool for cutting" names a use, and "jailed for stealing" a reason.
        return None if syntax.kinds[governor] == "verb" else op.CONSIDERS
    if preposition in ("about", "of", "at", "over", "with") and syntax.kinds[governor] != "noun":
        # "Boasted of winning" is like "boasted that he won", and "angry at" like "angry that".
        operator = look_up(governors.OF_A_CLAUSE, syntax, governor)
        if operator and (operator.reports or operator.presupposes):
            return operator if operator.reports else op.ACCOMPANIES
    return op.WANTS_NOT if preposition == "against" else op.CONSIDERS


def _of_subject(syntax: Syntax, governor: int, verb: int) -> Operator | None:
    # "Smoking is banned" is governed, but "smoking prevents sleep" is not.
    is_governed = syntax.kinds[governor] != "verb" or syntax.is_passive(governor)
    if is_governed and (operator := look_up(gerunds.OF_A_GERUND_OR_NOUN, syntax, governor)):
        return operator
    # "Selling it is an option", unlike "it is nice seeing you".
    return op.GENERALIZES if verb < governor else None


def _lists_what_is_forbidden(syntax: Syntax, verb: int) -> bool:
    """Whether a verb is that of "prohibited uses include"."""
    subject = syntax.child(verb, "nsubj")
    if subject is None or syntax.lemma(verb) != "include":
        return False
    _, start, end = syntax.subtree(subject)
    return not markers.FORBIDDING.isdisjoint(syntax.words[start:end])
