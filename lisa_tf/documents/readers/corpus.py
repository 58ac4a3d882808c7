"""Annotated corpora. Each sentence is a document, of which only the words are taken."""

import io
import re
from collections.abc import Iterator

from lisa_tf.corpus import Columns, Sentence, read_sentences
from lisa_tf.corpus.formats.lines import split_on_spaces
from lisa_tf.documents.document import document_of
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection
from lisa_tf.files import Pipe


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields a document for each sentence, with its number as its id."""
    for number, gold in enumerate(read_gold(source)):
        if gold and not gold.has_words:
            raise source.error("the file holds roles but no words", "Pass a .bio file.")
        bare = Sentence(
            gold.words, text=gold.text, offsets=gold.offsets, path=gold.path, line=gold.line
        )
        yield document_of(bare, number, source.file)


def read_gold(source: Source) -> Iterator[Sentence]:
    """Yields a corpus's sentences with their annotation."""
    if source.format == "tokens":
        for number, row in source.rows():
            if error := source.find_fault(row, number):
                raise error
            yield split_on_spaces(row.removesuffix("\n"), source.name, number)
    else:
        path = source.path or source.name
        if source.stream is not None:
            path = Pipe.of(source.name, source.stream)
        elif source.data is not None:  # `read_bytes` unpacks it, within the limit for an upload.
            name = re.sub(r"(?i)\.[gx]z$", "", source.name)
            path = Pipe.of(name, io.BytesIO(source.read_bytes()))
        yield from read_sentences(path, source.format, source.columns or Columns())
