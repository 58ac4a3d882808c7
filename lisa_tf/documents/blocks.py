"""Finds the paragraphs, headings and list items that plain text marks with its layout."""

import re
from collections.abc import Iterator

from lisa_tf.documents.document import Block, BlockKind

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_BULLET = r"[\u2022\u2023\u2043\u25aa\u25cf\u25e6\u00b7\uf0b7]"
_MARKER = re.compile(
    rf"(?<!\S)(?:(?:{_BULLET} ?)?\(?(?:\d{{1,2}}\.){{0,3}}(?P<number>\d{{1,3}})(?:\.?\)|\.)"
    r"|(?P<dash>[-\u2013])|[*+]|\(?(?:[a-z]|[ivx]{2,4})\)|[a-h]\.)"
    r"[ \t\xa0]{1,80}(?=[\w\"'\u201c\u2018(\[$])"
    rf"|(?<!\S)(?:{_BULLET}|#{{1,6}} )"  # These are markers whatever follows them.
)
_WRAPPED_LINE = 55  # Characters. A line as long as this may have been wrapped.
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
    in_list = False
    open_line = ""  # The line before, if it stopped in the middle of a sentence.
    for match in _LINE.finditer(text):
        line, origin = match[0], match.start()
        indent = len(line) - len(line.lstrip())
        has_item = is_heading = False
        for marker in _MARKER.finditer(line):
            number = int(marker["number"] or 0)
            if marker.start() > indent:
                before = line[max(marker.start() - 3, 0) : marker.start()].rstrip()
                counts_on = (number == expected and has_item) or (
                    number in (1, expected) and before.endswith(_ENDINGS)
                )
                is_marker = counts_on and line[marker.end()].isupper()
            elif number:  # A wrapped sentence may bring "12. " to the start of a line,
                is_marker = number in (1, expected) or not open_line
            elif marker["dash"] and len(open_line) > _WRAPPED_LINE:  # or a dash.
                is_marker = in_list or text.startswith(line[: marker.end()], match.end())
            else:
                is_marker = True
            if is_marker:
                is_heading = marker[0].startswith("#")
                kind: BlockKind = "heading" if is_heading else "item"
                yield origin + marker.start(), origin + marker.end(), kind
                has_item, expected = True, number + 1 if number else expected
        ends_block = is_heading or line.isspace()
        if ends_block:
            yield match.end(), match.end(), "paragraph"
        in_list = (in_list or has_item) and not ends_block
        open_line = "" if ends_block or line.rstrip().endswith(_ENDINGS) else line
    yield len(text), len(text), "paragraph"
