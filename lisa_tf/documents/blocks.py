"""Finds the paragraphs, headings and list items that plain text marks with its layout."""

import re
from collections.abc import Iterator

from lisa_tf.documents.document import Block, BlockKind

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_MARKER = re.compile(
    r"(?<!\S)(?:(?P<bullet>[-*+\u2013\u2022\u2023\u25aa\u25cf\u25e6\u00b7\uf0b7]|#{1,6}"
    r"|\(?(?:[a-z]|[ivx]{2,4})\)|[a-h]\.)|\(?(?:\d{1,2}\.){0,3}(?P<number>\d{1,3})[.)])"
    r"[ \t\xa0]{1,80}(?=[\w\"'\u201c\u2018(\[$])"
)
_ENDINGS = (".", "!", "?", ":", ";")


def find_blocks(text: str) -> Iterator[Block]:
    """Yields the stretches between blank lines and list markers, without white space at the ends.

    Whether a single line break ends a heading or an item is decided later, with the sentences.
    """
    kind: BlockKind = "paragraph"
    start = 0
    for end, following_start, following_kind in _edges(text):
        piece = text[start:end]
        if size := len(piece.strip()):
            start += len(piece) - len(piece.lstrip())
            yield Block(kind, start, start + size)
        start, kind = following_start, following_kind


def _edges(text: str) -> Iterator[tuple[int, int, BlockKind]]:
    """Yields where a block ends, where the next one starts, and the kind of that one."""
    expected = 1  # The number that the next item of a list would have.
    is_open = False  # Whether the line before stopped in the middle of a sentence.
    for match in _LINE.finditer(text):
        line, origin = match[0], match.start()
        indent = len(line) - len(line.lstrip())
        has_item = is_heading = False
        for marker in _MARKER.finditer(line):
            number = int(marker["number"] or 0)
            if marker.start() == indent:
                # A wrapped sentence may bring "12. " to the start of a line.
                is_marker = bool(marker["bullet"]) or number in (1, expected) or not is_open
            else:
                before = line[max(marker.start() - 3, 0) : marker.start()].rstrip()
                counts_on = (number == expected and has_item) or (
                    number in (1, expected) and before.endswith(_ENDINGS)
                )
                is_marker = counts_on and line[marker.end()].isupper()
            if is_marker:
                is_heading = marker[0].startswith("#")
                kind: BlockKind = "heading" if is_heading else "item"
                yield origin + marker.start(), origin + marker.end(), kind
                has_item, expected = True, number + 1 if number else expected
        if is_heading or line.isspace():
            yield match.end(), match.end(), "paragraph"
        is_open = not (is_heading or line.isspace() or line.rstrip().endswith(_ENDINGS))
    yield len(text), len(text), "paragraph"
