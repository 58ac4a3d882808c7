"""Finds and reads what `predict` and `events` are given."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Any

from lisa_tf.documents.document import Document
from lisa_tf.documents.finding import find_sources
from lisa_tf.documents.parts import gather_parts
from lisa_tf.documents.readers import read_source
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection
from lisa_tf.errors import CorpusError
from lisa_tf.files import STDIN
from lisa_tf.labeler.streams import bursts

logger = logging.getLogger(__name__)

PAUSE = 0.02
"""If standard input is silent for so many seconds, what has come so far is answered."""

_PAUSE_WITHIN_A_SENTENCE = 1.0
_ENDS_A_SENTENCE = re.compile(r"(^|[.!?][\"'\u201d\u2019)]?)\s*$")


@dataclass(frozen=True)
class Inputs:
    """The command's TEXT or its paths, and how to read them."""

    text: str | None
    paths: Sequence[str]
    input_format: str | None
    encoding: str
    selection: Selection

    def sources(self) -> Iterator[Source]:
        """Yields each file, except the one that the shell has sent standard output to."""
        if self.text is not None:
            data = self.text.encode(errors="replace")
            yield Source(STDIN, self.input_format or "text", 0, data=data)
            return
        output = status_of(sys.stdout)
        paths = self.paths or [STDIN]
        for source in find_sources(paths, self.input_format, self.encoding, self.selection):
            if not is_same_file(source, output):
                yield source
            elif not source.is_listed:
                raise source.error("the output would replace an input", "Choose another name.")


def status_of(file: Any) -> os.stat_result | None:
    """Returns the status of a path or an open stream, if it is a plain file."""
    with suppress(OSError, ValueError):
        target = file if isinstance(file, str) else file.fileno()
        if os.path.isfile(target):  # noqa: PTH113 (it may be a descriptor)
            return os.stat(target)  # noqa: PTH116
    return None


def is_same_file(source: Source, other: os.stat_result | None) -> bool:
    """Whether a source is that file: by its name, through a link, or as standard input."""
    if other is None or source.data is not None:
        return False
    own = status_of(sys.stdin if source.name == STDIN else source.name)
    return own is not None and os.path.samestat(own, other)


def is_live(source: Source) -> bool:
    """Whether a source is a pipe or a terminal, whose writer may be waiting for an answer."""
    return source.stream is not None and status_of(source.stream) is None


def read_in_bursts(
    source: Source, selection: Selection, pause: float
) -> Iterator[Iterable[Outcome]]:
    """Yields what a live source sends between each of its pauses and the next."""
    if source.format != "text":
        yield from bursts(read_source(source, selection), lambda _: pause)
        return

    def patience(line: str) -> float:
        return pause if _ENDS_A_SENTENCE.search(line[-80:]) else _PAUSE_WITHIN_A_SENTENCE

    following = Document(source.id, "", file=source.file)

    def parts(lines: Iterable[str]) -> Iterator[Document]:
        nonlocal following
        for part in gather_parts(lines, following):
            following = replace(following, offset=part.offset + len(part.text))
            yield part

    yield from map(parts, bursts(source.pieces(), patience))


def read_streams(
    sources: Iterable[Source], selection: Selection, pause: float = PAUSE
) -> Iterator[Iterable[Outcome]]:
    """Yields streams of documents. Each must be answered in full before the next is read."""
    for are_live, group in groupby(sources, is_live):
        if are_live:
            for source in group:
                yield from read_in_bursts(source, selection, pause)
        else:
            yield chain.from_iterable(read_source(source, selection) for source in group)


class Failures:
    """Reports rows and files that cannot be read, and lets the others through."""

    def __init__(self) -> None:
        self.count = 0

    def skip(self, outcomes: Iterable[Outcome]) -> Iterator[Document]:
        """Yields the documents, and logs the errors."""
        for outcome in outcomes:
            if isinstance(outcome, CorpusError):
                self.count += 1
                for line in str(outcome).split("\n"):
                    logger.error("%s", line)
            else:
                yield outcome
