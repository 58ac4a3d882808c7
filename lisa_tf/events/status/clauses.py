"""The grammar of one clause, including what it shares with the clause that it is joined to."""

from typing import Literal, NamedTuple

from lisa_tf.events.status.negation import (
    has_negative_adverb,
    has_negative_complement,
    is_emphatic,
    is_negative,
    is_only_delayed,
)
from lisa_tf.events.tree_queries import AUXILIARIES, SUBJECTS, Syntax
from lisa_tf.events.words import markers

Form = Literal["finite", "infinitive", "bare", "gerund", "participle", "verbless"]

_FORMS: dict[str, Form] = {"VB": "bare", "VBG": "gerund", "VBN": "participle"}
_TO = ("to", "ta", "na")


class Clause(NamedTuple):
    """A clause. In "nobody will eat or drink", "drink" has the subject and auxiliary of "eat".

    Attributes:
        word: Its head.
        form: That of its first verb, or "infinitive" after "to".
        has_not: It has a negative adverb, of its own or shared.
        is_negated: It has that, or a negative argument. Several negations count as one, as in
            "neither came nor called".
        is_shared: It is a second verb under the auxiliaries, or the "to", of an earlier one.
    """

    word: int
    form: Form
    subject: int | None
    auxiliaries: tuple[int, ...]
    has_not: bool
    is_negated: bool
    is_past: bool
    is_shared: bool


def read_clause(syntax: Syntax, word: int, previous: Clause | None) -> Clause:
    """Returns the clause that a word heads. `previous` is the conjunct before it."""
    subjects = syntax.children(word, *SUBJECTS)
    # Of the two in "there is no doubt", the real subject comes last.
    subject = subjects[-1] if subjects else None
    auxiliaries = tuple(syntax.children(word, *AUXILIARIES))
    form = _form_of(syntax, word, auxiliaries, subject)
    has_not = has_negative_adverb(syntax, word)
    is_past = _is_past(syntax, word, auxiliaries)
    if has_not and is_past and "never" not in syntax.words and is_only_delayed(syntax, word):
        has_not = False
    has_not = has_not and not is_emphatic(syntax, word)
    is_shared = False
    if previous and subject is None:
        subject = previous.subject
        conjunctions = _conjunctions(syntax, word)
        is_shared = _continues(syntax, word, form, previous)
        if is_shared:
            auxiliaries = tuple(sorted({*previous.auxiliaries, *auxiliaries}))
            form, is_past = previous.form, previous.is_past
        # A negation covers "did not eat and drink" and "never ate or drank", but stops at "but".
        if "or" in conjunctions or (is_shared and _negation_goes_on(syntax, word, conjunctions)):
            has_not = has_not or previous.has_not
    is_negated = has_not or has_negative_complement(syntax, word)
    if subject is not None and not syntax.is_clause(subject):
        is_negated = is_negated or is_negative(syntax, subject)
    return Clause(word, form, subject, auxiliaries, has_not, is_negated, is_past, is_shared)


def is_inverted(syntax: Syntax, clause: Clause) -> bool:
    """Whether an auxiliary comes before the subject, as in "has she left" and "had we known"."""
    subject = syntax.child(clause.word, *SUBJECTS)
    if subject is None:
        return False
    if own := syntax.children(clause.word, *AUXILIARIES):
        return own[0] < min(subject, clause.word)  # Not "attached is the report".
    return syntax.lemma(clause.word) in ("be", "have", "do") and clause.word < subject


def question_word(syntax: Syntax, word: int) -> str | None:
    """Returns the "who", "why" or "how" that a clause starts with."""
    start = syntax.subtree(word, without=("cc", "discourse", "advcl", "vocative")).start
    if syntax.relations[start] == "case":
        start += 1  # "to whom"
    return syntax.words[start] if syntax.word_at(start) in markers.QUESTION_WORDS else None


def _form_of(syntax: Syntax, word: int, auxiliaries: tuple[int, ...], subject: int | None) -> Form:
    first = auxiliaries[0] if auxiliaries else word
    tag = syntax.tags[first]
    if syntax.words[first] in _TO:
        return "infinitive"
    if tag != "VBG" and any(mark in _TO for mark in syntax.child_words(word, "mark")):
        return "infinitive"
    if syntax.kinds[first] != "verb":
        return "verbless"
    if tag == "VB" and subject is not None and syntax.relations[word] != "xcomp":
        return "finite"
    return _FORMS.get(tag, "finite")


def _is_past(syntax: Syntax, word: int, auxiliaries: tuple[int, ...]) -> bool:
    """Whether a clause is in the past tense or the perfect."""
    if not auxiliaries:
        return syntax.tags[word] == "VBD" and syntax.word_at(word + 1) != "ta"  # "gotta"
    first = auxiliaries[0]
    is_perfect = syntax.lemma(first) == "have" and syntax.words[word] != "got"
    return syntax.tags[first] == "VBD" or is_perfect


def _conjunctions(syntax: Syntax, word: int) -> list[str]:
    """Returns the conjunction that joins a conjunct. In "A, B or C", that of B is "or" too."""
    for conjunct in syntax.children(syntax.heads[word], "conj"):
        if conjunct >= word and (found := syntax.child_words(conjunct, "cc")):
            return found
    # The items of a list need none: "shall not: (a) sell; (b) copy".
    return ["and"] if syntax.word_at(word - 1) == ")" or ":" in syntax.words[:word] else []


def _continues(syntax: Syntax, word: int, form: Form, previous: Clause) -> bool:
    if form != "finite":
        return not any(syntax.words[aux] == "do" for aux in syntax.children(word, "aux"))
    # The tagger often takes a base form for the present tense, or a participle for the past.
    pair = syntax.tags[previous.word], syntax.tags[word]
    is_mistagged = pair == ("VB", "VBP") or (pair == ("VBN", "VBD") and "or" in syntax.words)
    return is_mistagged and not syntax.children(word, *AUXILIARIES)


def _negation_goes_on(syntax: Syntax, word: int, conjunctions: list[str]) -> bool:
    """False for "not sell but lease", "don't run, walk" and "don't stir, and then bake"."""
    if "but" in conjunctions or not conjunctions:
        return False
    adverbs = syntax.child_words(word, "advmod")
    if not {"instead", "rather", "always", "then", "just", "only"}.isdisjoint(adverbs):
        return False
    is_pair = len(syntax.children(syntax.heads[word], "conj")) == 1
    return not (is_pair and any(syntax.word_at(c - 1) == "," for c in syntax.children(word, "cc")))
