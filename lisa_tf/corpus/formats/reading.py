"""Finds the files that a path means, and chooses the reader for each."""

import glob
import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from lisa_tf.corpus.formats.bio import Columns, read_bio
from lisa_tf.corpus.formats.column_reader import read_columns
from lisa_tf.corpus.formats.deep_srl import read_deep_srl
from lisa_tf.corpus.formats.jsonl import read_jsonl
from lisa_tf.corpus.formats.layouts import LAYOUTS
from lisa_tf.corpus.formats.lines import read_tokens
from lisa_tf.corpus.formats.recognition import named_format, recognise, recognise_beside_prose
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import CorpusError
from lisa_tf.files import STDIN, Pipe, StrPath

logger = logging.getLogger(__name__)

_READERS: dict[str, Callable[[StrPath], Iterator[Sentence]]] = {
    **{name: partial(read_columns, name=name) for name in LAYOUTS},
    "deep_srl": read_deep_srl,
    "jsonl": read_jsonl,
    "tokens": read_tokens,
}
FORMATS = ("bio", *sorted(_READERS))
MAX_CORPUS_BYTES = 4_000_000_000
MAX_CORPUS_WORDS = 30_000_000


def list_files(path: StrPath) -> list[StrPath]:
    """Returns a file; or those that match a pattern; or those in a folder, at any depth."""
    if path == STDIN or isinstance(path, Pipe):
        return [path if isinstance(path, Pipe) else Pipe(STDIN)]
    if Path(path).exists() and not Path(path).is_dir():
        return [path]
    if Path(path).is_dir():
        return _corpus_in(Path(path))
    matches = sorted(glob.glob(str(Path(path).expanduser()), recursive=True))  # noqa: PTH207
    if not matches:
        raise CorpusError("there is no such file", "Check the path.", path)
    return list(dict.fromkeys(file for match in matches for file in list_files(match)))


def format_of(path: StrPath, default: str = "bio") -> str:
    """Returns the format of a file, or `default` if it cannot be told."""
    return (recognise_beside_prose if default == "text" else recognise)(path) or default


def read_sentences(
    path: StrPath, file_format: str | None = None, columns: Columns | None = None
) -> Iterator[Sentence]:
    """Yields sentences one by one.

    Args:
        path: A file, which may be gzipped; a pattern; a folder; or "-" for standard input.
        file_format: One of `FORMATS`. By default it is recognised, or else "bio".
        columns: The layout of a "bio" file.
    """
    for file in list_files(path):
        name = file_format or format_of(file)
        yield from read_bio(file, columns or Columns()) if name == "bio" else _READERS[name](file)


def read_corpus(
    paths: Iterable[StrPath], columns: Columns | None = None, file_format: str | None = None
) -> list[Sentence]:
    """Returns the sentences of `stream_corpus` as a list; or refuses too large a corpus."""
    corpus, words = [], 0
    too_large = "Split it, or use a part: the corpus is held in memory."
    for path in paths:
        size = sum(Path(file).stat().st_size for file in list_files(path) if file != STDIN)
        if size > MAX_CORPUS_BYTES:
            raise CorpusError(
                f"this is past the limit of {MAX_CORPUS_BYTES:,} bytes", too_large, path
            )
        for sentence in stream_corpus([path], columns, file_format):
            if (words := words + len(sentence)) > MAX_CORPUS_WORDS:
                raise sentence.refusal(
                    f"is past the limit of {MAX_CORPUS_WORDS:,} words", too_large
                )
            corpus.append(sentence)
    return corpus


def stream_corpus(
    paths: Iterable[StrPath], columns: Columns | None = None, file_format: str | None = None
) -> Iterator[Sentence]:
    """Yields the sentences that a model is to read: each path must have some, with words."""
    for path in paths:
        sentence = None
        for sentence in filter(None, read_sentences(path, file_format, columns)):
            if not sentence.has_words:
                cure = "Join them with `lisa convert`, and --words FILE or --parse_file FILE."
                raise CorpusError("the file holds roles but no words", cure, sentence.path)
            yield sentence
        if sentence is None:
            raise CorpusError("the file holds no sentences", "Check the path.", path)


def _corpus_in(folder: Path) -> list[StrPath]:
    """Lists a corpus's files, without hidden ones, `_skel` files, or those of no known format."""
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    files = [f for f in found if not any(p.startswith(".") for p in f.relative_to(folder).parts)]
    if not files:
        raise CorpusError("the folder holds no files", "Check the path.", folder)
    files = [file for file in files if not file.name.endswith("_skel")] or files
    # CoNLL-2012 has each document twice: with gold trees and tags, and with automatic ones.
    twins = {
        f.with_name(f.name.replace("gold_conll", "auto_conll"))
        for f in files
        if "gold_conll" in f.name
    }
    files = [file for file in files if file not in twins]
    formats = {file: _format_if_text(file) for file in files}
    examples = {name: file for file, name in formats.items() if name}
    if len(examples) > 1:
        listed = ", ".join(f"{file.name} is {name}" for name, file in examples.items())
        cure = f"Choose by a pattern in quotes, such as '{folder}/**/*.bio'."
        raise CorpusError(f"the folder holds several formats: {listed}", cure, folder)
    skipped = [file for file in files if examples and not formats[file]]
    if skipped:
        logger.warning(
            "Skipping %d file(s) of no known format, such as %s.", len(skipped), skipped[0]
        )
    return [file for file in files if formats[file] or not examples]


def _format_if_text(file: Path) -> str | None:
    try:
        return recognise(file)
    except CorpusError:
        return named_format(file)
