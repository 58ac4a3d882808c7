"""One table from a file's suffix to its reader, shared by Python, the commands and the server.

A reader is a module with `read(source, selection)`, which yields documents. That of a table also
has `columns(source)`. A module, and its library, is imported only when a file needs it.
"""

import importlib
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from types import ModuleType

from lisa_tf.corpus.formats.reading import FORMATS as CORPUS_FORMATS
from lisa_tf.documents.document import Document
from lisa_tf.documents.libraries import needing_libraries
from lisa_tf.documents.readers.source import OwnOutput, Source, check_encoding
from lisa_tf.documents.tables import Outcome, Selection
from lisa_tf.errors import CorpusError, LisaError

logger = logging.getLogger(__name__)

READERS = {
    "text": "text",
    "lines": "text",
    "csv": "csv",
    "tsv": "csv",
    "json": "json",
    "jsonl": "json",
    "xlsx": "excel",
    "parquet": "parquet",
    "docx": "word",
    "pdf": "pdf",
    "html": "html",
    "markdown": "markdown",
} | {name: "corpus" for name in CORPUS_FORMATS if name != "jsonl"}
"""The module that reads each format."""
TABLE_FORMATS = ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")
"""These have a document in each row."""
DOCUMENT_FORMATS = ("text", "docx", "pdf", "html", "markdown")
"""Each file of these is one document."""
SUFFIXES = {
    **{name: name for name in (*TABLE_FORMATS, *DOCUMENT_FORMATS)},
    **{name: name for name in ("bio", "conll09", "conllu", "props", "tokens")},
    **{"txt": "text", "log": "text", "rst": "text", "": "text", "tab": "tsv", "ndjson": "jsonl"},
    **{"xlsm": "xlsx", "pq": "parquet", "docm": "docx", "htm": "html", "xhtml": "html"},
    **{"md": "markdown", "conllup": "conllu"},
}
"""The format that each suffix means."""
CORPUS_SUFFIX = re.compile(r"bio|props|tokens|\w*conll\w*")

# Formats that are refused by name, and what to save them as.
_UNREAD = {
    **dict.fromkeys(("doc", "rtf", "odt", "pages"), ".docx"),
    **dict.fromkeys(("xls", "xlsb", "ods", "numbers"), ".xlsx"),
    **dict.fromkeys(("ppt", "pptx", "odp", "epub"), ".pdf"),
}


def suffix_of(name: str) -> str:
    """Returns a file's suffix, in lower case and before any `.gz` or `.xz`. A number is none."""
    suffix = PurePath(re.sub(r"\.[gx]z$", "", name.lower())).suffix[1:]
    return "" if suffix.isdecimal() else suffix


def format_of(name: str) -> str | None:
    """Returns the format that a file's name says it has, if it says."""
    return SUFFIXES.get(suffix_of(name))


def source_of(
    name: str, data: bytes, input_format: str | None = None, encoding: str = "utf-8"
) -> Source:
    """Returns a source for a file that is in memory, such as an upload."""
    check_encoding(encoding)
    return Source(name, input_format or format_of(name) or "text", name, encoding, data=data)


def read_source(source: Source, selection: Selection | None = None) -> Iterator[Outcome]:
    """Yields a source's documents, and an error in the place of whatever cannot be read."""
    selection = selection or Selection()
    nothing_kept = dict.fromkeys(selection.keep)
    try:
        for outcome in _reader_of(source).read(source, selection):
            is_bare = selection.keep and isinstance(outcome, Document) and not outcome.metadata
            yield replace(outcome, metadata=nothing_kept) if is_bare else outcome
    except OwnOutput:
        logger.warning("Skipping %s, which is the output of an earlier run.", source.name)
    except CorpusError as error:
        yield error


def columns_of(source: Source) -> list[str] | None:
    """Returns the names of a table's columns; `None` if the source is no table."""
    return _reader_of(source).columns(source) if source.format in TABLE_FORMATS else None


def without_errors(outcomes: Iterable[Outcome]) -> Iterator[Document]:
    """Yields the documents, and raises the first error."""
    for outcome in outcomes:
        if isinstance(outcome, CorpusError):
            raise outcome
        yield outcome


def _reader_of(source: Source) -> ModuleType:
    if source.format not in READERS:
        raise LisaError(
            f"there is no format {source.format!r}", f"Use one of {', '.join(READERS)}."
        )
    if source.format == "text" and (other := _UNREAD.get(suffix := suffix_of(source.name))):
        raise CorpusError(f".{suffix} files cannot be read", f"Save it as {other}.", source.name)
    with needing_libraries(f"reading {source.format}", source.name):
        return importlib.import_module(f"{__name__}.{READERS[source.format]}")
