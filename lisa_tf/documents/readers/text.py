"""Plain text: one document of prose, or in the format "lines", a sentence on each line."""

from collections.abc import Iterator
from itertools import chain

from lisa_tf.documents.document import Block, Document
from lisa_tf.documents.parts import gather_parts
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields the documents. Each line break counts as one character."""
    if source.format == "lines":
        for number, row in source.rows():
            text = row.removesuffix("\n")
            blocks = (Block("sentence", 0, len(text)),)
            document = Document(number - 1, text, blocks, file=source.file, line=number)
            yield source.find_fault(row, number) or document
        return
    pieces = source.pieces()
    first = next(pieces, "")
    if first.startswith(("{\\rtf", "%PDF-")):
        name, cure = (
            ("PDF", "Pass --input_format pdf.") if first[0] == "%" else ("RTF", "Save it as .docx.")
        )
        raise source.error(f"this is {name}, not plain text", cure)
    yield from gather_parts(chain([first], pieces), Document(source.id, "", file=source.file))
