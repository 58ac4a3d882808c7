"""TPF: tree-based position features."""

import numpy as np
import tensorflow as tf

from lisa_tf.features.graph.paths import Forest
from lisa_tf.keras_base import register
from lisa_tf.layers.basic import Embedding
from lisa_tf.layers.syntax.base import SyntaxEncoder


@register
class TreePosition(SyntaxEncoder):
    """Embeds the pair of steps from the predicate and from the word up to their common ancestor.

    Each pair in `labels.tree_positions` has a vector. All others share the first of the table.
    """

    reads_relations = False

    def make_weights(self) -> None:
        pairs = np.array(self.labels.tree_positions, np.int32).reshape(-1, 2)
        self.ids = np.zeros(pairs.max(0, initial=0) + 2, np.int32)
        self.ids[pairs[:, 0], pairs[:, 1]] = np.arange(1, len(pairs) + 1)
        self.position_vectors = Embedding(len(pairs) + 1, self.units, self.deviation)

    def encode(self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        meeting = forest.meet(frames)
        pairs = tf.stack([meeting.from_predicate, meeting.from_word], -1)
        pairs = tf.minimum(pairs, [size - 1 for size in self.ids.shape])
        return self.position_vectors(tf.gather_nd(self.ids, pairs))
