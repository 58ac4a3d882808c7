"""Chooses the reader for a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lisa_tf.corpus.bio import Columns, read_bio
from lisa_tf.corpus.conllu import read_conllu
from lisa_tf.corpus.props import read_props
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.text import read_tokens
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath

_READERS = {"conllu": read_conllu, "props": read_props, "tokens": read_tokens}
FORMATS = ("bio", *_READERS)


def format_of(path: StrPath, default: str = "bio") -> str:
    """Returns the format that a file's name ends with, before any `.gz`."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    return suffix if suffix in FORMATS else default


def read_sentences(
    path: StrPath, file_format: str | None = None, columns: Columns | None = None
) -> Iterator[Sentence]:
    """Yields a file's sentences one by one.

    Args:
        path: The file, which may be gzipped, or "-" for standard input.
        file_format: One of `FORMATS`; by default the file's suffix, or else "bio".
        columns: The layout of a "bio" file.
    """
    file_format = file_format or format_of(path)
    if file_format == "bio":
        return read_bio(path, columns or Columns())
    return _READERS[file_format](path)


def read_corpus(paths: Iterable[StrPath], columns: Columns | None = None) -> list[Sentence]:
    """Returns the sentences of files that a model is to read: each must have some, with words."""
    corpus = []
    for path in paths:
        sentences = [sentence for sentence in read_sentences(path, columns=columns) if sentence]
        if not sentences:
            raise CorpusError("the file holds no sentences", "Check the path.", path)
        if not sentences[0].has_words:
            raise CorpusError("the file holds roles but no words", "Pass a .bio file.", path)
        corpus += sentences
    return corpus
