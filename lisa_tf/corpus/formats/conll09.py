"""Writes CoNLL-2009."""

from lisa_tf.corpus.formats.head_roles import format_head_frames
from lisa_tf.corpus.formats.table import BLANK, format_table
from lisa_tf.corpus.sentence import Sentence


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
