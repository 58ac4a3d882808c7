"""Text whose words are already separated by spaces."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.files import StrPath, read_lines

_WORD = re.compile(r"\S+")


def split_on_spaces(text: str) -> Sentence:
    """Returns `text` as one sentence, with its words' offsets."""
    offsets = tuple(match.span() for match in _WORD.finditer(text))
    return Sentence(tuple(text[start:end] for start, end in offsets), text=text, offsets=offsets)


def read_tokens(path: StrPath) -> Iterator[Sentence]:
    """Yields one sentence for each line, empty lines too."""
    for number, line in read_lines(path):
        yield replace(split_on_spaces(line), path=str(path), line=number)
