"""SDP: the relations on the shortest dependency path."""

import tensorflow as tf

from lisa_tf.features.graph.paths import Forest
from lisa_tf.keras_base import register
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.ops import replaceable


@register
class ShortestPath(SyntaxEncoder):
    """Max-pools the relations from the word, and from the predicate, up to their common ancestor.

    Each half includes both of its ends. The two are projected together.
    """

    def make_weights(self) -> None:
        self.projection = self.linear(2)

    @replaceable
    def encode(self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        # `pooled[k]`, `[batch, tokens, units]`, is the maximum over each word and its k nearest
        # ancestors. Above a root the word itself is repeated, which changes no maximum.
        own = tf.range(forest.top)[:, None]
        lineages = tf.where(forest.lineages == forest.top, own, forest.lineages)
        ids = tf.transpose(tf.gather(relations, lineages, batch_dims=1), [2, 0, 1])
        pooled = tf.scan(tf.maximum, self.relation_vectors(ids))

        meeting = forest.meet(frames)
        shape = tf.shape(meeting.ancestor)

        def half(steps: tf.Tensor, starts: tf.Tensor) -> tf.Tensor:
            index = (tf.minimum(steps, tf.shape(pooled)[0] - 1), frames[:, :1], starts)
            return tf.gather_nd(pooled, tf.stack([tf.broadcast_to(i, shape) for i in index], -1))

        halves = half(meeting.from_word, own[:, 0]), half(meeting.from_predicate, frames[:, 1:])
        return self.projection(tf.ensure_shape(tf.concat(halves, -1), [None, None, 2 * self.units]))
