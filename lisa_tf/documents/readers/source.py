"""A file to be read, wherever its bytes are, and the limits on its size."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from lisa_tf.corpus import Columns
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.files import MAX_LINE_LENGTH, STDIN, open_bytes

MAX_BYTES = 500_000_000
"""The limit on a file that is read whole. Text and most tables are streamed, and have none."""
MAX_UNPACKED_UPLOAD = 100_000_000
"""The limit on what a file in memory unpacks to."""

# What `errors="surrogateescape"` leaves; or the zeros of UTF-16, which are valid in UTF-8.
_UNDECODED = re.compile("[\udc80-\udcff]|\0[^\0]\0[^\0]")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # Office wraps a file in this container to encrypt it.
_EVENT_COLUMNS = {"sentence", "event", "predicate", "roleset", "agent", "patient"}


class OwnOutput(Exception):  # noqa: N818 (it is no error)
    """A table or a page in a folder is the output of an earlier run, and is left out."""


@dataclass(frozen=True, slots=True)
class Source:
    """A file on disk, in memory (`data`), or that can be read only once (`stream`).

    Attributes:
        name: Its path or its name, or "-" for standard input.
        format: One of `READERS`.
        id: The id of its document, if it is not a table.
        is_listed: It was found in a folder or by a pattern, and not named by the user.
        path: Where it is on disk, if that is not `name`.
        columns: Its layout, if its format is "bio".
    """

    name: str
    format: str
    id: Any = None
    encoding: str = "utf-8"
    is_listed: bool = False
    path: str | None = None
    columns: Columns | None = None
    data: bytes | None = None
    stream: IO[bytes] | None = None

    @property
    def file(self) -> str | None:
        """What the column `file` says."""
        return None if self.name == STDIN else self.name

    def error(self, cause: str, cure: str, line: int | None = None) -> CorpusError:
        """Returns an error that points at this file."""
        return CorpusError(cause, cure, self.name, line)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Opens its bytes, unpacking a `.gz` or `.xz`."""
        if self.data is None:
            with open_bytes(self.path or self.name, self.stream) as stream:
                yield stream
        else:
            with open_bytes(self.name, io.BytesIO(self.data)) as stream:
                yield io.BytesIO(self._read_at_most(stream, MAX_UNPACKED_UPLOAD))

    def read_bytes(self) -> bytes:
        """Returns all of its bytes."""
        with self.open() as stream:
            return self._read_at_most(stream, MAX_BYTES)

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """Opens its bytes for a library that jumps about in them."""
        if self.stream is not None or self.name.lower().endswith((".gz", ".xz")):
            yield io.BytesIO(self.read_bytes())
        else:
            with self.open() as stream:
                yield stream

    @contextmanager
    def open_office_file(self, limit: int) -> Iterator[IO[bytes]]:
        """Opens a Word or Excel file: a zip archive, whose XML may unpack to `limit` bytes."""
        limit = limit if self.data is None else min(limit, MAX_UNPACKED_UPLOAD)
        with self.open_seekable() as stream, self.blaming_the_file():
            if stream.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
                cause = "the file is locked with a password, or is in the format of Office 2003"
                raise self.error(cause, f"Save it as .{self.format}, with no password.")
            with zipfile.ZipFile(stream) as archive:
                parts = [part for part in archive.infolist() if "/media/" not in part.filename]
            if sum(part.file_size for part in parts) > limit:
                cause = f"the file unpacks to more than the limit of {limit:,} bytes"
                raise self.error(cause, "Split it into several files.")
            stream.seek(0)
            yield stream

    @contextmanager
    def blaming_the_file(self) -> Iterator[None]:
        """Explains a library's failure. A damaged file makes them raise errors of every kind."""
        try:
            yield
        except (LisaError, OwnOutput, MemoryError):
            raise
        except Exception as error:
            reason = (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
            cause = f"the file is damaged, or is not {self.format} ({reason})"
            raise self.error(cause, "Open it and save it again, or check its suffix.") from error

    def lines(self, newline: str | None = None) -> Iterator[tuple[int, str]]:
        """Yields the numbered lines with their ends. Pass each to `find_fault` before using it.

        A line past `MAX_LINE_LENGTH` comes in several pieces, which share its number.

        Args:
            newline: As for `open`: by default every line break becomes "\\n".
        """
        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, "surrogateescape", newline)
            number = 1
            try:
                piece = text.readline(MAX_LINE_LENGTH + 2).removeprefix("\ufeff")
                while piece:
                    yield number, piece
                    number += piece.endswith(("\n", "\r"))
                    piece = text.readline(MAX_LINE_LENGTH + 2)
            except UnicodeError as error:  # UTF-16 cannot escape what it fails to decode.
                raise self._not_text(None) from error

    def rows(self, newline: str | None = None) -> Iterator[tuple[int, str]]:
        """Yields what `lines` does, but only the first piece of each line."""
        last = 0
        for number, line in self.lines(newline):
            if number > last:
                yield number, line
            last = number

    def find_fault(self, row: str, number: int) -> CorpusError | None:
        """Returns why one of `rows` cannot be read, if there is a reason."""
        if len(row) > MAX_LINE_LENGTH and len(row.rstrip("\r\n")) > MAX_LINE_LENGTH:
            cause = f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            return self.error(cause, "Put so long a text in a file of its own.", number)
        return self._not_text(number) if _UNDECODED.search(row) else None

    def pieces(self) -> Iterator[str]:
        """Yields the whole text, a line at a time."""
        for number, piece in self.lines():
            if _UNDECODED.search(piece):
                raise self._not_text(number)
            yield piece

    def read_text(self) -> str:
        """Returns the whole text."""
        pieces, size = [], 0
        for piece in self.pieces():
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_BYTES:
                raise self._too_large(MAX_BYTES)
        return "".join(pieces)

    def check_header(self, names: Iterable[Any]) -> None:
        """Raises `OwnOutput` for a table of events that merely lies in the input's folder."""
        if self.is_listed and is_table_of_events(names):
            raise OwnOutput

    def _read_at_most(self, stream: IO[bytes], limit: int) -> bytes:
        data = bytearray()
        while block := stream.read(1 << 20):
            data += block
            if len(data) > limit:
                raise self._too_large(limit)
        return bytes(data)

    def _too_large(self, limit: int) -> CorpusError:
        cause = f"the file holds, or unpacks to, more than the limit of {limit:,} bytes"
        return self.error(cause, "Split it into several files.")

    def _not_text(self, line: int | None) -> CorpusError:
        cure = (
            "Name its encoding, as in --encoding cp1252 or --encoding utf-16; or save it as UTF-8 "
            "(in Excel, as CSV UTF-8). If it is no text, give it the suffix of its format."
        )
        return self.error(f"this is not {self.encoding.upper()} text", cure, line)


def is_table_of_events(columns: Iterable[Any]) -> bool:
    """Whether these are the columns that `lisa events` writes."""
    return set(map(str, columns)) >= _EVENT_COLUMNS


def is_our_page(start: str) -> bool:
    """Whether HTML that starts so was written by lisa_tf."""
    return '<meta name="generator" content="lisa_tf">' in start[:1000]


def check_encoding(name: str) -> None:
    """Refuses a name that is no encoding of text."""
    try:
        "a".encode(name)
    except (LookupError, UnicodeError) as error:
        cure = "Use one of Python's names, such as cp1252, latin-1 or utf-16."
        raise LisaError(f"there is no encoding called {name!r}", cure) from error
