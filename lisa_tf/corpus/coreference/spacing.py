"""Rebuilds running text from a corpus that holds only words."""

import re
from collections.abc import Sequence

from lisa_tf.corpus.sentence import Offsets

_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": "\u201c", "''": "\u201d", "/.": ".", "/?": "?"},
}
_JOINS_LEFT = re.compile(
    r"[.,;:!?%)\]}\u201d\u2019-]|n['\u2019]t|['\u2019](s|ll|ve|m|d|re)", re.IGNORECASE
)
_JOINS_RIGHT = re.compile(r"[(\[{$\u201c\u2018-]")
_STRAIGHT_QUOTES = ('"', "'")


def join_words(sentences: Sequence[Sequence[str]]) -> tuple[str, list[Offsets]]:
    """Returns the text as it would be printed, and for each sentence the offsets of its words."""
    parts: list[str] = []
    offsets, size, is_glued = [], 0, True
    open_quotes: set[str] = set()
    for sentence in sentences:
        places = []
        for position, escaped in enumerate(sentence):
            word = _ESCAPES.get(escaped, escaped)
            joins_left = bool(_JOINS_LEFT.fullmatch(word))
            joins_right = bool(_JOINS_RIGHT.fullmatch(word))
            if word in _STRAIGHT_QUOTES:
                joins_right = _opens(sentence, position, word in open_quotes)
                joins_left = not joins_right
                open_quotes = open_quotes | {word} if joins_right else open_quotes - {word}
            gap = "" if is_glued or joins_left else " "
            parts += [gap, word]
            size += len(gap) + len(word)
            places.append((size - len(word), size))
            is_glued = joins_right
        offsets.append(tuple(places))
    return "".join(parts), offsets


def _opens(sentence: Sequence[str], position: int, is_open: bool) -> bool:
    """Whether a straight quotation mark opens a quotation, rather than closing one."""
    if position in (0, len(sentence) - 1):
        return position == 0
    is_possessive = sentence[position] == "'" and sentence[position - 1].endswith("s")
    return not (is_open or is_possessive)
