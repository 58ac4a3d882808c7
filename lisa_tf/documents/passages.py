"""Recuts the lines of prose for a tokenizer: whole where a word is broken, apart at list items."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence

_BROKEN = re.compile(r"[^\W\d_][-\u2010\xad]")
_LONGEST_RUN = 10_000
_MARKER = re.compile(
    r"(?<!\S)(?:(?P<bullet>[-*+\u2013\u2022\u2023\u25aa\u25cf\u25e6\u00b7]|#{1,6}"
    r"|\(?(?:[a-z]|[ivx]{2,4})\)|[a-h]\.)|\(?(?:\d{1,2}\.){0,3}(?P<number>\d{1,3})[.)])"
    r"[ \t\xa0]{1,80}(?=[\w\"'\u201c\u2018(\[$])"
)
_ENDINGS = (".", "!", "?", ":", ";")


def cut_passages(lines: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields raw passages, and between those that no sentence may span, a piece without words.

    Each line has its `start`, and its text includes its line break. A list's markers are such
    pieces, and so are left out of every sentence.
    """
    expected, is_open, in_item = 1, False, False
    for line in _join_broken(lines):
        if not line.is_raw or line.is_request:
            expected, is_open, in_item = 1, False, False
            yield line
            continue
        text, end = line.text or "", 0
        indent = len(text) - len(text.lstrip())
        for match in _MARKER.finditer(text):
            number = int(match["number"] or 0)
            if match.start() == indent:
                # A wrapped sentence may bring "12. " to the start of a line.
                is_item = match["bullet"] or number in (1, expected) or not is_open
            else:
                follows_stop = (
                    text[max(match.start() - 3, 0) : match.start()].rstrip().endswith(_ENDINGS)
                )
                counts_on = (number == expected and end) or (
                    number in (1, expected) and follows_stop
                )
                is_item = counts_on and text[match.end()].isupper()
            if is_item:
                yield _part(line, end, match.start())
                yield replace(_part(line, match.start(), match.end()), offsets=())
                end, expected = match.end(), number + 1 if number else expected
        if in_item and not end and text[:1].isupper():
            yield replace(_part(line, 0, 0), offsets=())  # The list has ended.
        in_item = bool(end) or (in_item and not text[:1].isupper())
        is_open = bool(text.strip()) and not text.rstrip().endswith(_ENDINGS)
        yield _part(line, end, len(text)) if end else line


def _part(line: Sentence, start: int, end: int) -> Sentence:
    return replace(line, text=(line.text or "")[start:end], start=(line.start or 0) + start)


def _join_broken(lines: Iterable[Sentence]) -> Iterator[Sentence]:
    held: Sentence | None = None
    for line in lines:
        is_line = line.is_raw and not line.is_request
        if held is not None and is_line and (line.text or "").lstrip()[:1].isalpha():
            line = replace(held, text=f"{held.text}{line.text}")
        elif held is not None:
            yield held
        text = line.text or ""
        is_broken = is_line and len(text) < _LONGEST_RUN and _BROKEN.fullmatch(text.rstrip()[-2:])
        held = line if is_broken else None
        if held is None:
            yield line
    if held is not None:
        yield held
