"""Reads word vectors from GloVe, word2vec and fastText text files."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath, decode_lines, read_lines

MAX_WORDS = 5_000_000

_CURE = "Each line must hold a word and then its numbers; convert a binary file to text first."


class WordVectors(NamedTuple):
    """Words, and their float32 `[words, width]` vectors."""

    words: list[str]
    vectors: np.ndarray


def read_word_vectors(path: StrPath, width: int | None = None) -> WordVectors:
    """Reads a text file of vectors, with or without word2vec's first line of two counts.

    Args:
        path: The file, a `.gz` of it, a `.zip`, or a file within one: `glove.zip/glove.50d.txt`.
        width: Chooses among several files in a `.zip`, by names that end like `.50d.txt`.
    """
    path = Path(path)
    archive = next((p for p in (path, *path.parents) if p.suffix == ".zip" and p.is_file()), None)
    if archive is None:
        return _parse(read_lines(path), path)
    try:
        with zipfile.ZipFile(archive) as files:
            name = _choose(files, archive, path.relative_to(archive).as_posix(), width)
            with files.open(name) as stream:
                return _parse(decode_lines(stream, archive / name), archive / name)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise CorpusError(
            f"the archive is damaged ({error})", "Download it again.", archive
        ) from error


def _choose(files: zipfile.ZipFile, archive: Path, wanted: str, width: int | None) -> str:
    names = [n for n in files.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if wanted != ".":
        chosen = [name for name in names if name == wanted]
    else:
        chosen = names if len(names) == 1 else [name for name in names if f".{width}d." in name]
    if len(chosen) != 1:
        cause = f"the archive holds {', '.join(names[:8]) or 'nothing'}"
        raise CorpusError(cause, f"Name the file to read, as in {archive}/NAME.", archive)
    return chosen[0]


def _parse(lines: Iterator[tuple[int, str]], path: StrPath) -> WordVectors:
    words: list[str] = []
    numbers = bytearray()
    width = promised = 0
    for number, line in lines:
        # Only spaces and tabs separate: GloVe has words that contain no-break spaces.
        cells = [cell for cell in line.replace("\t", " ").split(" ") if cell]
        if not cells:
            continue
        if not width and len(cells) == 2 and all(cell.isdecimal() for cell in cells):
            promised, width = map(int, cells)
            continue
        width = width or _count_numbers(cells[1:])
        if len(words) == MAX_WORDS:
            cause = f"the file runs past the limit of {MAX_WORDS:,} words"
            raise CorpusError(cause, "Keep its first lines: the commonest words.", path, number)
        numbers += _parse_vector(cells, width, path, number).tobytes()
        words.append(" ".join(cells[:-width]))
    if not words:
        raise CorpusError("the file holds no word vectors", _CURE, path)
    if len(words) < promised:
        cause = f"the first line promises {promised:,} words, but there are {len(words):,}"
        raise CorpusError(cause, "Copy the file again, or remove that line.", path, 1)
    return WordVectors(words, np.frombuffer(numbers, np.float32).reshape(-1, width))


def _parse_vector(cells: list[str], width: int, path: StrPath, line: int) -> np.ndarray:
    # A word may contain spaces, and end in a whole number, but not in a decimal fraction.
    too_wide = len(cells) > width + 1 and "." in cells[-width - 1] and _is_number(cells[-width - 1])
    try:
        if width and len(cells) > width and not too_wide:
            vector = np.array(cells[-width:], np.float32)
            if np.isfinite(vector).all():
                return vector
            raise CorpusError("the vector is not finite", "Remove the line.", path, line)
    except ValueError:
        pass
    cause = f"expected a word and {width or 'its'} numbers, found {_count_numbers(cells[1:])}"
    raise CorpusError(cause, _CURE, path, line)


def _count_numbers(cells: list[str]) -> int:
    """Returns how many numbers `cells` ends with."""
    return next((n for n, cell in enumerate(reversed(cells)) if not _is_number(cell)), len(cells))


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True
