"""Finds a word, or the conjunction before a clause, in the lists of `events.words`."""

from collections.abc import Mapping

from lisa_tf.events.status.clauses import Clause, is_inverted
from lisa_tf.events.status.stance import Operator
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words import operators as op

_LONGEST_SUBORDINATOR = 4


def look_up(
    table: Mapping[str, Operator], syntax: Syntax, word: int, preposition: str = ""
) -> Operator | None:
    """Returns a word's entry, trying "give up" before "give", and a noun before its verb."""
    names = [syntax.words[word], syntax.lemma(word)]
    if word in syntax.frames and (roleset := syntax.frames[word].roleset):
        names.append(roleset.rpartition(".")[0].replace("_", " "))
    if word > 0:
        names.insert(0, f"{syntax.lemma(word - 1)} {names[0]}")  # "make sure", "come close"
    if preposition:
        names = [f"{name} {preposition}" for name in names]
    else:
        names.insert(0, f"{syntax.lemma(word)} {syntax.word_at(word + 1)}")
    return next((table[name] for name in names if name in table), None)


def subordinator(syntax: Syntax, word: int) -> str:
    """Returns the conjunction or preposition before a clause, however the parser attached it."""
    marks = [mark for mark in syntax.children(word, "mark", "case") if mark < word]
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


def is_condition(syntax: Syntax, clause: Clause) -> bool:
    """Whether an adverbial clause is like "if we had known" or "had we known"."""
    if syntax.words[clause.word] in (
        "assuming",
        "supposing",
        "provided",
        "providing",
    ) and syntax.children(clause.word, "ccomp"):
        return True
    if (name := subordinator(syntax, clause.word)) not in ("", "to"):
        return markers.SUBORDINATORS.get(name) is op.SUPPOSES
    first = syntax.words[clause.auxiliaries[0] if clause.auxiliaries else clause.word]
    return first in ("had", "should", "were") and is_inverted(syntax, clause)
