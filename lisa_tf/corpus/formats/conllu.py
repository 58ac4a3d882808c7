"""Writes CoNLL-U."""

from lisa_tf.corpus.formats.table import BLANK, format_table
from lisa_tf.corpus.sentence import Sentence

_FORM, _XPOS, _HEAD, _RELATION, _COLUMNS = 1, 4, 6, 7, 10


def format_conllu(sentence: Sentence) -> str:
    """Returns a sentence's words, tags (as XPOS) and tree."""
    columns: list = [[BLANK] * len(sentence)] * _COLUMNS
    columns[0] = range(1, len(sentence) + 1)
    known = {_FORM: sentence.words, _XPOS: sentence.pos, _HEAD: sentence.heads}
    for column, values in {**known, _RELATION: sentence.relations}.items():
        columns[column] = values or columns[column]
    return format_table(columns)
