"""The interface of every syntax encoder."""

import inspect
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.features.graph.paths import Forest
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer
from lisa_tf.layers.basic import Embedding, Linear


class SyntaxEncoder(Layer):
    """Gives each pair of a predicate and a word a vector.

    A subclass implements `encode`, with our layers or with Keras's own.

    Args:
        labels: The relations and tree positions of the training data.
        units: The width of the output, and of every embedding and state within.
        deviation: Of the normal distribution that the embeddings start from.

    Call arguments:
        heads: int `[batch, tokens]`, counted from 1, with 0 for a root and -1 at padding.
        relations: `[batch, tokens]`: their names, or their ids in `labels`. An unknown one, or
            the id -1, gets a vector of zeros.
        frames: int `[frames, 2]`: a sentence, and its predicate's position.

    Returns:
        float `[frames, tokens, units]`.
    """

    reads_relations = True

    def __init__(
        self, labels: Labels, units: int = 100, deviation: float = 0.01, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.labels = labels
        self.units = units
        self.deviation = deviation
        self.relations = Vocabulary(labels.relations)
        if self.reads_relations:
            self.relation_vectors = Embedding(len(labels.relations), units, deviation)
        # No weight depends on the input's shape.
        self.make_weights()
        self.built = True

    def make_weights(self) -> None:
        """Makes the subclass's own layers, unless its constructor does."""

    def linear(self, blocks_in: int, blocks_out: int = 1, use_bias: bool = False) -> Linear:
        """Returns a built layer between multiples of `units`."""
        layer = Linear(blocks_out * self.units, use_bias=use_bias)
        layer.build((blocks_in * self.units,))
        return layer

    def encode(self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        """Returns the vectors, given the relations' ids.

        Keras tells the layers that it calls whether this is training. As with `call`, it may also
        take an argument named `training`.
        """
        raise NotImplementedError

    def encode_in_mode(
        self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor, training: bool
    ) -> tf.Tensor:
        """Runs `encode`, with `training` if it takes that."""
        takes_mode = "training" in inspect.signature(self.encode).parameters
        mode = {"training": training} if takes_mode else {}
        return self.encode(forest, relations, frames, **mode)

    def call(
        self, heads: tf.Tensor, relations: tf.Tensor, frames: tf.Tensor, training: bool = False
    ) -> tf.Tensor:
        ids = relations if relations.dtype.is_integer else self.relations.to_ids(relations)
        forest, frames = Forest(tf.cast(heads, tf.int32)), tf.cast(frames, tf.int32)
        vectors = self.encode_in_mode(forest, ids, frames, training)
        return tf.ensure_shape(vectors, [None, heads.shape[1], self.units])

    def compute_output_spec(self, heads: Any, relations: Any, frames: Any, **_: Any) -> Any:
        return keras.KerasTensor((frames.shape[0], heads.shape[1], self.units), self.compute_dtype)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> None:
        return None
