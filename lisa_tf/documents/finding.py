"""Finds the files that paths, folders and patterns mean, and gives each its format and its id."""

import glob
import io
import logging
import mimetypes
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any

from lisa_tf.corpus.formats.reading import list_files
from lisa_tf.corpus.formats.recognition import is_json, recognise, recognise_beside_prose
from lisa_tf.documents.readers import CORPUS_SUFFIX, format_of, suffix_of
from lisa_tf.documents.readers.source import Source, check_encoding
from lisa_tf.documents.tables import Selection
from lisa_tf.errors import CorpusError
from lisa_tf.files import STDIN, StrPath

logger = logging.getLogger(__name__)

JOB_FILE = "_job.json"
"""Marks the folder that a sharded job writes, which is never taken for input."""

_HIDDEN = (".", "~$")  # Word and Excel keep a "~$" file beside each one that is open.
_LITTER = ("Thumbs.db", "desktop.ini", "__MACOSX", "_SUCCESS")
_HEADER = re.compile(r'(?i)(?=.*\b(?:id|text)\b)"?(?:\w+"?[,;\t|]"?)+\w+"?\r?\n')


def find_sources(
    paths: Sequence[StrPath],
    input_format: str | None = None,
    encoding: str = "utf-8",
    selection: Selection | None = None,
) -> Iterator[Source]:
    """Yields a source for each file, lazily and in a fixed order. "-" is standard input."""
    check_encoding(encoding)
    is_table = bool(selection and selection.text_column)
    sources = (
        replace(source, encoding=encoding)
        for path in paths
        for source in _sources_at(os.fspath(path), input_format, encoding, is_table)
    )
    return sources if len(paths) == 1 else _told_apart(list(sources))


def _told_apart(sources: list[Source]) -> Iterator[Source]:
    """Reads a file once if several inputs hold it, and gives namesakes their whole paths as ids."""
    unique: dict[str, Source] = {}
    for source in sources:
        unique.setdefault(os.path.realpath(source.name), source)
    counts = Counter(source.id for source in unique.values())
    return (s if counts[s.id] == 1 else replace(s, id=s.name) for s in unique.values())


def _sources_at(
    path: str, input_format: str | None, encoding: str, is_table: bool
) -> Iterator[Source]:
    if path == STDIN:
        # The interpreter cannot exit while a thread waits on the buffer of `sys.stdin` itself.
        raw: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        stream = io.BufferedReader(raw)
        yield Source(
            STDIN,
            input_format or _unnamed_format(STDIN, stream, encoding, is_table),
            0,
            stream=stream,
        )
        return
    place = Path(path) if Path(path).exists() else Path(path).expanduser()
    if place.exists() and not place.is_dir():
        yield _named_source(place, input_format, encoding, is_table)
        return
    root, matches, default = place, [str(place)], None
    if not place.exists():
        matches = sorted(glob.glob(str(place), recursive=True))  # noqa: PTH207
        if not matches:
            raise CorpusError("there is no such file", "Check the path.", path)
        root = Path(*takewhile(lambda part: not glob.has_magic(part), place.parts))
        if place.suffix and not glob.has_magic(place.suffix):  # "*.eml" asks for those files.
            default = "csv" if is_table else "text"
    if not input_format and _is_corpus(_files_in(matches)):
        # The rules for a corpus's folder leave out its skeletons and its README.
        for file in map(str, list_files(place)):
            yield Source(file, recognise(file) or "bio", _within(file, root))
    else:
        yield from _gather(_files_in(matches), root, path, input_format, default)


