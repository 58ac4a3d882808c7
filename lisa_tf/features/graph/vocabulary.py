"""Strings to ids and back, in the graph."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import tensorflow as tf

from lisa_tf.keras_base import register


@register
class Vocabulary:
    """A fixed list of strings.

    It does a binary search of the strings' 63-bit hashes. A lookup table would be a resource,
    which an export would have to track and a server to initialise.

    Args:
        entries: The strings. Of equal ones, the first is found.
        lowercase: Whether to ignore case.
    """

    def __init__(self, entries: Sequence[str], lowercase: bool = False) -> None:
        self.entries = list(entries)
        self.lowercase = lowercase
        with tf.init_scope():
            hashes = self._hash(tf.constant(self.entries, tf.string)).numpy()
            order = np.argsort(hashes, kind="stable")
            # A sentinel above every hash keeps each search within the array.
            self._hashes = tf.constant(np.append(hashes[order], tf.int64.max))
            self._ids = tf.constant(np.append(order, -1), tf.int32)

    def __len__(self) -> int:
        return len(self.entries)

    def to_ids(self, strings: tf.Tensor) -> tf.Tensor:
        """Returns int32 ids of the same shape, with -1 for unknown strings."""
        hashes = tf.reshape(self._hash(strings), [-1])
        places = tf.searchsorted(self._hashes, hashes)
        ids = tf.where(tf.gather(self._hashes, places) == hashes, tf.gather(self._ids, places), -1)
        return tf.ensure_shape(tf.reshape(ids, tf.shape(strings)), strings.shape)

    def to_strings(self, ids: tf.Tensor) -> tf.Tensor:
        """Returns strings of the same shape, with "" for -1."""
        return tf.gather(["", *self.entries], ids + 1)

    def get_config(self) -> dict[str, Any]:
        """Returns the constructor's arguments, for Keras."""
        return {"entries": self.entries, "lowercase": self.lowercase}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Reverses `get_config`."""
        return cls(**config)

    def _hash(self, strings: tf.Tensor) -> tf.Tensor:
        if self.lowercase:
            strings = tf.strings.lower(strings, encoding="utf-8")
        return tf.strings.to_hash_bucket_fast(strings, tf.int64.max)
