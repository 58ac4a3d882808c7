"""PE: pattern embeddings."""

import tensorflow as tf

from lisa_tf.features.graph.paths import Forest, Meeting
from lisa_tf.keras_base import register
from lisa_tf.layers.basic import Embedding
from lisa_tf.layers.syntax.base import SyntaxEncoder

# What the word is to the predicate, by the steps from the word and from the predicate.
_KIN = {
    (0, 0): "self",
    (1, 0): "child",
    (2, 0): "grandchild",
    (1, 1): "sibling",
    (0, 1): "parent",
    (0, 2): "grandparent",
}
_FAR = {3: "3 apart", 4: "4-5 apart", 5: "4-5 apart", 6: "6 apart", 7: "7+ apart"}
PATTERNS = (*_KIN.values(), *dict.fromkeys(_FAR.values()))
PATTERN_IDS = [
    [PATTERNS.index(_KIN.get((u, v)) or _FAR[min(u + v, 7)]) for v in range(8)] for u in range(8)
]


@register
class Pattern(SyntaxEncoder):
    """Projects one of ten patterns, and the relations of word, ancestor and predicate."""

    def make_weights(self) -> None:
        self.pattern_vectors = Embedding(len(PATTERNS), self.units, self.deviation)
        self.projection = self.linear(4)

    def encode(self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        meeting = forest.meet(frames)
        of_word = tf.gather(relations, frames[:, 0])
        with_top = tf.pad(of_word, [[0, 0], [0, 1]], constant_values=-1)
        of_ancestor = tf.gather(with_top, meeting.ancestor, batch_dims=1)
        of_predicate = tf.broadcast_to(tf.gather_nd(relations, frames)[:, None], tf.shape(of_word))
        parts = [self.relation_vectors(ids) for ids in (of_word, of_ancestor, of_predicate)]
        return self.projection(
            tf.concat([self.pattern_vectors(find_patterns(meeting)), *parts], -1)
        )


def find_patterns(meeting: Meeting) -> tf.Tensor:
    """Returns `[frames, tokens]` indices into `PATTERNS`."""
    steps = tf.stack([meeting.from_word, meeting.from_predicate], -1)
    return tf.gather_nd(PATTERN_IDS, tf.minimum(steps, len(PATTERN_IDS) - 1))
