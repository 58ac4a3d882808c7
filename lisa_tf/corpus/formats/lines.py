"""Plain text, a sentence on each line."""

import re
from collections.abc import Iterator

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.files import StrPath, read_lines

_WORD = re.compile(r"\S+")


def split_on_spaces(text: str, path: str | None = None, line: int | None = None) -> Sentence:
    """Returns a sentence with the words that white space separates."""
    offsets = tuple(match.span() for match in _WORD.finditer(text))
    words = tuple(text[start:end] for start, end in offsets)
    return Sentence(words, text=text, offsets=offsets, path=path, line=line)


def read_tokens(path: StrPath) -> Iterator[Sentence]:
    """Yields each line, split on spaces."""
    return (split_on_spaces(line, str(path), number) for number, line in read_lines(path))
