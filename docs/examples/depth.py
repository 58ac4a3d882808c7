"""A syntax encoder of one's own: each word's relation, and how far below the predicate it lies."""

import gin
import keras
import tensorflow as tf

from lisa_tf import layers

LEVELS = 8


@gin.register
@keras.saving.register_keras_serializable("examples")
class RelativeDepth(layers.SyntaxEncoder):
    """Adds an embedding of the difference in depth to that of the word's relation."""

    def make_weights(self) -> None:
        self.depth_vectors = layers.Embedding(2 * LEVELS + 1, self.units, self.deviation)

    def encode(self, forest: layers.Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        meeting = forest.meet(frames)
        depths = tf.clip_by_value(meeting.from_word - meeting.from_predicate, -LEVELS, LEVELS)
        own = tf.gather(self.relation_vectors(relations), frames[:, 0])
        return own + self.depth_vectors(depths + LEVELS)
