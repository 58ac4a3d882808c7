"""Documents, as the lines that prose is split from.

A line is a raw `Sentence` with its line break, its `start` in the document, and that one's `id`.
A piece with neither words nor raw text ends each document.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.files import StrPath, read_lines

END = Sentence((), text="", offsets=())


def lines_of(document: Sentence) -> Iterator[Sentence]:
    """Yields the lines of a raw text. What is blank, or has words or predicates, stays whole."""
    text = document.text or ""
    if not (document.is_raw and text.strip()) or document.frames is not None or document.heads:
        yield replace(document, is_request=True)
        return
    lines = text.splitlines(keepends=True)
    yield from placed(replace(document, text=line, is_request=False) for line in lines)


def lines_of_file(path: StrPath, document: Sentence) -> Iterator[Sentence]:
    """Yields a file's lines as those of `document`. A line break counts as one character."""
    return placed(replace(document, text=f"{line}\n", line=n) for n, line in read_lines(path))


def placed(lines: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields one document's lines, each with its `start`, and then its end."""
    start = 0
    for line in lines:
        yield replace(line, start=start)
        start += len(line.text or "")
    yield END
