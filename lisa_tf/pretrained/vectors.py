"""Word vectors by path, or by the name of one of Stanford's GloVe 6B files."""

import re
from pathlib import Path

from lisa_tf.corpus.formats.word_vectors import WordVectors, read_word_vectors
from lisa_tf.files import StrPath
from lisa_tf.pretrained.download import download

_CURE = (
    "Get glove.6B.zip from https://nlp.stanford.edu/projects/glove/ or use any other vectors, "
    "and pass the file: --word_vectors FILE."
)


def load_word_vectors(source: StrPath, width: int | None = None) -> WordVectors:
    """Reads a file, or downloads a name such as "glove.6B.100d" (an archive of 862 MB) once.

    Args:
        width: Chooses among the files of a zip archive.
    """
    if re.fullmatch(r"glove\.6B\.(50|100|200|300)d", str(source)) and not Path(source).exists():
        source = download("stanfordnlp/glove", "glove.6B.zip", _CURE) / f"{source}.txt"
    return read_word_vectors(source, width)
