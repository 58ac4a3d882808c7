"""A participant's words: their text, their place in the document, and their heads."""

from typing import NamedTuple

from lisa_tf.corpus.tags import Span
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words.nouns import NEGATIVE_PRONOUNS, QUANTITIES

_PROPER = ("NNP", "PROPN")
_ADDING = ("only", "just", "merely", "simply", "solely", "alone", "least")  # After "not".
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
_PARTS_OF_A_NOUN_PHRASE = (
    *("det", "amod", "compound", "flat", "nummod", "nmod:poss", "nmod:desc", "nmod"),
)


class Head(NamedTuple):
    """A head word, and the span of the whole name or hyphenated word that it is part of."""

    word: int
    start: int
    end: int


class Phrase(NamedTuple):
    """An argument or a source.

    Attributes:
        syntax: Its sentence, which for a speaker or a list's lead-in need not be the event's own.
        spans: One, or more if something interrupts it.
    """

    role: str
    syntax: Syntax
    spans: tuple[Span, ...]

    def text(self) -> str:
        """Returns the words as the model read them, with a space wherever the text has a gap."""
        return " ".join(_text_of(self.syntax, span.start, span.end) for span in self.spans)

    def characters(self) -> tuple[int, int]:
        """Returns the place in the document from the first word to the last."""
        origin, offsets = self.syntax.sentence.start or 0, self.syntax.offsets
        return origin + offsets[self.spans[0].start][0], origin + offsets[self.spans[-1].end - 1][1]

    def covers(self, syntax: Syntax, word: int) -> bool:
        """Whether a word of a sentence is part of the phrase."""
        return syntax is self.syntax and any(s.start <= word < s.end for s in self.spans)

    def heads(self) -> list[Head]:
        """Returns the head of each conjunct that takes part, looking through "most of"."""
        syntax, span = self.syntax, self.spans[0]
        inside = range(span.start, span.end)
        heads: list[Head] = []
        words = [syntax.head_of(span)]
        for word in words:
            words += [c for c in syntax.children(word, "conj") if c in inside]
            if len(words) > 1 and _is_ruled_out(syntax, word, inside):
                continue
            counted = _only_exception(syntax, word) or _what_is_counted(syntax, word)
            if counted is not None and counted in inside:
                words.append(counted)
            elif not any(head.start <= word < head.end for head in heads):
                heads.append(_whole_name(syntax, word, inside))
        return sorted(heads) or [_whole_name(syntax, words[0], inside)]

    def head_text(self) -> str:
        """Returns the heads, joined with semicolons."""
        names = (_text_of(self.syntax, head.start, head.end) for head in self.heads())
        return "; ".join(name.replace(" - ", "-") for name in names)


def phrase_at(syntax: Syntax, word: int, role: str = "") -> Phrase:
    """Returns the noun phrase that a word heads, without its preposition."""
    span = syntax.subtree(word, without=("case", "mark", "cc", "parataxis", "discourse"))
    return Phrase(role, syntax, (referent(syntax, span, word),))


def referent(syntax: Syntax, span: Span, below: int) -> Span:
    """Returns what a relative pronoun refers to; any other span, as it is.

    Args:
        below: Any word of the relative clause.
    """
    if span.end - span.start > 1 or syntax.words[span.start] not in _RELATIVE_PRONOUNS:
        return span
    if not syntax.tags[span.start].startswith("W"):
        return span
    clause = next((w for w in syntax.way_up(below) if syntax.relations[w] == "acl:relcl"), ROOT)
    if clause == ROOT or not 0 <= (noun := syntax.heads[clause]) < span.start:
        return span
    # The noun's phrase, without its preposition, and without a clause that the noun may head.
    words = [noun]
    for word in words:
        words += [c for c in syntax.children(word, *_PARTS_OF_A_NOUN_PHRASE) if c < span.start]
    return Span(span.role, min(words), max(words) + 1)


