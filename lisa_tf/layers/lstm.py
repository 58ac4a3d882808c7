"""The LSTMs of He et al. 2017."""

from typing import Any

import keras
import tensorflow as tf

from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.recurrence import recur
from lisa_tf.ops import mask_or_all, project, replaceable, zero_padding


@register
class Lstm(Layer):
    """One direction of an LSTM. Each gate's matrix starts orthonormal, and its forget bias is +1.

    Args:
        units: The output's width.
        backward: Read from the last word to the first.
        highway: Gate the output against a linear map of the input.
        dropout: The rate of variational dropout: one mask for each sequence, applied to the
            output and the recurrent state. As in He et al., units are not scaled up in training,
            but multiplied by `1 - dropout` at inference.

    Call arguments:
        inputs: float `[batch, tokens, width]`.
        mask: bool `[batch, tokens]`; by default the Keras mask. The state passes over masked
            positions unchanged, and their output is zero.
    """

    def __init__(
        self,
        units: int,
        backward: bool = False,
        highway: bool = True,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.backward = backward
        self.highway = highway
        self.dropout = dropout
        self.drop = Dropout(dropout, rescale=False, dtype=self.dtype_policy)

    def build(self, input_shape: Any) -> None:
        gates, blocks = (5, 6) if self.highway else (4, 4)
        self.kernel = self._add_blocks("kernel", input_shape[-1], blocks)
        self.recurrent_kernel = self._add_blocks("recurrent_kernel", self.units, gates)
        self.bias = self.add_weight((blocks * self.units,), "zeros", name="bias")

    @replaceable
    def call(
        self, inputs: tf.Tensor, mask: tf.Tensor | None = None, training: bool = False
    ) -> tf.Tensor:
        mask = mask_or_all(mask, inputs)
        batch, tokens = tf.shape(inputs)[0], tf.shape(inputs)[1]
        # Tokens are sorted into reading order, with padding last. So the loop itself always runs
        # forward, and needs no mask.
        places = tf.range(tokens)
        order = tf.argsort(tf.where(mask, -places if self.backward else places, tokens + places))
        rows = tf.broadcast_to(tf.range(batch), [tokens, batch])
        sources = tf.stack([rows, tf.transpose(order)], -1)
        drives = project(tf.gather_nd(inputs, sources), self.kernel, self.bias)
        keep = tf.ones([batch, self.units], inputs.dtype)
        keep = self.drop(keep, training=True) if training else keep * (1 - self.dropout)
        outputs = recur(drives, self.recurrent_kernel, keep, training)
        outputs = zero_padding(tf.scatter_nd(sources, outputs, [batch, tokens, self.units]), mask)
        return tf.ensure_shape(outputs, [*inputs.shape[:2], self.units])

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units)

    def _add_blocks(self, name: str, rows: int, blocks: int) -> keras.Variable:
        def initialize(shape: Any, dtype: Any = None) -> tf.Tensor:
            parts = [
                keras.initializers.Orthogonal()((rows, self.units), dtype) for _ in range(blocks)
            ]
            return tf.concat(parts, 1)

        return self.add_weight((rows, blocks * self.units), initialize, name=name)


@register
class HighwayLstms(Layer):
    """`depth` highway `Lstm`s that run forward and backward in turn, each reading the one below."""

    def __init__(self, units: int, depth: int, dropout: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.depth = depth
        self.dropout = dropout
        self.lstms = [
            Lstm(units, level % 2 == 1, True, dropout, dtype=self.dtype_policy)
            for level in range(depth)
        ]

    def build(self, input_shape: Any) -> None:
        for level, lstm in enumerate(self.lstms):
            lstm.build((self.units,) if level else input_shape)

    def call(
        self, inputs: tf.Tensor, mask: tf.Tensor | None = None, training: bool = False
    ) -> tf.Tensor:
        for lstm in self.lstms:
            inputs = lstm(inputs, mask=mask, training=training)
        return inputs

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units)


@register
class BidirectionalLstms(Layer):
    """`depth` pairs of plain `Lstm`s, each reading both directions of the pair below."""

    def __init__(self, units: int, depth: int, dropout: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.depth = depth
        self.dropout = dropout
        self.pairs = [
            [
                Lstm(units, backward, False, dropout, dtype=self.dtype_policy)
                for backward in (False, True)
            ]
            for _ in range(depth)
        ]

    def build(self, input_shape: Any) -> None:
        for level, pair in enumerate(self.pairs):
            for lstm in pair:
                lstm.build((2 * self.units,) if level else input_shape)

    def call(
        self, inputs: tf.Tensor, mask: tf.Tensor | None = None, training: bool = False
    ) -> tf.Tensor:
        for pair in self.pairs:
            inputs = tf.concat([lstm(inputs, mask=mask, training=training) for lstm in pair], -1)
        return inputs

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], 2 * self.units)
