"""Writes the CoNLL-2005 shared task's .props files."""

from lisa_tf.corpus.formats.brackets import format_brackets
from lisa_tf.corpus.formats.table import format_table
from lisa_tf.corpus.sentence import Sentence


def format_props(sentence: Sentence) -> str:
    """Returns a sentence's frames as `srl-eval.pl` reads them."""
    names = ["-"] * len(sentence)
    columns = [names]
    for frame in sentence.frames or ():
        names[frame.predicate] = sentence.name_of(frame)
        columns.append(format_brackets(frame.tags, len(sentence)))
    return format_table(columns)
