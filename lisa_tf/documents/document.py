"""A document: the record that readers produce, and that each later stage adds to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Literal

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.mentions import Entity, Mention, Speech

BlockKind = Literal["paragraph", "heading", "item", "sentence"]


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading or list item: `text[start:end]` of its document.

    No sentence crosses the edge of a block. An item's bullet or number lies outside it.
    The kind "sentence" is for input that has one on each line: it is not split further.
    """

    kind: BlockKind
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    """A text, where it came from, and whatever is known about it. `None` means not known yet.

    Attributes:
        id: The caller's name for the document, passed through to its results.
        text: The string that every offset points into.
        blocks: In order. A reader sets them if the file marks them; otherwise they are found in
            the text when it is split into sentences.
        metadata: Other columns of the input, which are copied to each of the document's rows.
        file: The file that it was read from.
        line: Its first line or its row there, for messages.
        sentences: In order, each with its `start` in `text`.
        mentions: Its noun phrases and pronouns, in order, once it has been linked.
        entities: What those refer to, in the order in which they first come.
        quotations: In order, each with its speaker.
        offset: A very long document is worked through in parts, which follow one another and
            share its id. This is where a part's `text` starts in the whole, and so 0 in the first.
    """

    id: Any
    text: str
    blocks: tuple[Block, ...] | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    file: str | None = None
    line: int | None = None
    sentences: Sequence[Sentence] | None = None
    offset: int = 0
    mentions: tuple[Mention, ...] | None = None
    entities: tuple[Entity, ...] | None = None
    quotations: tuple[Speech, ...] | None = None


def document_of(sentence: Sentence, id: Any = None, file: str | None = None) -> Document:
    """Returns a document of one sentence, which is already split into words."""
    if sentence.text is None or sentence.offsets is None:
        ends = accumulate(len(word) + 1 for word in sentence.words)
        pairs = zip(ends, sentence.words, strict=True)
        offsets = tuple((end - 1 - len(word), end - 1) for end, word in pairs)
        sentence = replace(sentence, text=" ".join(sentence.words), offsets=offsets)
    text = sentence.text or ""
    return Document(
        id,
        text,
        blocks=(Block("sentence", 0, len(text)),),
        file=file,
        line=sentence.line,
        sentences=(replace(sentence, id=id, start=0),),
    )


def sentences_of(documents: Iterable[Document]) -> Iterator[Sentence]:
    """Yields the sentences of split documents. Those of a part get their `start` in the whole."""
    for document in documents:
        for sentence in document.sentences or ():
            start = document.offset + (sentence.start or 0)
            yield replace(sentence, start=start) if document.offset else sentence
