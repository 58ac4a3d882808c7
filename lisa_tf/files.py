"""Reading users' text files, and writing folders that are either whole or absent."""

import gzip
import hashlib
import io
import json
import lzma
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from lisa_tf.errors import CorpusError, ModelError

StrPath = str | os.PathLike[str]

STDIN = "-"
MAX_LINE_LENGTH = 1_000_000
CHECKSUMS = "checksums.json"

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_MOST_BLANK_LINES = 100
_PARTIAL = ".partial-"


class Pipe(str):
    """The path of standard input, whose first lines can be looked at and then still be read."""

    @cached_property
    def parts(self) -> tuple[list[tuple[int, str]], Iterator[tuple[int, str]]]:
        """The lines up to the first that is not blank, and the rest."""
        head, rest = [], read_lines(STDIN)
        for pair in islice(rest, _MOST_BLANK_LINES):
            head.append(pair)
            if pair[1].strip():
                break
        return head, rest


def first_line(path: StrPath) -> str:
    """Returns the first line that is not blank; "" for a named pipe, which cannot be read twice."""
    if isinstance(path, Pipe):
        lines: Iterable[tuple[int, str]] = path.parts[0]
    else:
        lines = read_lines(path) if Path(path).is_file() else ()
    return next((line for _, line in lines if line.strip()), "")


def read_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    """Yields the numbered lines of a UTF-8 file, its `.gz` or `.xz`, or standard input ("-")."""
    if isinstance(path, Pipe):
        yield from chain(*path.parts)
        return
    try:
        with nullcontext(_stdin()) if path == STDIN else _opener(path)(path, "rb") as stream:
            yield from decode_lines(stream, path)
    except (gzip.BadGzipFile, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = f"the {'xz' if _opener(path) is lzma.open else 'gzip'} data is damaged ({error})"
        raise CorpusError(cause, "Copy or compress the file again.", path) from error
    except OSError as error:
        raise CorpusError(
            f"cannot read the file ({error.strerror})", "Check the path.", path
        ) from error


def decode_lines(stream: IO[bytes], path: StrPath) -> Iterator[tuple[int, str]]:
    """Yields the numbered lines of `stream`, without line ends. `path` names it in errors."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        line = line.removesuffix("\n")
        if len(line) > MAX_LINE_LENGTH:
            cause = f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            raise CorpusError(cause, "Break it into shorter lines.", path, number)
        if _NOT_TEXT.search(line):
            cure = (
                "Save it as UTF-8; in Excel, as CSV UTF-8. If it is gzipped, end its name with .gz."
            )
            raise CorpusError("this is not UTF-8 text", cure, path, number)
        yield number, line
    text.detach()


@contextmanager
def atomic_directory(target: Path) -> Iterator[Path]:
    """Yields an empty folder that takes the place of `target` once it is complete and on disk."""
    partial = _partial_name(target)
    partial.mkdir(parents=True)
    try:
        yield partial
        for path in _files_under(partial):
            with path.open("rb") as file:
                os.fsync(file.fileno())
        if target.exists():
            remove_directory(target)
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


@contextmanager
def atomic_text_file(target: Path) -> Iterator[IO[str]]:
    """Yields a file, compressed if its name says so, that becomes `target` once it is complete."""
    partial = _partial_name(target)
    try:
        with _opener(target)(partial, "wt", encoding="utf-8", errors="replace") as file:
            yield file
        partial.replace(target)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(target)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(target: Path, text: str) -> None:
    """Writes a text file that readers see whole or not at all."""
    with atomic_text_file(target) as file:
        file.write(text)


def remove_directory(directory: Path) -> None:
    """Removes a folder such that an interruption leaves no part of it under its name."""
    shutil.rmtree(directory.rename(_partial_name(directory)))


def remove_partial_directories(parent: Path) -> None:
    """Clears what killed writers left in `parent`. The caller must be its only writer."""
    for path in parent.glob(f"{_PARTIAL}*"):
        if path.is_file():
            path.unlink()
        shutil.rmtree(path, ignore_errors=True)


def checksum(path: Path) -> str:
    """Returns a file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_checksums(directory: Path, name: str = CHECKSUMS) -> None:
    """Records the checksum of every file under `directory`, in the file `name` there."""
    sums = {p.relative_to(directory).as_posix(): checksum(p) for p in _files_under(directory)}
    (directory / name).write_text(json.dumps(sums, indent=1), encoding="utf-8")


def verify_checksums(
    directory: Path, name: str = CHECKSUMS, only: Iterable[str] | None = None
) -> None:
    """Raises a `ModelError` that names the first file, or first of `only`, that has changed."""
    record = read_json(directory / name)
    for relative in only or record:
        path, expected = directory / relative, record.get(relative)
        if not path.is_file():
            raise ModelError("the file is missing", "Copy the model again, whole.", path)
        if checksum(path) != expected:
            cause = "the file was changed or cut short after it was saved (its checksum differs)"
            raise ModelError(cause, "Copy the model again, whole.", path)


def read_json(path: Path) -> dict[str, Any]:
    """Reads a JSON object that belongs to a model."""
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        cause = f"cannot read the file ({error.strerror})"
        raise ModelError(cause, "Copy the model again, whole.", path) from error
    except ValueError as error:
        raise ModelError(f"this is not JSON ({error})", "Copy the file again.", path) from error
    if not isinstance(content, dict):
        raise ModelError("this is not a JSON object", "Copy the file again.", path)
    return content


def _stdin() -> IO[bytes]:
    """A thread that waits on the buffered stream holds its lock, and Python would abort on exit."""
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


def _opener(path: StrPath) -> Any:
    return {".gz": gzip.open, ".xz": lzma.open}.get(Path(path).suffix.lower(), open)


def _partial_name(target: Path) -> Path:
    return target.with_name(f"{_PARTIAL}{uuid.uuid4().hex}")


def _files_under(directory: Path) -> list[Path]:
    return sorted(path for path in directory.rglob("*") if path.is_file())
