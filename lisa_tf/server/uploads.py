"""Reads a file that the page sends, in memory, with the readers of `lisa events`."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from lisa_tf.documents.document import Document
from lisa_tf.documents.readers import columns_of, read_source
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Selection, position_of
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.views.cells import to_text

MAX_CHARACTERS = 2_000_000
"""The limit on the text of one upload. It gives about 50,000 events."""
_CHARACTERS_IN_A_ROW = 20  # What an empty row counts as, so that their number has a limit too.
_ROWS_SAMPLED, _COLUMNS_TRIED, _EXAMPLE_CHARACTERS = 20, 5, 200

# Some cures name a flag of the command line. These say what to do in the page.
_CURES = {
    "--encoding": "If it is text, choose its encoding above. If not, check its suffix.",
    "--": "Mend the file, or read it with the command `lisa events`, which has more options.",
}


@dataclass
class Upload:
    """The documents of a file, and a message for everything in it that was left out."""

    documents: list[Document] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_upload(source: Source, selection: Selection, cancelled: threading.Event) -> Upload:
    """Reads the whole file, unless `cancelled` is set meanwhile.

    Raises:
        LisaError: Nothing in it can be read, or it has too much text.
    """
    upload, errors, size = Upload(), [], 0
    with _warnings_of_readers() as warnings:
        for outcome in read_source(source, selection):
            if isinstance(outcome, CorpusError):
                errors.append(outcome)
            else:
                upload.documents.append(outcome)
                size += len(outcome.text)
            check_size(size + _CHARACTERS_IN_A_ROW * (len(upload.documents) + len(errors) - 1))
            if cancelled.is_set():
                break
    if errors and not upload.documents:
        raise errors[0]
    upload.problems = [*warnings, *map(describe_error, errors)]
    return upload


def check_size(characters: int) -> None:
    """Refuses more text than the page takes."""
    if characters > MAX_CHARACTERS:
        cause = f"the text is past this page's limit of {MAX_CHARACTERS:,} characters"
        raise LisaError(cause, "Split it, or use the command `lisa events`, which has no limit.")


def describe_columns(source: Source) -> list[dict[str, Any]]:
    """Returns a table's columns, each with an example. One is marked as the likeliest text."""
    found = [str(name) for name in columns_of(source) or () if name]
    names = tuple(name for name in found if found.count(name) == 1)
    samples = (_first_rows(source, Selection(name, keep=names)) for name in names[:_COLUMNS_TRIED])
    rows = next(filter(None, samples), [])
    if not names or (not rows and "words" in names):  # JSON may hold sentences that are split.
        return []
    cells = {name: [to_text(row.get(name)) for row in rows] for name in names}
    wordiest = max(names, key=lambda name: sum(len(cell.split()) for cell in cells[name]))
    named_text = position_of(names, "text")
    return [
        {
            "name": name,
            "example": next(filter(None, cells[name]), "")[:_EXAMPLE_CHARACTERS],
            "isText": name == (wordiest if named_text is None else names[named_text]),
        }
        for name in names
    ]


def _first_rows(source: Source, selection: Selection) -> list[Mapping[str, Any]]:
    """Returns none if the selected column cannot be text, as a list in JSON cannot."""
    outcomes = islice(read_source(source, selection), _ROWS_SAMPLED)
    return [outcome.metadata for outcome in outcomes if isinstance(outcome, Document)]


def describe_error(error: LisaError) -> str:
    """Returns an error's place, cause and cure, in words that suit the page."""
    cure = next((own for flag, own in _CURES.items() if flag in error.cure), error.cure)
    place = f"{error.path}, line {error.line}" if error.line else error.path
    cause = f"{place}: {error.cause}" if place else error.cause[:1].upper() + error.cause[1:]
    return f"{cause}. {cure}".strip()


@contextmanager
def _warnings_of_readers() -> Iterator[list[str]]:
    """Collects what the readers log in this thread, such as a PDF's pages that have no text."""
    messages: list[str] = []
    thread = threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                messages.append(record.getMessage())

    logger, collector = logging.getLogger("lisa_tf.documents"), Collector(logging.WARNING)
    logger.addHandler(collector)
    try:
        yield messages
    finally:
        logger.removeHandler(collector)
