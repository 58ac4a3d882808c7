"""A vector for each word: a frozen pretrained one plus a learned residual."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any, Self

import numpy as np
import tensorflow as tf

from lisa_tf.corpus.formats.word_vectors import WordVectors
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.graph.words import lookups
from lisa_tf.keras_base import register
from lisa_tf.layers.basic import Embedding
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.ops import zero_padding


@register
class WordEmbedder(Embedder):
    """The sum of a word's frozen vector and its learned one; see `from_words` to make one.

    A word outside both vocabularies gets a learned vector that all such words share.

    Args:
        units: The vectors' width.
        learned_words: The words that have a learned vector.
        frozen_words: The words that have a frozen one.
        word_dropout: How often, in training, a word is treated as unknown.
    """

    def __init__(
        self,
        units: int,
        learned_words: Vocabulary,
        frozen_words: Vocabulary,
        word_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.learned_words = learned_words
        self.frozen_words = frozen_words
        self.word_dropout = word_dropout
        self.featurize = partial(lookups, (learned_words, frozen_words))
        self.frozen = Embedding(len(frozen_words), units, 0.0, trainable=False)
        self.learned = Embedding(len(learned_words), units, 0.0 if frozen_words else 1.0)
        self.unknown = self.add_weight((units,), "zeros", name="unknown")
        self.drop = Dropout(word_dropout, rescale=False)

    @classmethod
    def from_words(
        cls,
        words: Iterable[str],
        vectors: WordVectors | None = None,
        units: int = 100,
        min_count: int = 2,
        only_pretrained: bool = False,
        word_dropout: float = 0.0,
        standardize: bool = True,
    ) -> Self:
        """Makes an embedder for a corpus. Case is ignored.

        Args:
            words: The corpus's words, with repeats.
            vectors: Pretrained vectors.
            units: The width, if there are no `vectors`.
            min_count: How often a word must occur to get a learned vector.
            only_pretrained: Learn vectors only for words that have a pretrained one.
            word_dropout: See the class.
            standardize: Scale `vectors` to a standard deviation of 1.
        """
        counts = Counter(word.lower() for word in words)
        learned = sorted(word for word, count in counts.items() if count >= min_count)
        if vectors is None:
            return cls(units, Vocabulary(learned, True), Vocabulary([], True), word_dropout)
        if only_pretrained:
            learned = sorted({word.lower() for word in vectors.words}.intersection(learned))
        vocabularies = Vocabulary(learned, True), Vocabulary(vectors.words, True)
        embedder = cls(vectors.vectors.shape[1], *vocabularies, word_dropout)
        deviation = np.std(vectors.vectors) if standardize else 1
        embedder.frozen.table.assign(vectors.vectors / (deviation or 1))
        return embedder

    @property
    def width(self) -> int:
        return self.units

    def encode(self, features: tuple[tf.Tensor, ...], training: bool) -> tf.Tensor:
        learned, frozen = features
        is_known = tf.cast((learned >= 0) | (frozen >= 0), self.compute_dtype)
        is_known = self.drop(is_known, training=training) > 0
        vectors = zero_padding(self.learned(learned) + self.frozen(frozen), is_known)
        return vectors + zero_padding(tf.cast(self.unknown, vectors.dtype), ~is_known)
