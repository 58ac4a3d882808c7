"""RoBERTa's byte-level byte-pair encoding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import tensorflow as tf
import tensorflow_text as tf_text

from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.keras_base import register

_PARTS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\pL+| ?\pN+| ?[^ \pL\pN]+"


def byte_symbols() -> list[str]:
    """Returns the character that stands for each byte: itself if visible, else one from 256 up."""
    hidden = [*range(33), *range(127, 161), 173]
    return [chr(256 + hidden.index(byte) if byte in hidden else byte) for byte in range(256)]


@register
@dataclass
class BytePairs(Splitter):
    """Reads every word as if a space came before it.

    Attributes:
        merges: Two pieces with a space between them, in the order in which they are joined.
    """

    merges: Sequence[str] = ()

    def __post_init__(self) -> None:
        ids = {piece: number for number, piece in enumerate(self.pieces)}
        pairs = [merge.split(" ") for merge in self.merges]
        keys = np.array(
            [ids[left] * len(self.pieces) + ids[right] for left, right in pairs], np.int64
        )
        order = np.argsort(keys, kind="stable")
        with tf.init_scope():
            self._bytes = tf.constant([ids.get(symbol, self.unknown) for symbol in byte_symbols()])
            self._keys = tf.constant(np.append(keys[order], tf.int64.max))
            self._ranks = tf.constant(np.append(order, len(pairs)), tf.int32)
            self._joined = tf.constant([*(ids[left + right] for left, right in pairs), 0])

    def split_flat(self, words: tf.Tensor) -> tf.RaggedTensor:
        words = tf.strings.regex_replace(" " + words, r"[\s\x0B\x{85}\p{Z}]+", " ")
        parts = tf_text.regex_split(words, f"{_PARTS}| ", _PARTS)
        text = tf.io.decode_raw(tf.strings.reduce_join(parts.values), tf.uint8)
        ids = tf.gather(self._bytes, tf.cast(tf.reshape(text, [-1]), tf.int32))
        owners = tf.repeat(tf.range(tf.size(parts.values)), tf.strings.length(parts.values))
        ids, owners, _ = tf.while_loop(
            lambda ids, _, before: tf.size(ids) < before,
            self._merge_once,
            (ids, owners, tf.size(ids) + 1),
            (tf.TensorShape([None]), tf.TensorShape([None]), tf.TensorShape([])),
        )
        rows = tf.gather(parts.value_rowids(), owners)
        return tf.RaggedTensor.from_value_rowids(ids, rows, parts.nrows(), validate=False)

    def _merge_once(self, ids: tf.Tensor, owners: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """Joins, in every part at once, the leftmost pair of the lowest rank."""
        never, size = len(self.merges), tf.size(ids)
        keys = tf.cast(ids, tf.int64) * len(self.pieces) + tf.cast(_next(ids), tf.int64)
        places = tf.searchsorted(self._keys, keys)
        is_pair = (tf.gather(self._keys, places) == keys) & (owners == _next(owners))
        ranks = tf.where(is_pair, tf.gather(self._ranks, places), never)
        priorities = tf.cast(ranks, tf.int64) * 2**32 + tf.cast(tf.range(size), tf.int64)
        is_chosen = is_pair & (
            priorities == tf.gather(tf.math.segment_min(priorities, owners), owners)
        )
        ids = tf.where(is_chosen, tf.gather(self._joined, ranks), ids)
        kept = tf.where(~tf.pad(is_chosen, [[1, 0]])[:-1])[:, 0]
        return tf.gather(ids, kept), tf.gather(owners, kept), size


def _next(values: tf.Tensor) -> tf.Tensor:
    return tf.pad(values, [[0, 1]], constant_values=-1)[1:]
