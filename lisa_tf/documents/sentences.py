"""Splits documents into blocks and sentences, and sentences into words.

The text is cleaned first. Blocks, sentences and words are found in the cleaned text, and their
offsets are then taken back to the original.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from lisa_tf.corpus.sentence import Offsets, Sentence
from lisa_tf.documents.blocks import find_blocks
from lisa_tf.documents.boundaries import find_sentences
from lisa_tf.documents.cleaning import Cleaned, clean
from lisa_tf.documents.document import Block, BlockKind, Document
from lisa_tf.documents.overlong import cut_overlong
from lisa_tf.documents.spooled_sentences import hold

FindWords = Callable[[Sequence[str]], list[Offsets]]
"""A tokenizer: for each text, the start and end of each of its words."""
Span = tuple[int, int]

_TEXTS_AT_ONCE = 256  # The tokenizer may be a server, which is slow to call for one at a time.
_PUNCTUATED = re.compile(r"[.!?:;,\u2026][\"'\u201d\u2019)\]]*$")
_LONGEST_HEADING = 16  # Words.


class _Passage(NamedTuple):
    """A block whose sentences are found, but not yet its words."""

    kind: BlockKind
    spans: list[Span]  # In `cleaned.text`.
    cleaned: Cleaned
    origin: int  # Where the text that was cleaned starts in the document.

    def texts(self) -> list[str]:
        return [self.cleaned.text[start:end] for start, end in self.spans]

    def original(self, start: int, end: int) -> Span:
        start, end = self.cleaned.original(start, end)
        return self.origin + start, self.origin + end


def split_documents(documents: Sequence[Document], find_words: FindWords) -> list[Document]:
    """Returns the documents with their blocks and sentences. One that has sentences is kept."""
    passages = [[] if d.sentences is not None else list(_passages_of(d)) for d in documents]
    texts = (text for own in passages for passage in own for text in passage.texts())
    words = _in_batches(find_words, texts)
    return [
        document if document.sentences is not None else _assemble(document, own, words)
        for document, own in zip(documents, passages, strict=True)
    ]


def tokenize(texts: Sequence[str], find_words: FindWords) -> list[Sentence]:
    """Returns each text as one sentence: its cleaned words, and their offsets in that text."""
    cleaned = list(map(clean, texts))
    words = _in_batches(find_words, (one.text for one in cleaned))
    return [
        Sentence(
            tuple(one.text[start:end] for start, end in spans),
            text=text,
            offsets=tuple(one.original(*span) for span in spans),
        )
        for text, one, spans in zip(texts, cleaned, words, strict=True)
    ]


def _in_batches(find_words: FindWords, texts: Iterator[str]) -> Iterator[Offsets]:
    while batch := list(islice(texts, _TEXTS_AT_ONCE)):
        yield from find_words(batch)


def _passages_of(document: Document) -> Iterator[_Passage]:
    is_plain = document.blocks is None
    whole = [Block("paragraph", 0, len(document.text))]
    for given in whole if document.blocks is None else document.blocks:
        cleaned = clean(document.text[given.start : given.end], given.kind != "sentence")
        text = cleaned.text
        if given.kind == "sentence":
            yield _Passage("sentence", [(0, len(text))], cleaned, given.start)
            continue
        blocks = list(find_blocks(text))
        for number, block in enumerate(blocks, 1):
            found = find_sentences(text[block.start : block.end])
            spans = [(block.start + start, block.start + end) for start, end in found]
            kind = block.kind if given.kind == "paragraph" else given.kind
            if is_plain:
                for own_kind, own in _by_layout(kind, spans, text, number == len(blocks)):
                    yield _Passage(own_kind, own, cleaned, given.start)
            else:
                yield _Passage(kind, spans, cleaned, given.start)


def _by_layout(
    kind: BlockKind, spans: list[Span], text: str, is_last: bool
) -> list[tuple[BlockKind, list[Span]]]:
    """Divides a block of plain text where a single line break ends a heading or a list."""
    if kind == "item":
        for number, (before, after) in enumerate(pairwise(spans), 1):
            if text[before[1] : after[0]].endswith("\n"):  # The next line is not indented.
                return [("item", spans[:number]), ("paragraph", spans[number:])]
    first = text[slice(*spans[0])]
    is_title = not _PUNCTUATED.search(first[-8:]) and len(first.split()) <= _LONGEST_HEADING
    if kind == "paragraph" and is_title and "\n" not in first:
        if len(spans) == 1 and not is_last:
            return [("heading", spans)]
        if len(spans) > 1 and "\n" in text[spans[0][1] : spans[1][0]]:
            # Several unpunctuated lines are notes, of which the first is no heading.
            is_prose = _PUNCTUATED.search(text[slice(*spans[1])][-8:])
            return [("heading", spans[:1]), (kind, spans[1:])] if is_prose else [(kind, spans)]
    return [(kind, spans)]


def _assemble(document: Document, passages: list[_Passage], words: Iterator[Offsets]) -> Document:
    """Takes from `words` the offsets of each sentence of the passages."""
    blocks: list[Block] = []

    def sentences() -> Iterator[Sentence]:
        for passage in passages:
            text, first, last = passage.cleaned.text, None, None
            for origin, _ in passage.spans:
                spans = [(origin + start, origin + end) for start, end in next(words)]
                for piece in cut_overlong(_keep_abbreviations_whole(spans, text), text):
                    last = _sentence(document, passage, piece)
                    first = first or last
                    yield last
            if first and last:
                end = (last.start or 0) + len(last.text or "")
                blocks.append(Block(passage.kind, first.start or 0, end))

    held = hold(sentences())
    return replace(document, blocks=tuple(blocks), sentences=held)


def _keep_abbreviations_whole(spans: list[Span], text: str) -> list[Span]:
    """A full stop that did not end its sentence belongs to its word, as in "2 tbsp. of oil"."""
    joined = spans[:1]
    for number, (start, end) in enumerate(spans[1:], 1):
        is_stop = text[start:end] == "." and joined[-1][1] == start and text[start - 1].isalpha()
        following = text[spans[number + 1][0]] if number + 1 < len(spans) else ""
        if is_stop and (following.isalnum() or following in ("(", ",")):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined


def _sentence(document: Document, passage: _Passage, spans: list[Span]) -> Sentence:
    offsets = [passage.original(*span) for span in spans]
    origin = offsets[0][0]
    return Sentence(
        tuple(passage.cleaned.text[start:end] for start, end in spans),
        text=document.text[origin : offsets[-1][1]],
        offsets=tuple((start - origin, end - origin) for start, end in offsets),
        start=origin,
        id=document.id,
        path=document.file,
        line=document.line,
    )
