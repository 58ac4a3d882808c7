"""The block of BERT and RoBERTa."""

from typing import Any

import tensorflow as tf

from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.attention import SelfAttention
from lisa_tf.layers.basic import LayerNorm, Linear
from lisa_tf.layers.dropout import Dropout
from lisa_tf.ops import mask_or_all, record, replaceable

HIDDEN_UNITS = "hidden_units"
"""Under this name a block passes its feed-forward activations, `[rows, units]`, to `record`."""


@replaceable
def gelu(inputs: tf.Tensor) -> tf.Tensor:
    """The exact GELU. `tf.nn.gelu` takes three times as long in bfloat16."""
    exact = tf.cast(inputs, tf.float32)
    return tf.cast(exact * (0.5 + 0.5 * tf.math.erf(exact * 0.5**0.5)), inputs.dtype)


ACTIVATIONS = {
    "gelu": gelu,
    "gelu_new": lambda inputs: tf.nn.gelu(inputs, approximate=True),
    "relu": tf.nn.relu,
}


@register
class TransformerBlock(Layer):
    """Attention and a feed-forward network, each followed by its normalisation.

    Sentences with equally many words differ much in their number of subwords, so a batch has
    much padding. All but the attention itself therefore runs on the real subwords alone.

    Args:
        attention: The block's attention; its `parse_heads` receive `parse`.
        hidden_size: The width of the feed-forward network.
        activation: "gelu" (the exact one), "gelu_new" or "relu".
        epsilon: For normalisation.
        dropout: The rate on each residual branch.

    Call arguments:
        states, parse, mask: As for `SelfAttention`.
        present: int32 `[rows, 2]`: where `mask` is true, if that is computed already.
    """

    def __init__(
        self,
        attention: SelfAttention,
        hidden_size: int,
        activation: str = "gelu",
        epsilon: float = 1e-12,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.attention = attention
        self.hidden_size = hidden_size
        self.activation = activation
        self.epsilon = epsilon
        self.dropout = dropout
        self.attention_norm = LayerNorm(epsilon, dtype=self.dtype_policy)
        self.output_norm = LayerNorm(epsilon, dtype=self.dtype_policy)
        self.widen = Linear(hidden_size, dtype=self.dtype_policy)
        self.drop = Dropout(dropout, dtype=self.dtype_policy)

    def build(self, states_shape: Any) -> None:
        self.narrow = Linear(states_shape[-1], dtype=self.dtype_policy)
        self.narrow.build((self.hidden_size,))
        for layer in (self.attention, self.attention_norm, self.widen, self.output_norm):
            if not layer.built:
                layer.build(states_shape)

    def call(
        self,
        states: tf.Tensor,
        parse: tf.Tensor | None = None,
        mask: tf.Tensor | None = None,
        states_mask: tf.Tensor | None = None,
        training: bool = False,
        present: tf.Tensor | None = None,
    ) -> tf.Tensor:
        mask = mask_or_all(states_mask if mask is None else mask, states)
        if present is None:
            present = tf.cast(tf.where(mask), tf.int32)

        def pad(rows: tf.Tensor) -> tf.Tensor:
            shape = [tf.shape(states)[0], tf.shape(states)[1], rows.shape[-1]]
            return tf.ensure_shape(
                tf.scatter_nd(present, rows, shape), [*states.shape[:2], shape[2]]
            )

        attention, rows = self.attention, tf.gather_nd(states, present)
        queries, keys = pad(attention.to_queries(rows)), pad(attention.to_keys(rows))
        weights, _ = attention.attend(queries, keys, parse, mask)
        mixed = attention.mix(weights, pad(attention.to_values(rows)), training)
        return pad(self.after_attention(rows, tf.gather_nd(mixed, present), training))

    def after_attention(self, rows: tf.Tensor, mixed: tf.Tensor, training: bool) -> tf.Tensor:
        """Returns the block's output, given its input and the heads' outputs, `[rows, width]`."""
        attended = self.attention.to_output(mixed)
        rows = self.attention_norm(rows + self.drop(attended, training=training))
        hidden = ACTIVATIONS[self.activation](self.widen(rows))
        record(HIDDEN_UNITS, hidden)
        return self.output_norm(rows + self.drop(self.narrow(hidden), training=training))

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return states_shape
