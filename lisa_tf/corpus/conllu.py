"""CoNLL-U: tags and trees; and, in Universal PropBank, roles in further columns."""

import re
from collections.abc import Iterator

from lisa_tf.corpus.head_roles import read_head_frames
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.table import BLANK, format_table, read_tables, split_cells
from lisa_tf.files import StrPath

_FORM, _UPOS, _XPOS, _HEAD, _RELATION, _COLUMNS = 1, 3, 4, 6, 7, 10
_NO_ROLES = ["#", "propbank", "=", "no-up"]
_NOT_A_WORD = re.compile(r"\s*(#|\d+[-.]\d+\s)")


def read_conllu(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences, without ranges and empty nodes. Tags are XPOS, or UPOS if that is blank."""
    for table in read_tables(path, _split):
        table.check_width(_COLUMNS, "CoNLL-U")
        table.check_numbering()
        heads = table.heads(_HEAD)
        is_left_out = any(line.split() == _NO_ROLES for line in table.skipped)
        has_roles = len(table.columns) > _COLUMNS and not is_left_out
        yield table.sentence(
            table.columns[_FORM],
            pos=table.labels(_XPOS) or table.labels(_UPOS),
            heads=heads,
            relations=table.labels(_RELATION) if heads else None,
            frames=read_head_frames(table, _COLUMNS) if has_roles else None,
            has_head_roles=has_roles,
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
