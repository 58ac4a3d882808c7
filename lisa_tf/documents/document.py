"""A document: the record that readers produce, and that each later stage adds to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from lisa_tf.corpus.sentence import Sentence

BlockKind = Literal["paragraph", "heading", "item"]


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading or list item: `text[start:end]` of its document.

    No sentence crosses the edge of a block. An item's bullet or number lies outside it.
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
    """

    id: Any
    text: str
    blocks: tuple[Block, ...] | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    file: str | None = None
    line: int | None = None
    sentences: tuple[Sentence, ...] | None = None
