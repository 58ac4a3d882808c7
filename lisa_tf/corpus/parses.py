"""Joins sentences with their trees from another file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence

_CURE = "The parse file must hold the same sentences, split into the same words, in the same order."


def with_parses(sentences: Iterable[Sentence], parses: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields `sentences` with the heads and relations of `parses`, which must match them."""
    remaining = iter(parses)
    for sentence in sentences:
        if not sentence:
            yield sentence
            continue
        parse = next(remaining, None)
        if parse is None:
            raise sentence.refusal("comes after the end of the parse file", _CURE)
        if difference := parse.differs_from(sentence):
            raise parse.refusal(difference, _CURE)
        if parse.heads is None:
            raise parse.refusal("has no parse", "Fill in its heads.")
        yield replace(sentence, heads=parse.heads, relations=parse.relations)
    for parse in remaining:
        raise parse.refusal("is one more than there are to label", _CURE)
