"""Finds a word, or the conjunction before a clause, in the lists of `events.words`."""

from collections.abc import Mapping

from lisa_tf.events.status.clauses import Clause, is_inverted
from lisa_tf.events.status.stance import Operator
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import governors, markers
from lisa_tf.events.words import operators as op

_LONGEST_SUBORDINATOR = 4


def look_up(
    table: Mapping[str, Operator], syntax: Syntax, word: int, preposition: str = ""
) -> Operator | None:
    """Returns a word's entry, trying "give up" before "give", and a noun before its verb."""
    lemma, text = syntax.lemma(word), syntax.words[word]
    particles = syntax.child_words(word, "compound:prt")
    phrases = [f"{lemma} {following}" for following in (*particles, syntax.word_at(word + 1))]
    if word > 0:
        phrases.append(f"{syntax.lemma(word - 1)} {text}")  # "make sure", "come close"
    names = [*phrases, text, lemma]
    if word in syntax.frames and (roleset := syntax.frames[word].roleset):
        names.append(roleset.rpartition(".")[0].replace("_", " "))
    for name in names:
        operator = table.get(f"{name} {preposition}" if preposition else name)
        # "Make out" is no kind of making, although "cry out" is still a way of speaking.
        if operator and (" " in name or not particles or operator.reports):
            return operator
    return None


def subordinator(syntax: Syntax, word: int) -> str:
    """Returns the conjunction or preposition before a clause, however the parser attached it."""
    marks = syntax.marks(word)
    if not marks:
        adverbs = syntax.child_words(word, "advmod")
        return next((adverb for adverb in adverbs if adverb in ("when", "whenever", "once")), "")
    last = max([marks[-1], *syntax.children(marks[-1], "fixed")])
    for end in (last + 1, marks[0] + 1):
        for start in range(max(end - _LONGEST_SUBORDINATOR, 0), end):
            name = " ".join(syntax.words[start:end])
            if name in markers.SUBORDINATORS or name in markers.TIMES:
                return name
    return syntax.introducer(word)


def is_something_said(syntax: Syntax, noun: int) -> bool:
    """To refuse a request or deny a claim is no denial that it was made."""
    return syntax.words[noun].removesuffix("s") in governors.THINGS_SAID


def is_ahead(syntax: Syntax, time: int) -> bool:
    """Whether a word is "tomorrow", or the noun of "next week" but not of "the next week"."""
    is_next = "next" in syntax.child_words(time, "amod") and not syntax.children(time, "det")
    is_bare = syntax.introducer(time) in ("", "'s", "\u2019s")
    return (is_next and is_bare) or syntax.words[time] == "tomorrow"


def is_condition(syntax: Syntax, clause: Clause) -> bool:
    """Whether an adverbial clause is like "if we had known" or "had we known"."""
    is_conjunction = markers.SUBORDINATORS.get(syntax.words[clause.word]) is op.SUPPOSES
    if is_conjunction and syntax.children(clause.word, "ccomp"):
        return True  # The parser took "assuming" or "provided" for a verb.
    if (name := subordinator(syntax, clause.word)) not in ("", "to"):
        return markers.SUBORDINATORS.get(name) is op.SUPPOSES
    if "where" in syntax.child_words(clause.word, "advmod"):
        # As laws have it: "Where the buyer cancels, the seller keeps the deposit."
        return clause.word < syntax.heads[clause.word] and not clause.is_past
    first = syntax.words[clause.auxiliaries[0] if clause.auxiliaries else clause.word]
    return first in ("had", "should", "were") and is_inverted(syntax, clause)
