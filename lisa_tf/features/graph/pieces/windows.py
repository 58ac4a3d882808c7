"""Lays the pieces of a batch out in windows that a transformer can read."""

import tensorflow as tf

from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.features.rules.pieces import MAX_PIECES, capacity_and_stride


class Windows:
    """A sentence is one window if it fits, and otherwise several that overlap by half.

    Args:
        size: The most pieces in a window, with the two that open and close it.

    Attributes:
        ids: int32 `[windows, positions]`.
        mask: bool, likewise.
        firsts: int32 `[batch, tokens, 2]`: the window and position of each word's first piece, in
            the window where it has the most context.
    """

    def __init__(self, splitter: Splitter, words: tf.Tensor, lengths: tf.Tensor, size: int) -> None:
        capacity, stride = capacity_and_stride(size)
        self._is_word = tf.sequence_mask(lengths, tf.shape(words)[1])
        places = tf.cast(tf.where(self._is_word), tf.int32)
        pieces = splitter.split(tf.gather_nd(words, places))[:, :MAX_PIECES]
        counts = tf.scatter_nd(places, tf.cast(pieces.row_lengths(), tf.int32), tf.shape(words))
        self._offsets = tf.cumsum(counts, 1, exclusive=True)  # [batch, tokens], in pieces

        # How many windows each sentence needs, all [batch].
        totals = tf.reduce_sum(counts, 1)
        overflow = tf.maximum(totals - capacity, 0)
        numbers = 1 + (overflow + stride - 1) // stride
        first_windows = tf.cumsum(numbers, exclusive=True)

        # Each window's sentence, and the piece that it starts at. The last ends with the sentence.
        self._sentences = tf.repeat(tf.range(tf.size(totals)), numbers)
        ordinals = tf.range(tf.size(self._sentences)) - tf.gather(first_windows, self._sentences)
        self._starts = tf.minimum(ordinals * stride, tf.gather(overflow, self._sentences))
        sizes = tf.minimum(tf.gather(totals, self._sentences), capacity)[:, None]

        # [windows, positions]: each position's piece among all of the batch, counted from 1.
        positions = tf.range(tf.maximum(tf.reduce_max(sizes), 0) + 2)
        origins = tf.gather(tf.cumsum(totals, exclusive=True), self._sentences) + self._starts
        self._is_piece = (positions > 0) & (positions <= sizes)
        self._sources = tf.where(self._is_piece, origins[:, None] + positions, 0)
        ids = tf.gather(tf.pad(pieces.values, [[1, 0]]), self._sources)
        self.ids = tf.where(
            self._is_piece, ids, tf.where(positions == 0, splitter.start, splitter.end)
        )
        self.mask = positions <= sizes + 1
        self._word_of_piece = tf.gather(places[:, 1], pieces.value_rowids())

        # [batch, tokens]: the window whose middle is nearest to each word.
        nearest = (self._offsets - capacity // 2 + stride // 2) // stride
        windows = first_windows[:, None] + tf.clip_by_value(nearest, 0, numbers[:, None] - 1)
        within = self._offsets - tf.gather(self._starts, windows) + 1
        self.firsts = tf.stack([windows, tf.where(self._is_word, within, 0)], -1)

    def piece_heads(self, heads: tf.Tensor) -> tf.Tensor:
        """Turns the heads of words into those of `ids`: the first piece of each word's head.

        It is -1 where that lies outside the window, or is unknown.
        """
        own = tf.range(tf.shape(heads)[1])
        targets = tf.gather(self._offsets, tf.where(heads > 0, heads - 1, own), batch_dims=1)
        targets = tf.gather(tf.where(heads >= 0, targets, -1), self._sentences)
        words = tf.gather(tf.pad(self._word_of_piece, [[1, 0]]), self._sources)
        positions = tf.gather(targets, words, batch_dims=1) - self._starts[:, None] + 1
        sizes = tf.reduce_sum(tf.cast(self._is_piece, tf.int32), 1, keepdims=True)
        return tf.where(self._is_piece & (positions > 0) & (positions <= sizes), positions + 1, -1)
