"""Decides whether a noun names an event ("the city's destruction") or a thing ("Acme shares")."""

from lisa_tf.documents.english import event_share, singular_of
from lisa_tf.events.phrases import is_hyphen
from lisa_tf.events.status.complements import over_noun
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import nouns
from lisa_tf.events.words.operators import ALLOWS, FORBIDS

_MOSTLY, _SOMETIMES = 0.6, 0.1
"""A noun that names an event this often is taken for one: always, or given evidence."""


def names_an_event(syntax: Syntax, noun: int) -> bool:
    """Goes by the word, and where that has both senses, by how the sentence uses it."""
    if syntax.relations[noun] in ("compound", "flat") or is_hyphen(syntax, noun + 1):
        return False  # "sales team"
    if syntax.tags[noun].startswith(("NNP", "PROPN")) and not _has_an_object(syntax, noun):
        return False
    name = singular_of(syntax.words[noun])
    if name in nouns.THINGS:
        return False
    if name in nouns.EVENTS:
        return True
    share = event_share(name)
    if share is None:
        return name.removesuffix("s").endswith(nouns.SUFFIXES)
    if share >= _MOSTLY and name not in nouns.EITHER:
        return True
    return (share >= _SOMETIMES or name in nouns.EITHER) and _is_used_as_one(syntax, noun)


def is_subject_of_a_rule(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is like that of "smoking is not allowed"."""
    head = syntax.heads[noun]
    if head == ROOT or not syntax.words[noun].endswith("ing"):
        return False
    return over_noun(syntax, head, noun, syntax.relations[noun]) in (ALLOWS, FORBIDS)


def _has_an_object(syntax: Syntax, noun: int) -> bool:
    spans = syntax.roles[noun]
    return any(span.role == "ARG1" and syntax.words[span.start] == "of" for span in spans)


def _is_used_as_one(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is placed in time, or is like "the building of the dam"."""
    roles = {span.role for span in syntax.roles[noun]}
    if syntax.introducer(noun) in ("during", "after", "before", "since", "until", "following"):
        return True
    head = syntax.heads[noun]
    if head != ROOT and syntax.relations[noun] == "nsubj" and syntax.lemma(head) in nouns.UNFOLDING:
        return True
    is_singular = syntax.tags[noun] != "NNS"
    if is_singular and _has_an_object(syntax, noun):
        return "ARG0" in roles or syntax.words[noun].endswith(nouns.SUFFIXES)
    return False
