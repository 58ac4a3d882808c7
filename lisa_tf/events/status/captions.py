"""Reads the few words that a headline or a list sets before or after a statement: "Police: ..."."""

from lisa_tf.corpus.tags import Span
from lisa_tf.events.phrases import Phrase
from lisa_tf.events.sources import is_informant
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words import operators as op

_LONGEST = 4  # Words.
_DASHES = ("-", "--", "\u2013", "\u2014")


def under_caption(syntax: Syntax, word: int, stance: Stance) -> Stance:
    """Returns the stance of the main clause that `word` heads, given that without any caption."""
    if caption := _caption_before(syntax, word):
        # A number may follow the noun: "Myth 3".
        noun = next((w for w in reversed(syntax.words[: caption.end]) if w.isalpha()), "")
        if operator := markers.CAPTIONS.get(noun.removesuffix("s")):
            return stance.under(operator)
    caption = caption or _caption_after(syntax, word)
    if caption and is_informant(syntax.words[caption.end - 1]):
        return stance.under(op.SAYS, Phrase("source", syntax, (caption,)))
    return stance


def _caption_before(syntax: Syntax, word: int) -> Span | None:
    opening = syntax.words[: min(word, _LONGEST + 1)]
    if ":" not in opening[1:]:
        return None
    colon = opening.index(":", 1)
    return None if "verb" in syntax.kinds[: colon - 1] else Span("", 0, colon)


def _caption_after(syntax: Syntax, word: int) -> Span | None:
    """It must be bare, as in a headline: "He blamed one group: the police." cites nobody."""
    end = len(syntax)
    for start in range(end - 1, max(end - _LONGEST - 1, word + 1), -1):
        mark = syntax.words[start - 1]
        if mark == ":" or (mark in _DASHES and not syntax.touches_next(start - 1)):
            return None if {"DT", "PRP$"} & {*syntax.tags[start:]} else Span("", start, end)
    return None
