"""Everyday layers, in the forms that run fastest on a CPU."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.dropout import Dropout
from lisa_tf.ops import leaky_relu, project, replaceable, zero_padding


@register
class Linear(Layer):
    """A linear map of the last axis; with a `window`, a convolution over tokens.

    Args:
        units: Output width.
        window: How many neighbouring tokens each output reads. Padding reads as zeros.
        use_bias: Whether to add a bias.
        initializer: The name of a Keras initializer for the kernel.
        deviation: In its place, start from a normal distribution with this deviation.
    """

    def __init__(
        self,
        units: int,
        window: int = 1,
        use_bias: bool = True,
        initializer: str = "glorot_uniform",
        deviation: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.window = window
        self.use_bias = use_bias
        self.initializer = initializer
        self.deviation = deviation

    def build(self, input_shape: Sequence[Any]) -> None:
        shape = (self.window * input_shape[-1], self.units)
        normal = self.deviation and keras.initializers.RandomNormal(stddev=self.deviation)
        self.kernel = self.add_weight(shape, normal or self.initializer, name="kernel")
        self.bias: Any = None
        if self.use_bias:
            self.bias = self.add_weight((self.units,), "zeros", name="bias")

    def call(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        if self.window > 1:
            # The convolution is a matrix product with each token's neighbours concatenated.
            # oneDNN's own is very slow on AVX2, and caches a kernel for every shape of batch.
            inputs = _with_neighbours(zero_padding(inputs, mask), self.window)
        return project(inputs, self.kernel, self.bias)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units)


def _with_neighbours(inputs: tf.Tensor, window: int) -> tf.Tensor:
    """Returns `[batch, tokens, window * width]`, with zeros for what is beyond either end."""
    batch, tokens, width = tf.shape(inputs)[0], tf.shape(inputs)[1], inputs.shape[2]
    # Row 0 is zeros. Gathering rows is faster than slicing, whose gradient is costly.
    rows = tf.pad(tf.reshape(inputs, [-1, width]), [[1, 0], [0, 0]])
    places = tf.range(tokens)[:, None] + tf.range(window) - (window - 1) // 2  # [tokens, window]
    starts = 1 + tokens * tf.range(batch)[:, None, None]
    gathered = tf.gather(rows, tf.where((places >= 0) & (places < tokens), starts + places, 0))
    neighbours = tf.reshape(gathered, [batch, tokens, window * width])
    return tf.ensure_shape(neighbours, [*inputs.shape[:2], window * width])


@register
class Mlp(Layer):
    """LISA's projection of `[batch, tokens, width]`: dropout, a linear map and a leaky ReLU.

    The tokens of a sentence share one dropout mask.
    """

    def __init__(self, units: int, dropout: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.dropout = dropout
        self.drop = Dropout(dropout, shared_axes=[1], dtype=self.dtype_policy)
        self.linear = Linear(units, initializer="orthogonal", dtype=self.dtype_policy)

    def build(self, input_shape: Shape) -> None:
        self.linear.build(input_shape)

    def call(self, inputs: tf.Tensor, training: bool = False) -> tf.Tensor:
        return leaky_relu(self.linear(self.drop(inputs, training=training)))

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units)


@register
class LayerNorm(Layer):
    """Normalises the last axis, with a learned gain and bias."""

    def __init__(self, epsilon: float = 1e-6, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.epsilon = epsilon

    def build(self, input_shape: Shape) -> None:
        self.gain = self.add_weight(input_shape[-1:], "ones", name="gain")
        self.bias = self.add_weight(input_shape[-1:], "zeros", name="bias")

    @replaceable
    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        rows = tf.reshape(tf.cast(inputs, tf.float32), [-1, self.gain.shape[0]])
        outputs = tf.cast(_standardize(rows, self.epsilon), inputs.dtype) * self.gain
        outputs = tf.reshape(tf.nn.bias_add(outputs, self.bias), tf.shape(inputs))
        outputs.set_shape(inputs.shape)
        return outputs

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape


def _standardize(rows: tf.Tensor, epsilon: float) -> tf.Tensor:
    def mean(values: tf.Tensor) -> tf.Tensor:
        return tf.reduce_mean(values, 1, keepdims=True)

    @tf.custom_gradient  # It makes half as many passes over memory as the automatic gradient.
    def standardize(rows: tf.Tensor) -> Any:
        centred = rows - mean(rows)
        scale = tf.math.rsqrt(mean(tf.square(centred)) + epsilon)
        outputs = centred * scale
        return (
            outputs,
            lambda above: (above - mean(above) - outputs * mean(above * outputs)) * scale,
        )

    return standardize(rows)


@register
class Embedding(Layer):
    """A table of `size` vectors. The id -1, for what is unknown, gives zeros.

    Args:
        deviation: Of the normal distribution that the vectors start from.
    """

    def __init__(self, size: int, width: int, deviation: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size = size
        self.width = width
        self.deviation = deviation
        initializer = keras.initializers.RandomNormal(stddev=deviation) if deviation else "zeros"
        self.table = self.add_weight((max(size, 1), width), initializer, name="table")
        self.built = True

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        vectors = tf.gather(self.table.value, tf.maximum(ids, 0))
        return zero_padding(tf.cast(vectors, self.compute_dtype), ids >= 0)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape, self.width)
