"""CoNLL-2009: ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED."""

from collections.abc import Iterator

from lisa_tf.corpus.head_roles import format_head_frames, read_head_frames
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.table import BLANK, format_table, read_tables
from lisa_tf.files import StrPath

_FORM, _POS, _HEAD, _RELATION, _PREDICATE = 1, 4, 8, 10, 13


def read_conll09(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences with their gold tags and trees; the predicted columns are not read."""
    for table in read_tables(path):
        table.check_width(_PREDICATE + 1, "CoNLL-2009")
        table.check_numbering()
        heads = table.heads(_HEAD)
        yield table.sentence(
            table.columns[_FORM],
            pos=table.labels(_POS),
            heads=heads,
            relations=table.labels(_RELATION) if heads else None,
            frames=read_head_frames(table, _PREDICATE),
            has_head_roles=True,
        )


def format_conll09(sentence: Sentence) -> str:
    """Returns a sentence with each role on the head word of its span."""
    blank, roles = [BLANK] * len(sentence), format_head_frames(sentence)
    twice = (None, sentence.pos, None, sentence.heads, sentence.relations)
    return format_table(
        [
            range(1, len(sentence) + 1),
            sentence.words,
            *(values or blank for values in twice for _ in range(2)),
            [BLANK if roleset == BLANK else "Y" for roleset in roles[0]],
            *roles,
        ]
    )
