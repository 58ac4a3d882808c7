"""What the readers of HTML, Markdown, Word and PDF share: making a document of blocks."""

from collections.abc import Iterable

from lisa_tf.documents.document import Block, BlockKind, Document
from lisa_tf.documents.readers.source import Source

_BETWEEN_BLOCKS = "\n\n"


def join_blocks(source: Source, pieces: Iterable[tuple[BlockKind, str]]) -> Document:
    """Returns a document whose text is that of the blocks, with a blank line between them."""
    texts, blocks, start = [], [], 0
    for kind, text in pieces:
        if text := text.strip():
            texts.append(text)
            blocks.append(Block(kind, start, start + len(text)))
            start += len(text) + len(_BETWEEN_BLOCKS)
    return Document(source.id, _BETWEEN_BLOCKS.join(texts), tuple(blocks), file=source.file)
