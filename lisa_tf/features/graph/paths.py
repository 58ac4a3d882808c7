"""Ancestors and paths in a batch of trees, by tensor operations alone."""

from typing import Any, NamedTuple

import tensorflow as tf

from lisa_tf.ops import replaceable


class Meeting(NamedTuple):
    """Where each word's path to the root meets its predicate's; all int32 `[frames, tokens]`.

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
        top: The position of a virtual node above the roots: `tokens`.
        parents: `[batch, tokens]` positions, with `top` for a root.
        lineages: `[batch, tokens, levels]`: each word, its parent and so on, and then `top`.
        depths: `[batch, tokens]`: 1 for a root.
    """

    @replaceable
    def __init__(self, heads: tf.Tensor) -> None:
        self.top = top = tf.shape(heads)[1]
        self.parents = tf.where((heads > 0) & (heads <= top), heads - 1, top)

        # [batch, tokens + 1]. The last is a virtual node above the roots, and its own parent.
        parents = tf.pad(self.parents, [[0, 0], [0, 1]], constant_values=top)
        own = tf.broadcast_to(tf.range(top + 1), tf.shape(parents))

        # Pointer jumping: `ahead` is `reach` steps up from each word, and each round doubles that.
        def count(reach: tf.Tensor, ahead: tf.Tensor, depths: tf.Tensor) -> Any:
            return 2 * reach, _follow(ahead, ahead), depths + _follow(depths, ahead)

        def is_open(reach: tf.Tensor, ahead: tf.Tensor, _: tf.Tensor) -> tf.Tensor:
            return (reach < top) & tf.reduce_any(ahead != top)

        _, _, depths = tf.while_loop(is_open, count, (1, parents, tf.cast(own < top, tf.int32)))
        self.depths = tf.minimum(depths[:, :top], top)
        levels = tf.maximum(tf.reduce_max(self.depths), 1)

        # Binary lifting: level k is k steps up, by one jump for each bit that is set in k.
        def lift(reach: tf.Tensor, ahead: tf.Tensor, lineages: tf.Tensor) -> Any:
            has_bit = tf.range(levels) // reach % 2 == 1
            lifted = tf.where(has_bit, _follow(ahead, lineages), lineages)
            return 2 * reach, _follow(ahead, ahead), tf.ensure_shape(lifted, lineages.shape)

        start = (1, parents, tf.tile(own[:, :top, None], [1, 1, levels]))
        _, _, self.lineages = tf.while_loop(lambda reach, *_: reach < levels, lift, start)

    @replaceable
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

    @replaceable
    def highest(self, frames: tf.Tensor) -> tf.Tensor:
        """Returns, for each word, the last one on its path before it meets the predicate's.

        Each of `[frames, tokens, 2]` is a sentence and a position, for `tf.gather_nd`.
        """
        sentences, steps = frames[:, 0], tf.maximum(self.meet(frames).from_word - 1, 0)
        positions = tf.gather(tf.gather(self.lineages, sentences), steps, batch_dims=2)
        return tf.stack([sentences[:, None] + 0 * positions, positions], -1)


def _follow(values: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    return tf.gather(values, positions, batch_dims=1)
