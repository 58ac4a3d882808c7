"""What a word's letters say about it, at almost no cost."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from lisa_tf.features.spelling import AFFIXES, SHAPES
from lisa_tf.layers.base import register
from lisa_tf.layers.basic import Embedding
from lisa_tf.layers.embedders.base import Embedder


@register
class Spelling(Embedder):
    """The sum of hashed embeddings of a word's prefix, its suffixes and its shape ("Xx-0").

    Neither paper has this input. It restores the case that lowercased vectors lose, and tells
    something about unknown words.

    Args:
        units: The output's width.
        buckets: The size of the hash table.
    """

    def __init__(self, units: int = 50, buckets: int = 8192, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.buckets = buckets
        self.embedding = Embedding(buckets, units, deviation=0.2)

    @property
    def width(self) -> int:
        return self.units

    def embed(
        self, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor], training: bool
    ) -> tf.Tensor:
        shape, lowercase = words, tf.strings.lower(words, encoding="utf-8")
        for pattern, symbol in SHAPES:
            shape = tf.strings.regex_replace(shape, pattern, symbol)
        affixes = [tf.strings.regex_replace(lowercase, pattern, r"\1") for pattern in AFFIXES]
        features = tf.stack([f"{kind}:" + text for kind, text in enumerate([shape, *affixes])])
        ids = tf.strings.to_hash_bucket_fast(features, self.buckets)
        return tf.reduce_sum(self.embedding(ids), 0)
