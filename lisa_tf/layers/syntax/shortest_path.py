"""SDP: the relations on the shortest dependency path."""

import tensorflow as tf

from lisa_tf.features.graph.paths import Forest
from lisa_tf.keras_base import register
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.ops import running_maximum


@register
class ShortestPath(SyntaxEncoder):
    """Max-pools the relations from the word, and from the predicate, up to their common ancestor.

    Each half includes both of its ends. The two are projected together.
    """

    def make_weights(self) -> None:
        self.projection = self.linear(2)

    def encode(self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        # `pooled[k]`, `[batch, tokens, units]`, is the maximum over each word and its k nearest
        # ancestors. Above a root the word itself is repeated, which changes no maximum.
        own = tf.range(forest.top)[:, None]
        lineages = tf.where(forest.lineages == forest.top, own, forest.lineages)
        ids = tf.transpose(tf.gather(relations, lineages, batch_dims=1), [2, 0, 1])
        pooled = running_maximum(self.relation_vectors(ids))

        # [frames, tokens, 2]: for each half, how many steps it climbs, and from which word.
        meeting, levels = forest.meet(frames), tf.shape(ids)[0]
        steps = tf.minimum(tf.stack([meeting.from_word, meeting.from_predicate], 2), levels - 1)
        starts = own * [1, 0] + frames[:, 1:, None] * [0, 1]
        # One index into the flattened table is much faster to gather by than three.
        rows = (steps * tf.shape(ids)[1] + frames[:, :1, None]) * forest.top + starts
        halves = tf.gather(tf.reshape(pooled, [-1, self.units]), rows)
        return self.projection(tf.reshape(halves, [tf.shape(rows)[0], forest.top, 2 * self.units]))
