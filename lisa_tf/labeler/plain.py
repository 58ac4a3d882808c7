"""The three ways to read plain text as sentences."""

from collections.abc import Iterator

from lisa_tf.corpus.formats.lines import read_tokens
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import sentences_of
from lisa_tf.documents.readers import read_source, without_errors
from lisa_tf.documents.readers.source import Source
from lisa_tf.files import StrPath
from lisa_tf.labeler.labeler import Labeler

PLAIN_FORMATS = ("text", "lines", "tokens")


def read_plain(path: StrPath, name: str, labeler: Labeler) -> Iterator[Sentence]:
    """Yields the sentences in a file of prose, of a sentence on each line, or of spaced words."""
    if name == "tokens":
        return read_tokens(path)
    return sentences_of(labeler.split(without_errors(read_source(Source(str(path), name)))))
