"""The choices for `Experiment.inputs`. Each makes an embedder for the training sentences."""

from collections.abc import Sequence

from lisa_tf.corpus import Sentence
from lisa_tf.features.word_vectors import read_word_vectors
from lisa_tf.layers import Embedder, Spelling, WordEmbedder


def words(
    sentences: Sequence[Sentence],
    vectors: str | None = None,
    units: int = 100,
    min_count: int = 2,
    only_pretrained: bool = False,
    word_dropout: float = 0.0,
) -> Embedder:
    """Word vectors from the file `vectors`, or learned ones; see `WordEmbedder.from_words`."""
    pretrained = read_word_vectors(vectors) if vectors else None
    corpus = (word for sentence in sentences for word in sentence.words)
    return WordEmbedder.from_words(
        corpus, pretrained, units, min_count, only_pretrained, word_dropout
    )


def spelling(sentences: Sequence[Sentence], units: int = 50, buckets: int = 8192) -> Embedder:
    """Embeddings of each word's shape and affixes; see `Spelling`."""
    return Spelling(units, buckets)
