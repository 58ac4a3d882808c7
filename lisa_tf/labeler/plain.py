"""The three ways to read plain text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lisa_tf.corpus.formats.lines import split_on_spaces
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.lines import placed
from lisa_tf.labeler.labeler import Labeler

PLAIN_FORMATS = ("text", "lines", "tokens")


def split_plain(lines: Iterable[Sentence], name: str, labeler: Labeler) -> Iterator[Sentence]:
    """Returns the sentences in raw lines of prose, of a sentence each, or of spaced words."""
    if name == "tokens":
        return map(split_on_spaces, lines)
    if name == "lines":
        return labeler.tokenize(lines)
    return labeler.split_prose(placed(replace(s, text=f"{s.text}\n") for s in lines))
