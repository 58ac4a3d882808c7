"""CoNLL-U: tags and trees, without roles."""

import re
from collections.abc import Iterator

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.table import BLANK, format_table, read_tables, split_cells
from lisa_tf.files import StrPath

_FORM, _UPOS, _XPOS, _HEAD, _RELATION, _COLUMNS = 1, 3, 4, 6, 7, 10
_NOT_A_WORD = re.compile(r"\s*(#|\d+[-.]\d+\s)")


def read_conllu(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences, without ranges and empty nodes. Tags are XPOS, or UPOS if that is blank."""
    for table in read_tables(path, _split):
        if len(table.columns) < _COLUMNS:
            cause = f"found {len(table.columns)} column(s), but CoNLL-U has {_COLUMNS}"
            raise table.refusal(0, cause, "Write _ in each empty column.")
        for row, number in enumerate(table.columns[0]):
            if number != str(row + 1):
                cure = "Number words from 1, and put a blank line between sentences."
                raise table.refusal(row, f"expected word {row + 1}, found {number!r}", cure)
        heads = table.heads(_HEAD)
        yield Sentence(
            words=table.columns[_FORM],
            pos=table.labels(_XPOS) or table.labels(_UPOS),
            heads=heads,
            relations=table.labels(_RELATION) if heads else None,
            path=table.path,
            line=table.lines[0],
        )


def format_conllu(sentence: Sentence) -> str:
    """Returns a sentence's words, tags (as XPOS) and tree."""
    columns: list = [[BLANK] * len(sentence)] * _COLUMNS
    columns[0] = range(1, len(sentence) + 1)
    known = {_FORM: sentence.words, _XPOS: sentence.pos, _HEAD: sentence.heads}
    for column, values in {**known, _RELATION: sentence.relations}.items():
        columns[column] = values or columns[column]
    return format_table(columns)


def _split(line: str) -> list[str]:
    if _NOT_A_WORD.match(line):
        return []
    # A word may hold spaces, so they separate columns only in a line that has too few tabs.
    cells = line.strip(" \t").split("\t")
    return (
        [cell.strip(" ") or BLANK for cell in cells]
        if len(cells) >= _COLUMNS
        else split_cells(line)
    )
