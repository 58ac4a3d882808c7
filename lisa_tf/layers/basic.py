"""Everyday layers, in the forms that run fastest on a CPU."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.layers.base import Layer, Shape, register
from lisa_tf.layers.ops import leaky_relu, project, zero_padding


@register
class Dropout(Layer):
    """Dropout that differs between replicas and draws one random byte per unit.

    Keras's draws the same mask on every replica, and takes three times as long.

    Args:
        rate: The share of units to drop; rounded to 256ths.
        shared_axes: Axes along which the mask is the same.
        rescale: Scale up in training. Otherwise units pass unscaled, in and after training.
    """

    def __init__(
        self, rate: float, shared_axes: Sequence[int] = (), rescale: bool = True, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if not 0 <= rate < 1:
            raise ValueError(f"a dropout rate must be from 0 to below 1, not {rate}")
        self.rate = rate
        self.shared_axes = shared_axes
        self.rescale = rescale
        self.seeds = keras.random.SeedGenerator() if rate else None
        self.built = True

    def call(self, inputs: tf.Tensor, training: bool = False) -> tf.Tensor:
        if not training or self.seeds is None:
            return inputs
        shared = [axis % inputs.shape.rank for axis in self.shared_axes]
        shape = [1 if axis in shared else n for axis, n in enumerate(tf.unstack(tf.shape(inputs)))]
        size = tf.reduce_prod(shape)
        context = tf.distribute.get_replica_context()
        replica = tf.cast(context.replica_id_in_sync_group if context else 0, tf.int64)
        seed = tf.cast(self.seeds.next(), tf.int64) + tf.stack([replica * 2**32, 0])
        bits = tf.random.stateless_uniform(
            [size // 4 + 1], seed, None, None, tf.uint32, alg="philox"
        )
        random_bytes = tf.reshape(tf.reshape(tf.bitcast(bits, tf.uint8), [-1])[:size], shape)
        threshold = min(round(self.rate * 256), 255)
        keep = tf.cast(random_bytes >= threshold, inputs.dtype)
        outputs = inputs * (keep * (256 / (256 - threshold)) if self.rescale else keep)
        outputs.set_shape(inputs.shape)
        return outputs

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape


@register
class Linear(Layer):
    """A linear map of the last axis; with a `window`, a convolution over tokens.

    Args:
        units: Output width.
        window: How many neighbouring tokens each output reads. Padding reads as zeros.
        use_bias: Whether to add a bias.
        initializer: The name of a Keras initializer for the kernel.
    """

    def __init__(
        self,
        units: int,
        window: int = 1,
        use_bias: bool = True,
        initializer: str = "glorot_uniform",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.window = window
        self.use_bias = use_bias
        self.initializer = initializer

    def build(self, input_shape: Sequence[Any]) -> None:
        shape = (self.window * input_shape[-1], self.units)
        self.kernel = self.add_weight(shape, self.initializer, name="kernel")
        self.bias = self.add_weight((self.units,), "zeros", name="bias") if self.use_bias else None

    def call(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        if self.window > 1:
            margins = [[0, 0], [(self.window - 1) // 2, self.window // 2], [0, 0]]
            padded, length = tf.pad(zero_padding(inputs, mask), margins), tf.shape(inputs)[1]
            inputs = tf.concat([padded[:, i : i + length] for i in range(self.window)], -1)
        return project(inputs, self.kernel, self.bias)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units)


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

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        rows = tf.reshape(tf.cast(inputs, tf.float32), [-1, self.gain.shape[0]])
        outputs = tf.cast(_standardize(rows, self.epsilon), inputs.dtype) * self.gain
        outputs = tf.reshape(tf.nn.bias_add(outputs, self.bias), tf.shape(inputs))
        outputs.set_shape(inputs.shape)
        return outputs

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape


def _standardize(rows: tf.Tensor, epsilon: float) -> tf.Tensor:
    centred = rows - tf.reduce_mean(rows, 1, keepdims=True)
    return centred * tf.math.rsqrt(tf.reduce_mean(tf.square(centred), 1, keepdims=True) + epsilon)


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
