"""Reads coreference from CoNLL-2012 files: the word in column 4, and its brackets in the last."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from lisa_tf.corpus.coreference.brackets import OpenMentions
from lisa_tf.corpus.coreference.records import CoreferenceText
from lisa_tf.corpus.coreference.spacing import join_words
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath, read_lines

_BRACKET = re.compile(r"(\()?(\d+)(\))?")
_CELL = re.compile(r"[-_*]|(\|?(\(\d++\)?|\d++\)))++")
_WORD = 3


class _Row(NamedTuple):
    word: str
    brackets: str
    line: int


def read_conll12(path: StrPath) -> Iterator[CoreferenceText]:
    """Yields each part that `#begin document` starts, with its words spaced as they are printed."""
    name = str(path)
    sentences: list[list[_Row]] = [[]]
    for number, line in chain(read_lines(path), [(0, "#end document")]):
        if line.startswith(("#begin document", "#end document")):
            if any(sentences):
                yield _to_text(name, sentences, path)
            name, sentences = line.removeprefix("#begin document").strip(), [[]]
        elif not line.strip():
            sentences.append([])
        elif not line.startswith("#"):
            cells = line.split()
            if len(cells) < _WORD + 2 or not _CELL.fullmatch(cells[-1]):
                cause = "this is not a row of CoNLL-2012 coreference"
                cure = "Put the word in column 4, and in the last column - or brackets like (3|(5)."
                raise CorpusError(cause, cure, path, number)
            sentences[-1].append(_Row(cells[_WORD], cells[-1], number))


def _to_text(name: str, sentences: list[list[_Row]], path: StrPath) -> CoreferenceText:
    text, offsets = join_words([[row.word for row in rows] for rows in sentences])
    mentions = OpenMentions(path)
    for row, (start, end) in zip(chain(*sentences), chain(*offsets), strict=True):
        for opens, entity, closes in _BRACKET.findall(row.brackets):
            if opens:
                mentions.open(entity, start, row.line)
            if closes:
                mentions.close(entity, end, row.line)
    return CoreferenceText(name, text, mentions.finish())
