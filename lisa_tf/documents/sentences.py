"""Finds the sentences in running text, by its punctuation and its blank lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from lisa_tf.corpus.sentence import MAX_TOKENS, Sentence

_STOP = re.compile(r"[.!?\u2026]+")
_ELLIPSIS = re.compile(r"\.{2,}|\u2026")
_CLOSER = re.compile(r"[\"'\u201d\u2019)\]]|''")
_EMOTICON = re.compile(r"[:;=]-?[()DP]")
# A word with a full stop of its own ends a sentence only before one of these.
_OPENER = re.compile(
    r"I|The|This|That|These|There|It|He|She|We|They|You|But|And|If|In|However|What|When|So|My"
)


class _Word(NamedTuple):
    text: str
    written: str  # As it stands in the line, with any soft hyphen.
    gap: str  # What stands before it: white space, or a citation mark.
    start: int
    line: Sentence


def split_sentences(lines: Iterable[Sentence]) -> Iterator[Sentence]:
    """Regroups tokenized lines into sentences, lazily. A line's text includes its line break.

    A sentence goes on over a line break, unless that would take it past `MAX_TOKENS`. A
    request is a sentence already, and is passed on as it is.
    """
    pending: list[_Word] = []
    position, gap = 0, ""
    for line in lines:
        position = position if line.start is None else line.start
        if pending and (not line or line.is_request or len(pending) + _reach(line) > MAX_TOKENS):
            yield _join(pending)
            pending = []
        if line.is_request:
            yield line
            continue
        if line.error:
            yield replace(line, start=position)
        text, end = line.text or "", 0
        for word, (start, stop) in zip(line.words, line.offsets or (), strict=True):
            following = _Word(word, text[start:stop], gap + text[end:start], position + start, line)
            if pending and _ends_before(pending, following):
                yield _join(pending)
                pending = []
            pending.append(following)
            gap, end = "", stop
        position, gap = position + len(text), text[end:]
    if pending:
        yield _join(pending)


def _reach(line: Sentence) -> int:
    """Returns how many words of a line come before its first full stop."""
    return next((n for n, word in enumerate(line.words) if _STOP.fullmatch(word)), len(line))


def _ends_before(words: list[_Word], following: _Word) -> bool:
    is_capital = following.text[0].isupper()
    if not (following.gap or is_capital) or _EMOTICON.fullmatch(following.text):
        return False
    if _STOP.fullmatch(following.text) or following.text in (")", ",", "''"):
        return False
    closed = [word for word in words[-4:] if word.gap or not _CLOSER.fullmatch(word.text)]
    last = (closed or words)[-1]
    if _ELLIPSIS.fullmatch(last.text):
        return is_capital and bool(following.gap) and following.text != "I"
    if _EMOTICON.fullmatch(last.text):
        return is_capital
    if _STOP.fullmatch(last.text):
        is_quoted = last is not words[-1] and last.text != "."
        is_number = words[0].text.isdecimal() and len(words) == 2
        return not (is_number or (is_quoted and following.text[0].islower()))
    return last.text.endswith(".") and bool(_OPENER.fullmatch(following.text))


def _join(words: list[_Word]) -> Sentence:
    first = words[0]
    return replace(
        first.line,
        words=tuple(word.text for word in words),
        text="".join(word.gap + word.written for word in words)[len(first.gap) :],
        offsets=tuple(
            (w.start - first.start, w.start - first.start + len(w.written)) for w in words
        ),
        start=first.start,
    )
