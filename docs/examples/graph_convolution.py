"""A syntax encoder made of Keras's own layers: a graph convolution over the dependency tree."""

from typing import Any

import gin
import keras
import tensorflow as tf

from lisa_tf import layers


@gin.register
@keras.saving.register_keras_serializable("examples")
class GraphConvolution(layers.SyntaxEncoder):
    """Passes each word's relation, and a mark on the predicate, `depth` steps along the tree."""

    def __init__(
        self, labels: layers.Labels, depth: int = 2, dropout: float = 0.1, **kwargs: Any
    ) -> None:
        super().__init__(labels, **kwargs)
        self.depth = depth
        self.dropout = dropout
        self.marks = keras.layers.Embedding(2, self.units, "glorot_uniform")
        self.steps = [
            keras.layers.Dense(self.units, "relu", kernel_regularizer=keras.regularizers.L2(1e-5))
            for _ in range(depth)
        ]
        self.drop = keras.layers.Dropout(dropout)

    def encode(self, forest: layers.Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        sentences, predicates = frames[:, 0], frames[:, 1]
        # [frames, dependent, head]. A root has a row of zeros, and so has padding.
        arcs = tf.one_hot(
            tf.gather(forest.parents, sentences), forest.top, dtype=self.compute_dtype
        )
        is_predicate = tf.one_hot(predicates, forest.top, dtype=tf.int32)
        # [frames, tokens, units]
        states = tf.gather(self.relation_vectors(relations), sentences) + self.marks(is_predicate)
        for step in self.steps:
            from_head = tf.matmul(arcs, states)
            from_dependents = tf.matmul(arcs, states, transpose_a=True)
            states += self.drop(step(tf.concat([states, from_head, from_dependents], -1)))
        return states
