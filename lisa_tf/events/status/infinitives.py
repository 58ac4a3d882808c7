"""Finds the operator over a verb with "to": from the construction, or else from its governor."""

from lisa_tf.events.status.clauses import question_word
from lisa_tf.events.status.lookup import look_up, subordinator
from lisa_tf.events.status.stance import Operator
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import governors, markers
from lisa_tf.events.words import operators as op


def over_infinitive(syntax: Syntax, governor: int, verb: int, relation: str) -> Operator | None:
    """Returns the operator; or `None` if the infinitive is adverbial, as a purpose is."""
    if subordinator(syntax, verb) in markers.SUBORDINATORS and syntax.words[governor] != "due":
        return None
    if operator := _of_construction(syntax, governor, verb):
        return operator
    if relation == "advcl" and _is_purpose(syntax, governor, verb):
        return None
    if operator := look_up(governors.OF_AN_INFINITIVE, syntax, governor):
        return operator
    if syntax.kinds[governor] != "verb":
        return op.CONSIDERS  # "a book to read"
    return None if relation == "advcl" else op.AIMS


def _of_construction(syntax: Syntax, governor: int, verb: int) -> Operator | None:
    """Returns the operator of the first construction that matches."""
    marks = syntax.child_words(verb, "mark", "cc")
    is_name = syntax.tags[governor].startswith("NNP") and not syntax.is_clause(governor)
    is_a_right = syntax.kinds[governor] == "noun" and syntax.words[governor] in ("right", "rights")
    is_a_challenge = syntax.lemma(governor) == "dare" and syntax.children(governor, "obj", "iobj")
    is_pending = syntax.word_at(governor + 1) == "yet" or syntax.lemma(governor) == "remain"
    constructions = (
        ("but" in marks, op.ACCOMPANIES),  # had no choice but to sell
        ("whether" in marks or question_word(syntax, verb), op.CONSIDERS),  # how to sell
        (is_pending, op.IMPLIES_NOT),  # has yet to sell; remains to be sold
        (_has_degree(syntax, governor, verb, "too"), op.REFUSES),  # too old to sell
        (_has_degree(syntax, governor, verb, "enough"), op.IS_ABLE),  # good enough to sell
        (_takes_time(syntax, governor), op.IMPLIES),  # took a year to sell
        (_is_errand(syntax, governor, verb), op.SETS_OUT),  # rang to complain
        (_is_ranked(syntax, governor), op.ACCOMPANIES),  # the first firm to sell
        (is_a_right, op.ALLOWS),  # the right to sell, unlike "was right to sell"
        (syntax.lemma(governor) == "use", op.USES),  # used an agent to sell
        (is_a_challenge, op.AIMS),  # dared him to sell, unlike "dared to sell"
        (_is_needed(syntax, governor), op.AIMS),  # a licence is necessary to sell
        (is_name and syntax.heads[governor] == ROOT, op.FORESEES),  # Acme to sell Beta
        (syntax.words[verb : verb + 2] == ["do", "with"], op.IMPLIES),  # has a lot to do with
    )
    return next((operator for matches, operator in constructions if matches), None)


def _has_degree(syntax: Syntax, governor: int, infinitive: int, adverb: str) -> bool:
    """Whether an infinitive is that of "too heavy to lift" or "left too late to vote"."""
    for word in (governor, *syntax.children(governor, "advmod", "amod", "xcomp", "obj")):
        for child in syntax.children(word, "advmod", "amod"):
            is_before = child < (infinitive if adverb == "enough" else word) <= infinitive
            if syntax.words[child] == adverb and is_before:
                return True
    return False


def _takes_time(syntax: Syntax, governor: int) -> bool:
    """Whether a word is part of "took the time to" or "took an hour to"."""
    verb = syntax.heads[governor] if syntax.relations[governor] == "obj" else governor
    objects = [syntax.lemma(noun).removesuffix("s") for noun in syntax.children(verb, "obj")]
    return syntax.lemma(verb) == "take" and not markers.EFFORTS.isdisjoint(objects)


def _is_errand(syntax: Syntax, governor: int, infinitive: int) -> bool:
    """Whether a purpose is met by the act itself, as in "came to see us" and "rang to complain"."""
    if syntax.kinds[governor] != "verb" or syntax.lemma(governor) not in governors.GOING_OR_CALLING:
        return False
    is_next = all(syntax.kinds[word] == "other" for word in range(governor + 1, infinitive))
    is_going = syntax.lemma(governor) in ("go", "come") and is_next
    return governor < infinitive and (is_going or syntax.lemma(infinitive) in governors.ERRANDS)


def _is_needed(syntax: Syntax, word: int) -> bool:
    """Tells "a key is necessary to get in" from "it is necessary to get in"."""
    if syntax.words[word] not in governors.NEEDED:
        return False
    subjects = syntax.child_words(word, "nsubj", "nsubj:pass")
    return subjects not in ([], ["it"]) or syntax.relations[word] in ("amod", "acl")


def _is_ranked(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is like that of "the first woman to win"."""
    ranks = syntax.child_words(noun, "amod")
    is_generic = syntax.lemma(noun) in ("way", "thing", "place", "time", "chance", "step")
    return not is_generic and not {"first", "second", "last", "only", "latest"}.isdisjoint(ranks)


def _is_purpose(syntax: Syntax, governor: int, infinitive: int) -> bool:
    """Tells "we need a key to get in" from "we need to get in", where the parser did not."""
    if syntax.kinds[governor] != "verb":
        return infinitive < governor
    if infinitive < governor or syntax.lemma(governor) in ("come", "get", "live", "make", "need"):
        return True
    return not syntax.is_argument(infinitive, governor)
