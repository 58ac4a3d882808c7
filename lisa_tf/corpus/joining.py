"""Joins sentences with their trees, or their words, from another file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence

_CURE = "Both files must hold the same sentences, split into the same words, in the same order."


def with_parses(sentences: Iterable[Sentence], parses: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields `sentences` with the trees of `parses`, and any words or tags that they lack."""
    for sentence, parse in _pairs(sentences, parses, "parse"):
        if parse and parse.heads is None:
            raise parse.refusal("has no parse", "Fill in its heads.")
        filled = replace(sentence, words=sentence.words if sentence.has_words else parse.words)
        yield replace(
            filled, pos=sentence.pos or parse.pos, heads=parse.heads, relations=parse.relations
        )


def with_words(sentences: Iterable[Sentence], words: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields `sentences` with the words of the others."""
    return (replace(own, words=other.words) for own, other in _pairs(sentences, words, "words"))


def _pairs(
    sentences: Iterable[Sentence], others: Iterable[Sentence], kind: str
) -> Iterator[tuple[Sentence, Sentence]]:
    """An empty sentence has no counterpart in a file, and is paired with itself."""
    remaining = iter(others)
    for sentence in sentences:
        other = next(remaining, None) if sentence else sentence
        if other is None:
            raise sentence.refusal(f"comes after the end of the {kind} file", _CURE)
        if difference := other.differs_from(sentence):
            raise other.refusal(difference, _CURE)
        yield sentence, other
    for other in remaining:
        raise other.refusal("is one more than the other file has", _CURE)
