"""Plain text, a sentence on each line."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lisa_tf.corpus.sentence import Offsets, Sentence
from lisa_tf.files import StrPath, read_lines

_WORD = re.compile(r"\S+")


def cut_at(sentence: Sentence, offsets: Offsets) -> Sentence:
    """Returns a raw sentence with the words at `offsets` in its text."""
    text = sentence.text or ""
    return replace(sentence, words=tuple(text[a:b] for a, b in offsets), offsets=offsets)


def split_on_spaces(sentence: Sentence) -> Sentence:
    """Returns a raw sentence with the words that white space separates."""
    return cut_at(sentence, tuple(m.span() for m in _WORD.finditer(sentence.text or "")))


def read_raw_lines(path: StrPath) -> Iterator[Sentence]:
    """Yields a raw sentence for each line, empty lines too."""
    for number, line in read_lines(path):
        yield Sentence((), text=line, path=str(path), line=number)


def read_tokens(path: StrPath) -> Iterator[Sentence]:
    """Yields each line, split on spaces."""
    return map(split_on_spaces, read_raw_lines(path))
