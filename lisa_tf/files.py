"""Reading users' text files, and writing files and folders that are whole or absent."""

import gzip
import io
import json
import lzma
import os
import re
import shutil
import signal
import stat
import sys
import tempfile
import threading
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from lisa_tf.errors import CorpusError, LisaError, ModelError

StrPath = str | os.PathLike[str]

STDIN = "-"
MAX_LINE_LENGTH = 1_000_000
LOCK = ".lock"

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_MOST_BLANK_LINES = 100
_PARTIAL = ".partial-"
_COMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_unfinished: set[Path] = set()  # What this process must remove if it is told to stop.


class Pipe(str):
    """The path of standard input or a pipe. Its first lines can be peeked at, and then read."""

    stream: IO[bytes] | None = None

    @classmethod
    def of(cls, path: str, stream: IO[bytes]) -> "Pipe":
        """Returns the path of a pipe that is open already."""
        pipe = cls(path)
        pipe.stream = stream
        return pipe

    @cached_property
    def parts(self) -> tuple[list[tuple[int, str]], Iterator[tuple[int, str]]]:
        """The lines up to the first that is not blank, and the rest."""
        head, rest = [], _read_stream(str(self), self.stream)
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
    yield from chain(*path.parts) if isinstance(path, Pipe) else _read_stream(path, None)


def _read_stream(path: StrPath, stream: IO[bytes] | None) -> Iterator[tuple[int, str]]:
    with open_bytes(path, stream) as opened:
        yield from decode_lines(opened, path)


@contextmanager
def open_bytes(path: StrPath, stream: IO[bytes] | None = None) -> Iterator[IO[bytes]]:
    """Opens a file or standard input, and unpacks it if its name ends with `.gz` or `.xz`.

    Args:
        stream: The file's bytes, if it is open already or is not on disk.
    """
    suffix = Path(path).suffix.lower()
    try:
        with ExitStack() as stack:
            if stream is None:
                stream = _stdin() if path == STDIN else stack.enter_context(Path(path).open("rb"))
            yield (
                stack.enter_context(_COMPRESSORS[suffix](stream))
                if suffix in _COMPRESSORS
                else stream
            )
    except (gzip.BadGzipFile, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = f"the {'xz' if suffix == '.xz' else 'gzip'} data is damaged ({error})"
        raise CorpusError(cause, "Copy or compress the file again.", path) from error
    except OSError as error:
        cause = f"cannot read the file ({error.strerror})"
        raise CorpusError(cause, "Check the path.", path) from error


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
    with _removed_afterwards(_partial_name(target)) as partial:
        partial.mkdir(parents=True)
        yield partial
        for path in files_under(partial):
            if os.access(path, os.W_OK):  # Windows flushes only a file that is open for writing.
                with path.open("r+b") as file:
                    os.fsync(file.fileno())
        if target.exists():
            remove_directory(target)
        partial.rename(target)


@contextmanager
def atomic_file(target: Path) -> Iterator[IO[bytes]]:
    """Yields a file, compressed if its name says so, that becomes `target` once it is complete.

    If `target` is a link, the file that it points to is replaced. Its permissions are kept.
    """
    compress = _COMPRESSORS.get(target.suffix.lower())
    real = Path(os.path.realpath(target))
    with _removed_afterwards(_partial_name(real)) as partial:
        try:
            with partial.open("wb") as file:
                if real.exists():
                    _copy_permissions(real, partial)
                if compress:
                    with compress(file, "wb") as packed:
                        yield packed
                else:
                    yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(real)
        except OSError as error:
            if error.filename in (None, str(partial)):
                error.filename = str(target)
            raise


@contextmanager
def atomic_text_file(target: Path) -> Iterator[IO[str]]:
    """As `atomic_file`, for UTF-8 text."""
    with atomic_file(target) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", errors="replace")
        yield text
        text.detach()


@contextmanager
def scratch_directory() -> Iterator[Path]:
    """Yields a private temporary folder, which is removed even if the process is told to stop."""
    with _removed_afterwards(Path(tempfile.mkdtemp())) as folder:
        yield folder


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
        _remove(path)


def lock_folder(folder: Path, busy: LisaError) -> AbstractContextManager[Any]:
    """Makes a folder if need be, and takes its lock. It raises `busy` if another process has it."""
    from filelock import FileLock, Timeout  # The light install does without it.

    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout as error:
        raise busy from error


def files_under(directory: Path) -> list[Path]:
    """Returns the files in a folder and its subfolders, sorted."""
    return sorted(path for path in directory.rglob("*") if path.is_file())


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
    """Returns it unbuffered: Python aborts on exit if a thread is waiting on the buffered one."""
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


@contextmanager
def _removed_afterwards(path: Path) -> Iterator[Path]:
    """Removes `path` after the block, or on SIGTERM, which skips Python's `finally` clauses."""
    is_main = threading.current_thread() is threading.main_thread()
    is_guard = is_main and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    if is_guard:
        signal.signal(signal.SIGTERM, _clean_up_and_stop)
    _unfinished.add(path)
    try:
        yield path
    finally:
        _remove(path)
        _unfinished.discard(path)
        if is_guard:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _clean_up_and_stop(number: int, _frame: object) -> None:
    for path in list(_unfinished):
        _remove(path)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
    shutil.rmtree(path, ignore_errors=True)


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # Only root may give a file away, but anyone may keep its group.
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
    target.chmod(stat.S_IMODE(status.st_mode))


def _partial_name(target: Path) -> Path:
    return target.with_name(f"{_PARTIAL}{uuid.uuid4().hex}")
