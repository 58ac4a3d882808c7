"""The choices for `Experiment.inputs`. Each makes an embedder for the training sentences."""

from collections.abc import Sequence

from lisa_tf.corpus import Sentence
from lisa_tf.layers import Embedder, Spelling, WordEmbedder
from lisa_tf.layers.embedders.hub_elmo import GOOGLE_ELMO
from lisa_tf.pretrained import load_elmo, load_transformer, load_word_vectors


def words(
    sentences: Sequence[Sentence],
    vectors: str | None = None,
    units: int = 100,
    min_count: int = 2,
    only_pretrained: bool = False,
    word_dropout: float = 0.0,
    standardize: bool = True,
) -> Embedder:
    """Word vectors from the file `vectors`, or learned ones; see `WordEmbedder.from_words`."""
    pretrained = load_word_vectors(vectors, units) if vectors else None
    corpus = (word for sentence in sentences for word in sentence.words)
    return WordEmbedder.from_words(
        corpus, pretrained, units, min_count, only_pretrained, word_dropout, standardize
    )


def spelling(sentences: Sequence[Sentence], units: int = 50, buckets: int = 8192) -> Embedder:
    """Embeddings of each word's shape and affixes; see `Spelling`."""
    return Spelling(units, buckets)


def elmo(sentences: Sequence[Sentence], source: str = GOOGLE_ELMO) -> Embedder:
    """A frozen ELMo; see `load_elmo`."""
    return load_elmo(source)


def transformer(
    sentences: Sequence[Sentence],
    source: str = "sentence-transformers/all-MiniLM-L6-v2",
    fine_tune: bool = False,
    tune_pieces: bool = False,
    dropout: float = 0.1,
    layers: int | None = None,
    frozen_layers: int = 0,
    piece_dropout: float = 0.0,
    hidden_units: int | None = None,
    middle_layer: int | None = None,
    skip_first_position: bool = False,
) -> Embedder:
    """A BERT or a RoBERTa; see `load_transformer` and `Transformer`."""
    return load_transformer(
        source,
        layers,
        hidden_units,
        skip_first_position,
        fine_tune=fine_tune,
        tune_pieces=tune_pieces,
        dropout=dropout,
        frozen_layers=frozen_layers,
        piece_dropout=piece_dropout,
        middle_layer=middle_layer,
    )
