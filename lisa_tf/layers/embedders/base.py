"""The interface of every input, and the concatenation of several."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.layers.base import Layer, register
from lisa_tf.layers.ops import zero_padding


class Embedder(Layer):
    """Turns words into vectors. A subclass implements `width` and `embed`.

    Call arguments:
        words: string `[batch, tokens]`.
        lengths: int32 `[batch]`; by default each sentence ends at its last word that is not "".
        cached: The output of each of `frozen_parts()`, if it is already computed.

    Returns:
        float `[batch, tokens, width]`, zero at padding, with a Keras mask that is false at "".
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # No weight depends on the input's shape, so a subclass makes them in its constructor.
        self.built = True

    @property
    def width(self) -> int:
        """The width of the output."""
        raise NotImplementedError

    def embed(
        self, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor], training: bool
    ) -> tf.Tensor:
        """Returns the vectors; what it returns for padding is ignored."""
        raise NotImplementedError

    def frozen_parts(self) -> list[Any]:
        """Returns the embedders within this one whose layers may be computed once and cached."""
        return []

    def pretrained_weights(self) -> list[keras.Variable]:
        """Returns the weights that are fine-tuned at their own learning rate."""
        return []

    def encoder_layers(self) -> list[Layer]:
        """Returns the layers that the benchmark counts as an encoder."""
        return []

    def call(
        self,
        words: tf.Tensor,
        lengths: tf.Tensor | None = None,
        cached: Sequence[tf.Tensor] | None = None,
        training: bool = False,
    ) -> tf.Tensor:
        if lengths is None:
            ends = tf.where(words != "", tf.range(1, tf.shape(words)[1] + 1), 0)
            lengths = tf.reduce_max(ends, 1)
        lengths = tf.cast(lengths, tf.int32)
        vectors = tf.cast(self.embed(words, lengths, cached or (), training), self.compute_dtype)
        vectors = zero_padding(vectors, tf.sequence_mask(lengths, tf.shape(words)[1]))
        return tf.ensure_shape(vectors, [*words.shape, self.width])

    def compute_output_spec(self, words: Any, *args: Any, **kwargs: Any) -> Any:
        return keras.KerasTensor((*words.shape, self.width), self.compute_dtype)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        if keras.backend.is_keras_tensor(inputs):
            return keras.KerasTensor(inputs.shape, "bool")
        return tf.not_equal(inputs, "")


@register
class Concatenation(Embedder):
    """Several embedders side by side."""

    def __init__(self, parts: Sequence[Embedder], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.parts = list(parts)

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def embed(
        self, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor], training: bool
    ) -> tf.Tensor:
        vectors = []
        for part in self.parts:
            count = len(part.frozen_parts())
            vectors.append(part.embed(words, lengths, cached[:count], training))
            cached = cached[count:]
        return tf.concat([tf.cast(part, self.compute_dtype) for part in vectors], -1)

    def frozen_parts(self) -> list[Any]:
        return [frozen for part in self.parts for frozen in part.frozen_parts()]

    def pretrained_weights(self) -> list[keras.Variable]:
        return [weight for part in self.parts for weight in part.pretrained_weights()]

    def encoder_layers(self) -> list[Layer]:
        return [layer for part in self.parts for layer in part.encoder_layers()]
