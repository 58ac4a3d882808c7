"""CSV and TSV with a header: a document in each row."""

import csv
import re
from collections.abc import Iterator, Sequence

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import CorpusError
from lisa_tf.files import MAX_LINE_LENGTH, StrPath, read_lines

_DELIMITERS = "\t,;|"  # With one column there is none, and a tab is the least likely in its text.
_EXCELS_HINT = re.compile(r"sep=.", re.IGNORECASE)


def is_header(line: str, text_column: str | None = None) -> bool:
    """Whether a first line names a column of text among others, and is no sentence."""
    cells = _split_header(line)[1]
    is_terse = not re.search(r", |[.!?]$", line.rstrip())
    return len(cells) > 1 and is_terse and _position(cells, text_column or "text") is not None


def read_rows(
    path: StrPath, text_column: str | None = None, id_column: str | None = None
) -> Iterator[Sentence]:
    """Yields a raw sentence for each row. By default the columns are `text` and, if any, `id`."""
    records = _records(path)
    number, header = next(records, (1, []))
    text = find_column(header, text_column or "text", "--text_column", path, number)
    name = _position(header, "id")
    if id_column:
        name = find_column(header, id_column, "--id_column", path, number)
    for number, row in records:
        if len(row) <= max(text, name or 0) or any(map(str.strip, row[len(header) :])):
            cause = f"the row has {len(row)} cell(s), but the header has {len(header)}"
            cure = "Put quotes around a cell that holds the separator or a line break."
            raise CorpusError(cause, cure, path, number)
        identifier = None if name is None else row[name]
        yield Sentence((), text=row[text], id=identifier, path=str(path), line=number)


def find_column(header: Sequence[str], name: str, flag: str, path: StrPath, line: int) -> int:
    """Returns the position of the one column called `name`, or lists those that there are."""
    position = _position(header, name)
    if position is None or header.count(header[position]) > 1:
        found = ", ".join(repr(cell[:40]) for cell in header[:30]) or "none"
        amount = "no column" if position is None else "more than one column"
        cause = f"there is {amount} called {name!r}; the columns are {found}"
        raise CorpusError(cause, f"Name one with {flag}.", path, line)
    return position


def _position(header: Sequence[str], name: str) -> int | None:
    folded = [cell.strip().casefold() for cell in header]
    if name in header:
        return header.index(name)
    return folded.index(name.casefold()) if name.casefold() in folded else None


def _split_header(line: str) -> tuple[str, list[str]]:
    """The delimiter is the one that makes the most columns."""
    cells = {mark: next(csv.reader([line[:100_000]], delimiter=mark), []) for mark in _DELIMITERS}
    return max(cells.items(), key=lambda pair: len(pair[1]))


def _records(path: StrPath) -> Iterator[tuple[int, list[str]]]:
    """Yields the header and each row that is not blank, with the line that it starts on."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    lines = read_lines(path)
    number, line = next(
        (p for p in lines if p[1].strip() and not _EXCELS_HINT.fullmatch(p[1])), (1, "")
    )
    delimiter, header = _split_header(line)
    yield number, header
    consumed: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for pair in lines:
            consumed.append(pair)
            yield pair[1] + "\n"

    reader = csv.reader(feed(), delimiter=delimiter, strict=True)
    while True:
        consumed.clear()
        try:
            row = next(reader, None)
        except csv.Error as error:
            if delimiter != "\t" or len(consumed) > 1:
                cure = 'Close the quote, and write "" for a quote within a cell.'
                raise CorpusError(
                    f"the row is malformed ({error})", cure, path, consumed[0][0]
                ) from error
            row = consumed[0][1].split("\t")  # Much TSV has no quoting, and quotes are its text.
        if row is None:
            return
        if any(map(str.strip, row)):
            yield consumed[0][0], row
