"""Cuts a very long document into parts, so that memory does not grow with its length."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

from lisa_tf.documents.document import Block, Document

PART_CHARACTERS = 1_000_000
"""The longest part. Most novels fit in one."""

_PLACES_TO_CUT = ("\n\n", "\n\r\n", ".\n", ". ", "\n", " ")  # The best first.


def in_parts(document: Document, size: int | None = None) -> Iterator[Document]:
    """Yields a document as it is, or if it has more than `size` characters, in parts."""
    size = size or PART_CHARACTERS
    text, start = document.text, 0
    if len(text) <= size or document.sentences is not None:
        yield document
        return
    while start < len(text):
        end = len(text) if len(text) - start <= size else _place_to_cut(text, start, size)
        blocks = None if document.blocks is None else _clip(document.blocks, start, end)
        yield replace(document, text=text[start:end], blocks=blocks, offset=document.offset + start)
        start = end


def gather_parts(pieces: Iterable[str], document: Document) -> Iterator[Document]:
    """Yields what `in_parts` would if the pieces, such as a file's lines, were the text."""
    held: list[str] = []
    size, offset = 0, document.offset
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size > PART_CHARACTERS:
            *whole, rest = in_parts(replace(document, text="".join(held), offset=offset))
            yield from whole
            held, size, offset = [rest.text], len(rest.text), rest.offset
    yield replace(document, text="".join(held), offset=offset)


def _place_to_cut(text: str, start: int, size: int) -> int:
    for mark in _PLACES_TO_CUT:
        if (place := text.rfind(mark, start + size // 2, start + size)) >= 0:
            return place + len(mark)
    return start + size


def _clip(blocks: tuple[Block, ...], start: int, end: int) -> tuple[Block, ...]:
    first = bisect_left(blocks, start + 1, key=attrgetter("end"))
    last = bisect_left(blocks, end, key=attrgetter("start"))
    return tuple(
        Block(block.kind, max(block.start, start) - start, min(block.end, end) - start)
        for block in blocks[first:last]
    )
