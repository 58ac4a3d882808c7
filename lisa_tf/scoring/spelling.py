"""Two differences that scoring ignores: A0 against ARG0, and a word against its lemma."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import long_spelling, short_spelling

logger = logging.getLogger(__name__)

Spelling = Callable[[str], str]


class Speller:
    """Respells the roles of both sentences of each pair in the style of the first gold roles."""

    def __init__(self) -> None:
        self._spelling: Spelling | None = None
        self._has_said_so = False

    def __call__(self, gold: Sentence, predicted: Sentence) -> tuple[Sentence, Sentence]:
        for tag in () if self._spelling else sorted(_tags_of(gold)):
            if _respelt(tag, long_spelling) != _respelt(tag, short_spelling):
                self._spelling = (
                    long_spelling if _respelt(tag, long_spelling) == tag else short_spelling
                )
        return self._respell(gold), _named_alike(self._respell(predicted), gold)

    def _respell(self, sentence: Sentence) -> Sentence:
        spelling = self._spelling
        if not spelling or all(_respelt(tag, spelling) == tag for tag in _tags_of(sentence)):
            return sentence
        if not self._has_said_so:
            self._has_said_so = True
            logger.warning("The spellings of roles differ. A0 and ARG0, and so on, count as one.")
        frames = (
            replace(f, tags=tuple(_respelt(t, spelling) for t in f.tags))
            for f in sentence.frames or ()
        )
        return replace(sentence, frames=tuple(frames))


def _tags_of(sentence: Sentence) -> set[str]:
    return {tag for frame in sentence.frames or () for tag in frame.tags}


@cache
def _respelt(tag: str, spelling: Spelling) -> str:
    return tag[:2] + "|".join(map(spelling, tag[2:].split("|")))


def _named_alike(predicted: Sentence, gold: Sentence) -> Sentence:
    """The original LISA's .props files name a predicate by its word, and not its lemma."""
    if not predicted.frames or predicted.has_words == gold.has_words or len(predicted) != len(gold):
        return predicted
    names = {frame.predicate: frame.lemma for frame in gold.frames or ()}
    words = gold.words if gold.has_words else predicted.words

    def rename(frame: Frame) -> Frame:
        own = frame.lemma if gold.has_words else names.get(frame.predicate)
        is_its_word = (own or "").lower() == words[frame.predicate].lower()
        return frame.named(names.get(frame.predicate)) if is_its_word else frame

    return replace(predicted, frames=tuple(map(rename, predicted.frames)))
