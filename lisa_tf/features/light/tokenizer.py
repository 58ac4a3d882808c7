"""Splits English text into words, as `lisa_tf.features.graph.tokenizer` does in the graph."""

from collections.abc import Iterator, Sequence

from lisa_tf.corpus.sentence import Offsets
from lisa_tf.features.light.re2 import compile_re2
from lisa_tf.features.light.word_cache import remembered
from lisa_tf.features.rules.tokenizer import BLANK, CHUNK, STEM

_CHUNK, _STEM, _BLANK = map(compile_re2, (CHUNK, STEM, f"[{BLANK}]+"))


def find_words(texts: Sequence[str]) -> list[Offsets]:
    """Returns the start and end of each word of each text."""
    return [tuple(_words_of(text.replace("\0", "\ufffd"))) for text in texts]


def _words_of(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for chunk in _CHUNK.findall(text):  # The matches leave no gaps, so their lengths add up.
        for first, last in _cut(chunk):
            yield start + first, start + last
        start += len(chunk)


@remembered
def _cut(chunk: str) -> Offsets:
    """Returns the words within a chunk: none, one, or a stem and its clitic."""
    if _BLANK.fullmatch(chunk):
        return ()
    if match := _STEM.fullmatch(chunk):
        stem = match.end(match.lastindex)
        return (0, stem), (stem, len(chunk))
    return ((0, len(chunk)),)
