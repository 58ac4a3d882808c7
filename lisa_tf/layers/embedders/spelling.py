"""A cheap input from each word's spelling."""

from functools import partial
from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.words import spellings
from lisa_tf.keras_base import register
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
        self.featurize = partial(spellings, buckets)
        self.embedding = Embedding(buckets, units, deviation=0.2)

    @property
    def width(self) -> int:
        return self.units

    def encode(self, features: tf.Tensor, training: bool) -> tf.Tensor:
        return tf.reduce_sum(self.embedding(features), 0)
