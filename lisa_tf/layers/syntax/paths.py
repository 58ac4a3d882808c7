"""Ancestors and paths in a batch of trees, by tensor operations alone."""

from typing import NamedTuple

import tensorflow as tf


class Meeting(NamedTuple):
    """Where each word's way up meets its predicate's; all int32 `[frames, tokens]`.

    Attributes:
        ancestor: The position of their lowest common ancestor, which may be either of them.
            Words of different trees meet one step above their roots, at position `tokens`.
        from_word: The steps from the word up to it.
        from_predicate: The steps from the predicate up to it.
    """

    ancestor: tf.Tensor
    from_word: tf.Tensor
    from_predicate: tf.Tensor


class Forest:
    """The trees of int32 `[batch, tokens]` heads. Any heads take bounded time, even cycles.

    A head that is unknown or out of range makes its word a root.

    Attributes:
        parents: `[batch, tokens]` positions, with `tokens` for what is above a root.
        lineages: `[batch, tokens, levels]`: each word, its parent and so on, then `tokens`.
        depths: `[batch, tokens]`: 1 for a root.
    """

    def __init__(self, heads: tf.Tensor) -> None:
        self.top = top = tf.shape(heads)[1]
        self.parents = tf.where((heads > 0) & (heads <= top), heads - 1, top)

        # Pointer jumping: each round doubles both the stride and the levels that are known.
        def is_open(lineages: tf.Tensor, stride: tf.Tensor) -> tf.Tensor:
            return tf.reduce_any(stride != top) & (tf.shape(lineages)[2] < top)

        def double(lineages: tf.Tensor, stride: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            further = tf.gather(lineages, stride, batch_dims=1)
            return tf.concat([lineages, further], 2), tf.gather(stride, stride, batch_dims=1)

        stride = tf.pad(self.parents, [[0, 0], [0, 1]], constant_values=top)
        own = tf.broadcast_to(tf.range(top + 1), tf.shape(stride))[..., None]
        shapes = (tf.TensorShape([None] * 3), tf.TensorShape([None] * 2))
        lineages, _ = tf.while_loop(is_open, double, (own, stride), shapes)
        self.depths = tf.reduce_sum(tf.cast(lineages[:, :top] != top, tf.int32), 2)
        self.lineages = lineages[:, :top, : tf.maximum(tf.reduce_max(self.depths), 1)]

    def meet(self, frames: tf.Tensor) -> Meeting:
        """Returns the meetings for `[frames, 2]` pairs of a sentence and a predicate."""
        above_predicate = tf.gather_nd(self.lineages, frames)
        is_above = tf.reduce_max(tf.one_hot(above_predicate, self.top + 1, dtype=tf.int32), 1)
        is_above = tf.pad(is_above[:, :-1], [[0, 0], [0, 1]])
        lineages = tf.gather(self.lineages, frames[:, 0])
        shared = tf.reduce_sum(tf.gather(is_above, lineages, batch_dims=1), 2)
        from_word = tf.gather(self.depths, frames[:, 0]) - shared
        from_predicate = tf.maximum(tf.gather_nd(self.depths, frames)[:, None] - shared, 0)
        above_predicate = tf.pad(above_predicate, [[0, 0], [0, 1]], constant_values=self.top)
        ancestor = tf.gather(above_predicate, from_predicate, batch_dims=1)
        return Meeting(ancestor, from_word, from_predicate)