def _named_source(path: Path, input_format: str | None, encoding: str, is_table: bool) -> Source:
    """A file that the user named is plain text, unless its suffix or its content is a corpus's."""
    name = path.as_posix()
    found = input_format or format_of(name)
    if not path.is_file():  # A named pipe can be read only once.
        stream = path.open("rb")
        if not input_format and found in (None, "text"):
            found = _unnamed_format(name, stream, encoding, is_table)
        return Source(name, found or "text", path.name, stream=stream)
    if not input_format and found in (None, "text"):
        with path.open("rb") as file:
            found = _unnamed_format(name, file, encoding, is_table)
        if found == "text":
            is_corpus = CORPUS_SUFFIX.fullmatch(suffix_of(name))
            found = (recognise(path) if is_corpus else recognise_beside_prose(path)) or "text"
    return Source(name, found or "text", path.name)


def _unnamed_format(name: str, stream: io.BufferedReader, encoding: str, is_table: bool) -> str:
    """Returns the format of what has no telling suffix. It never reads a table as prose."""
    start = stream.peek(1000)[:1000].decode(encoding, "replace").removeprefix("\ufeff")
    if is_json(start):
        return "jsonl"
    if is_table:
        return "csv"
    if _HEADER.match(start):
        cure = "Pass --input_format csv or tsv; or if it is prose, --input_format text."
        raise CorpusError("this starts like a table, but its name does not say so", cure, name, 1)
    return "text"


def _is_corpus(files: Iterator[str]) -> bool:
    """Whether any file has a corpus's suffix, or the first is a corpus under the name of a text."""
    for number, file in enumerate(files):
        if CORPUS_SUFFIX.fullmatch(suffix_of(file)):
            return True
        is_first_text = number == 0 and format_of(file) == "text"
        if is_first_text and recognise_beside_prose(file) not in (None, "jsonl"):
            return True
    return False


def _gather(
    files: Iterator[str], root: Path, given: str, wanted: str | None, default: str | None
) -> Iterator[Source]:
    """Yields those of a folder's or a pattern's files that can be read, and warns of the others."""
    skipped: list[str] = []
    is_empty = True
    for file in files:
        found = wanted or format_of(file) or default
        if found is None or _is_media(file):
            skipped.append(file)
        else:
            is_empty = False
            yield Source(PurePath(file).as_posix(), found, _within(file, root), is_listed=True)
    cure = "If they are plain text, pass --input_format text."
    if is_empty:
        cause = "there is no file of a known format here" if skipped else "there are no files here"
        raise CorpusError(cause, cure if skipped else "Check the path.", given)
    if skipped:
        message = "Skipping %d file(s) of no known format, such as %s. %s"
        logger.warning(message, len(skipped), skipped[0], cure)


def _files_in(paths: list[str]) -> Iterator[str]:
    """Yields the files among the paths, and those in the folders, each once."""
    files = {path for path in paths if not Path(path).is_dir()}
    seen: set[str] = set()
    for path in paths:
        if path not in files:
            yield from (file for file in _files_under(path, seen) if file not in files)
        elif _is_visible(PurePath(path).name.lstrip(".")):  # A pattern may ask for dot files.
            yield path


def _files_under(folder: str, seen: set[str]) -> Iterator[str]:
    """Follows links, but enters no folder twice. It uses strings, as paths are slow to make."""
    if (real := os.path.realpath(folder)) in seen:
        return
    with os.scandir(folder) as entries:
        is_folder = {entry.name: entry.is_dir() for entry in entries}
    is_output = JOB_FILE in is_folder and bool(seen)
    seen.add(real)
    for name in () if is_output else sorted(filter(_is_visible, is_folder)):
        path = f"{folder.rstrip(os.sep)}{os.sep}{name}"
        yield from _files_under(path, seen) if is_folder[name] else [path]


def _is_visible(name: str) -> bool:
    return not name.startswith(_HIDDEN) and name not in _LITTER


def _is_media(file: str) -> bool:
    kind = mimetypes.types_map.get(f".{suffix_of(file)}", "")
    return kind.startswith(("image/", "audio/", "video/")) or suffix_of(file) in ("webp", "zip")


def _within(file: str, root: Path) -> str:
    return PurePath(file).relative_to(root).as_posix()