def _what_is_counted(syntax: Syntax, word: int) -> int | None:
    """Returns "workers" for "thousands" in "thousands of workers"."""
    is_number = syntax.tags[word] in ("CD", "NUM")
    if is_number or (syntax.words[word] in QUANTITIES and not _is_proper(syntax, word)):
        # "A number of cars" is some cars, but "the number of cars" is a number.
        if syntax.words[word] in ("number", "amount") and "the" in syntax.child_words(word, "det"):
            return None
        return next(iter(_after_of(syntax, word)), None)
    return None


def _is_ruled_out(syntax: Syntax, word: int, inside: range) -> bool:
    """Whether a conjunct is the "Ann" of "Tom, not Ann" or of "not Ann but Tom"."""
    negations = [c for c in syntax.children(word, "advmod", "cc") if syntax.words[c] == "not"]
    has_not = any(syntax.word_at(c + 1) not in _ADDING for c in negations)
    if syntax.relations[word] == "conj":
        return has_not or not {"rather", "instead"}.isdisjoint(syntax.child_words(word, "cc"))
    others = (other for other in syntax.children(word, "conj") if other in inside)
    return has_not and any("but" in syntax.child_words(other, "cc") for other in others)


def _only_exception(syntax: Syntax, word: int) -> int | None:
    """Returns "Ann" for "nobody" in "nobody but Ann"."""
    if syntax.words[word] not in NEGATIVE_PRONOUNS and syntax.word_at(word - 1) != "no":
        return None
    nouns = syntax.children(word, "nmod")
    return next((noun for noun in nouns if syntax.introducer(noun) in ("but", "except")), None)


def _after_of(syntax: Syntax, word: int) -> list[int]:
    modifiers = syntax.children(word, "nmod", "obl")
    return [noun for noun in modifiers if syntax.introducer(noun) in ("of", "out of")]


def _is_proper(syntax: Syntax, word: int) -> bool:
    """The tagger misses the end of some names, such as "Nobel Prize"."""
    ends_a_name = word > 0 and syntax.tags[word - 1].startswith(_PROPER)
    has_capital = syntax.kinds[word] == "noun" and syntax.sentence.words[word].istitle()
    return syntax.tags[word].startswith(_PROPER) or (ends_a_name and has_capital)


def _whole_name(syntax: Syntax, head: int, inside: range) -> Head:
    """Extends a head to a name such as "Bank of New York", and to both sides of its hyphens."""
    parts = [head]
    for part in parts if _is_proper(syntax, head) else ():
        nearby = [*syntax.children(part, "compound", "amod"), *_after_of(syntax, part)]
        found = [child for child in nearby if _is_proper(syntax, child)]
        found += syntax.children(part, "flat", "flat:name")
        found += [child for child in syntax.children(part, "nummod") if child == part + 1]
        # "And" joins two names, except inside one: "Department of Health and Human Services".
        for other in syntax.children(part, "conj"):
            if part != head or "&" in syntax.child_words(other, "cc"):
                found += [other] if _is_proper(syntax, other) else []
        parts += [child for child in found if child in inside]
    start, end = min(parts), max(parts) + 1
    while start - 2 in inside and is_hyphen(syntax, start - 1):
        start -= 2
    while end + 1 in inside and is_hyphen(syntax, end):
        end += 2
    return Head(head, start, end)


def is_hyphen(syntax: Syntax, word: int) -> bool:
    """Whether a word is a hyphen that joins its neighbours, and not a dash between them."""
    if not 0 < word < len(syntax) - 1 or syntax.words[word] not in ("-", "\u2010", "\u2011"):
        return False
    # A corpus has spaces around every word, but tags its hyphens.
    return syntax.tags[word] == "HYPH" or all(map(syntax.touches_next, (word - 1, word)))


def _text_of(syntax: Syntax, start: int, end: int) -> str:
    words = syntax.sentence.words
    parts = [words[start]]
    for word in range(start + 1, end):
        parts.append(words[word] if syntax.touches_next(word - 1) else " " + words[word])
    return "".join(parts)
