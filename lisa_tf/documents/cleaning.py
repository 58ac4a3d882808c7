"""Takes out of a text what its writer never saw, and remembers where the rest stood."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from lisa_tf.corpus.sentence import Offsets, Sentence

_LETTER = r"[^\W\d_]"
_CONTROL = r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
_CITATION = (
    r"\[(?:\d{1,3}(?:[,;\u2013-] ?\d{1,3}){0,9}|[a-z]|(?:note|nb) \d{1,3}|edit|\w{1,20} needed)\]"
    r"|(?<=[^\d\s][.!?,;])[\u00b9\u00b2\u00b3\u2070\u2074-\u2079]{1,3}"
)
_AS_SPACE = {False: re.compile(_CONTROL), True: re.compile(f"{_CONTROL}|{_CITATION}")}
_BREAK = r"[ \t]{0,80}\r?\n[ \t]{0,80}"
_AS_NOTHING = re.compile(
    rf"(?<={_LETTER})(?P<hyphen>[-\u2010])?(?(hyphen)|\xad){_BREAK}(?=(?P<rest>{_LETTER}+))"
    r"|[\xad\u200e\u200f\u202a-\u202e\u2060-\u2069]+"
    # Elsewhere these are a space, or hold an emoji together.
    r"|(?<=\w)[\u200b-\u200d\ufeff]+(?=\w)"
)
_LAST_WORD = re.compile(rf"{_LETTER}*$")
_LONGEST_WORD = 40


@dataclass(frozen=True)
class Cleaned:
    """A text as a tokenizer should see it.

    Attributes:
        places: Where each of its characters is in the original; `None` if none has moved.
    """

    text: str
    places: list[int] | None = None

    def cut(self, sentence: Sentence, offsets: Offsets) -> Sentence:
        """Returns a raw sentence with the words at `offsets`, and their places in its own text."""
        words = tuple(self.text[start:end] for start, end in offsets)
        if places := self.places:
            offsets = tuple((places[start], places[end - 1] + 1) for start, end in offsets)
        return replace(sentence, words=words, offsets=offsets)


def clean(text: str, is_word: Callable[[str], bool], is_prose: bool = False) -> Cleaned:
    """Blanks control characters, drops invisible ones, and joins words that a line's end broke.

    Args:
        is_word: Whether a string in lower case is a word of the language.
        is_prose: Blank citation marks too, such as "[12]".
    """
    text = _AS_SPACE[is_prose].sub(lambda match: " " * len(match[0]), text)
    places: list[int] = []
    end = 0
    for match in _AS_NOTHING.finditer(text):
        before = _LAST_WORD.search(text, max(match.start() - _LONGEST_WORD, 0), match.start())
        keeps_hyphen = bool(
            match["hyphen"] and before and _is_compound(before[0], match["rest"], is_word)
        )
        places += range(end, match.start() + keeps_hyphen)
        end = match.end()
    if not end:
        return Cleaned(text)
    places += range(end, len(text))
    return Cleaned("".join(map(text.__getitem__, places)), places)


def _is_compound(first: str, rest: str, is_word: Callable[[str], bool]) -> bool:
    """Tells "well-known" and "anti-French" from "exam-ined" and "Kowal-ski"."""
    if rest[0].isupper() and not first.isupper():
        return True
    return not is_word((first + rest).lower()) and is_word(first.lower()) and is_word(rest.lower())
