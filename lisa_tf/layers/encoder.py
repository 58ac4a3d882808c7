"""The blocks of LISA's encoder."""

from typing import Any

import tensorflow as tf

from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.attention import SelfAttention
from lisa_tf.layers.basic import LayerNorm, Linear, Mlp
from lisa_tf.layers.dropout import Dropout
from lisa_tf.ops import leaky_relu


@register
class EncoderBlock(Layer):
    """Self-attention, then three convolutions of widths 1, `window` and 1.

    As in the original code, each residual connection starts after the layer normalization.

    Args:
        attention: The block's attention. The block has the same call arguments and outputs.
        hidden_size: The width between the convolutions.
        window: The width of the middle convolution, in tokens.
        hidden_dropout: The rate between the convolutions.
        residual_dropout: The rate on each residual branch.
    """

    def __init__(
        self,
        attention: SelfAttention,
        hidden_size: int,
        window: int = 3,
        hidden_dropout: float = 0.0,
        residual_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.attention = attention
        self.hidden_size = hidden_size
        self.window = window
        self.hidden_dropout = hidden_dropout
        self.residual_dropout = residual_dropout
        self.attention_norm = LayerNorm(dtype=self.dtype_policy)
        self.hidden_norm = LayerNorm(dtype=self.dtype_policy)
        self.widen = Linear(hidden_size, use_bias=False, dtype=self.dtype_policy)
        self.convolve = Linear(hidden_size, window, use_bias=False, dtype=self.dtype_policy)
        self.drop_hidden = Dropout(hidden_dropout, dtype=self.dtype_policy)
        self.drop_residual = Dropout(residual_dropout, dtype=self.dtype_policy)

    def build(self, states_shape: Any) -> None:
        self.narrow = Linear(states_shape[-1], use_bias=False, dtype=self.dtype_policy)
        for layer in (self.attention_norm, self.attention, self.hidden_norm, self.widen):
            if not layer.built:
                layer.build(states_shape)
        for layer in (self.convolve, self.narrow):
            layer.build((self.hidden_size,))

    def call(
        self,
        states: tf.Tensor,
        parse: tf.Tensor | None = None,
        values: tf.Tensor | None = None,
        mask: tf.Tensor | None = None,
        states_mask: tf.Tensor | None = None,
        training: bool = False,
    ) -> Any:
        mask = states_mask if mask is None else mask
        states = self.attention_norm(states)
        attended = self.attention(states, parse=parse, values=values, mask=mask, training=training)
        attended, logits = attended if self.attention.return_parse else (attended, None)
        states = self.hidden_norm(states + self.drop_residual(attended, training=training))
        if training or mask is None or self.window > 1:
            change = self._feed_forward(states, mask, training)
        else:
            # Batches for labelling have much more padding than training's, so it is skipped.
            places = tf.where(mask)
            rows = self._feed_forward(tf.gather_nd(states, places), None, False)  # [words, width]
            change = tf.tensor_scatter_nd_update(tf.zeros_like(states), places, rows)
        states += self.drop_residual(change, training=training)
        return states if logits is None else (states, logits)

    def _feed_forward(self, states: tf.Tensor, mask: tf.Tensor | None, training: bool) -> tf.Tensor:
        hidden = self.drop_hidden(leaky_relu(self.widen(states)), training=training)
        hidden = self.drop_hidden(leaky_relu(self.convolve(hidden, mask=mask)), training=training)
        return self.narrow(hidden)

    def compute_output_shape(self, states_shape: Shape) -> Any:
        return self.attention.compute_output_shape(states_shape)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        return self.attention.compute_mask(inputs, previous_mask)


@register
class InputConvolutions(Layer):
    """The residual width-3 convolutions that give word vectors their first context.

    Args:
        units: Their width.
        depth: How many there are.
        dropout: The rate before the first projection and on each residual branch.
    """

    def __init__(self, units: int, depth: int = 2, dropout: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.depth = depth
        self.dropout = dropout
        dtype = self.dtype_policy
        self.widen = Mlp(units, dropout, dtype=dtype)
        self.convolutions = [Linear(units, 3, use_bias=False, dtype=dtype) for _ in range(depth)]
        self.norms = [LayerNorm(dtype=dtype) for _ in range(depth)]
        self.last_norm = LayerNorm(dtype=dtype)
        self.drop = Dropout(dropout, dtype=dtype)

    def build(self, input_shape: Shape) -> None:
        self.widen.build(input_shape)
        for layer in (*self.convolutions, *self.norms, self.last_norm):
            layer.build((self.units,))

    def call(
        self, inputs: tf.Tensor, mask: tf.Tensor | None = None, training: bool = False
    ) -> tf.Tensor:
        states = self.widen(inputs, training=training)
        for convolve, norm in zip(self.convolutions, self.norms, strict=True):
            branch = leaky_relu(convolve(states, mask=mask))
            states = norm(states + self.drop(branch, training=training))
        return self.last_norm(states)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units)
