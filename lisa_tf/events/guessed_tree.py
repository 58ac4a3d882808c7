"""Stands in for tags and a tree, where a model or a corpus gives frames alone."""

from lisa_tf.corpus.tags import Span, is_core
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import markers

_DETERMINERS = ("no", "neither", "the", "a", "an", "any")


def guess_missing(syntax: Syntax) -> None:
    """Fills in the tags and arcs that decide a negation or a status, as far as frames show them."""
    if not syntax.sentence.pos:
        for word in syntax.frames:
            syntax.tags[word], syntax.kinds[word] = _tag_of(syntax, word), "verb"
    if syntax.has_tree:
        return
    # Inner frames come last, so that they keep the words that they share with outer ones.
    widths = {word: sum(s.end - s.start for s in spans) for word, spans in syntax.roles.items()}
    for predicate in sorted(widths, key=lambda word: -widths[word]):
        for span in syntax.roles[predicate]:
            _attach_argument(syntax, predicate, span)
    for word in syntax.frames:
        _attach_helpers(syntax, word)


def _tag_of(syntax: Syntax, verb: int) -> str:
    text = syntax.words[verb]
    if text.endswith("ing"):
        return "VBG"
    if text == syntax.lemma(verb):
        return "VB"
    return "VBZ" if text.endswith("s") and text != "was" else "VBD"


def _attach_argument(syntax: Syntax, predicate: int, span: Span) -> None:
    inner = [word for word in range(span.start, span.end) if syntax.roles.get(word)]
    first, is_argument = syntax.words[span.start], is_core(span.role.removeprefix("C-"))
    if span.role in ("ARGM-MOD", "ARGM-NEG"):
        if first not in markers.MODAL_VERBS:
            _attach(syntax, span.start, predicate, "aux" if span.role == "ARGM-MOD" else "advmod")
    elif inner and (span.start > predicate or not is_argument):
        _attach(syntax, inner[0], predicate, "ccomp" if is_argument else "advcl")
        if span.start < inner[0] and (first in markers.SUBORDINATORS or first in markers.TIMES):
            _attach(syntax, span.start, inner[0], "mark")
    elif is_argument:
        relation = "nsubj" if span.start < predicate else "obj"
        noun = span.start + (first in _DETERMINERS and span.end > span.start + 1)
        # A verb after "to" shares its subject with the verb above, which keeps it in the tree.
        if syntax.heads[noun] == ROOT or syntax.word_at(predicate - 1) != "to":
            _attach(syntax, noun, predicate, relation)
            _attach(syntax, span.start, noun, "det")
    elif span.end == span.start + 1:
        _attach(syntax, span.start, predicate, "advmod")
    elif syntax.words[span.start + 1] == "no" and span.end > span.start + 2:  # "at no time"
        _attach(syntax, span.start + 2, predicate, "obl")
        _attach(syntax, span.start, span.start + 2, "case")
        _attach(syntax, span.start + 1, span.start + 2, "det")


def _attach_helpers(syntax: Syntax, verb: int) -> None:
    """Attaches the "do" or "to" before a verb, and the verb to a "have" or "going" before that."""
    if syntax.word_at(verb - 2) == "do" and syntax.word_at(verb - 1) in markers.NOT:
        _attach(syntax, verb - 2, verb, "aux")
    if syntax.word_at(verb - 1) != "to":
        return
    _attach(syntax, verb - 1, verb, "mark")
    if verb > 1 and syntax.words[verb - 2] in markers.MODAL_VERBS:
        syntax.kinds[verb - 2] = "verb"
        if syntax.heads[verb] not in (ROOT, verb - 2):
            _attach(syntax, verb - 2, syntax.heads[verb], syntax.relations[verb])
        _attach(syntax, verb, verb - 2, "xcomp")
        for child in syntax.children(verb, "nsubj", "advmod", "aux"):
            if child < verb - 2:
                _attach(syntax, child, verb - 2, syntax.relations[child])
        if syntax.word_at(verb - 3) in markers.NEGATIONS:
            _attach(syntax, verb - 3, verb - 2, "advmod")


def _attach(syntax: Syntax, word: int, head: int, relation: str) -> None:
    if word not in syntax.way_up(head):
        syntax.attach(word, head, relation)
