"""Multi-head self-attention with syntactically informed heads."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.decoding.graph.trees import to_attention
from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.basic import Linear
from lisa_tf.layers.dropout import Dropout
from lisa_tf.ops import record, very_negative

ATTENTION = "attention"
"""Under this name each call of a `SelfAttention` passes itself and its weights to `record`."""


@register
class SelfAttention(Layer):
    """Self-attention in which a head can learn a parse, or be overwritten by one.

    Args:
        num_heads: How many heads.
        head_size: The width of each.
        parse_heads: The heads, counted from 0, whose attention `parse` overwrites.
        value_heads: The heads whose values `values` replaces.
        return_parse: Also return the logits of the first parse head, to train with `ParseLoss`.
        dropout: The rate for attention weights, injected ones included.
        use_bias: Whether the projections have biases.

    Call arguments:
        states: float `[batch, tokens, width]`.
        parse: int `[batch, tokens]` heads, counted from 1 with 0 for a root, or float
            `[batch, dependent, head]` weights. A word with head -1, or with a row of zeros,
            keeps its learned attention.
        values: float `[batch, tokens, len(value_heads) * head_size]`.
        mask: bool `[batch, tokens]`, false at padding; by default the Keras mask of `states`,
            which Keras passes as `states_mask` when there are several inputs.
        return_attention_scores: Also return the attention weights, as Keras's own layer does.

    Returns:
        New states of the same shape. Then, if asked for, the parse's `[batch, dependent, head]`
        logits, and the `[batch, heads, from, to]` weights, after injection and before dropout.
    """

    def __init__(
        self,
        num_heads: int,
        head_size: int,
        parse_heads: Sequence[int] = (),
        value_heads: Sequence[int] = (),
        return_parse: bool = False,
        dropout: float = 0.0,
        use_bias: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        for head in (*parse_heads, *value_heads):
            if not 0 <= head < num_heads:
                raise ValueError(f"there is no head {head} among heads 0 to {num_heads - 1}")
        if return_parse and not parse_heads:
            raise ValueError("return_parse needs a head in parse_heads")
        self.num_heads = num_heads
        self.head_size = head_size
        self.parse_heads = parse_heads
        self.value_heads = value_heads
        self.return_parse = return_parse
        self.dropout = dropout
        self.use_bias = use_bias
        self.drop = Dropout(dropout, dtype=self.dtype_policy)

    def build(self, states_shape: Sequence[Any]) -> None:
        inner = self.num_heads * self.head_size
        self.to_queries, self.to_keys, self.to_values, self.to_output = (
            Linear(units, use_bias=self.use_bias, dtype=self.dtype_policy)
            for units in (inner, inner, inner, states_shape[-1])
        )
        for projection in (self.to_queries, self.to_keys, self.to_values):
            projection.build(states_shape)
        self.to_output.build((inner,))

    def call(
        self,
        states: tf.Tensor,
        parse: tf.Tensor | None = None,
        values: tf.Tensor | None = None,
        mask: tf.Tensor | None = None,
        states_mask: tf.Tensor | None = None,
        training: bool = False,
        return_attention_scores: bool = False,
    ) -> Any:
        own_values = self.to_values(states)
        if values is not None:
            heads = tf.split(own_values, self.num_heads, -1)
            supplied = tf.split(values, len(self.value_heads), -1)
            for head, replacement in zip(self.value_heads, supplied, strict=True):
                heads[head] = replacement
            own_values = tf.concat(heads, -1)
        mask = states_mask if mask is None else mask
        weights, logits = self.attend(self.to_queries(states), self.to_keys(states), parse, mask)
        record(ATTENTION, (self, weights))
        outputs = [self.to_output(self.mix(weights, own_values, training))]
        if self.return_parse:
            outputs.append(tf.gather(logits, self.parse_heads[0], axis=1))
        if return_attention_scores:
            outputs.append(weights)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def mix(self, weights: tf.Tensor, values: tf.Tensor, training: bool = False) -> tf.Tensor:
        """Applies the weights to `[batch, tokens, heads * head_size]`."""
        mixed = tf.matmul(self.drop(weights, training=training), self._split_heads(values))
        shape = [tf.shape(values)[0], tf.shape(values)[1], self.num_heads * self.head_size]
        return tf.reshape(tf.transpose(mixed, [0, 2, 1, 3]), shape)

    def attend(
        self,
        queries: tf.Tensor,
        keys: tf.Tensor,
        parse: tf.Tensor | None = None,
        mask: tf.Tensor | None = None,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the weights after injection and the logits before, `[batch, heads, from, to]`."""
        queries = self._split_heads(queries * self.head_size**-0.5)
        logits = tf.matmul(queries, self._split_heads(keys), transpose_b=True)
        if mask is not None:
            penalty = (1 - tf.cast(mask, logits.dtype)) * very_negative(logits.dtype)
            logits += penalty[:, None, None, :]
        weights = tf.nn.softmax(logits)
        if parse is None:
            return weights, logits
        if not self.parse_heads:
            raise ValueError("a parse was passed, but no head is named in parse_heads")
        injected = to_attention(parse, weights.dtype) if parse.shape.rank == 2 else parse
        injected = tf.cast(injected, weights.dtype)
        is_given = tf.reduce_any(injected > 0, -1, keepdims=True)
        heads = tf.unstack(weights, self.num_heads, axis=1)
        for head in self.parse_heads:
            heads[head] = tf.where(is_given, injected, heads[head])
        return tf.stack(heads, axis=1), logits

    def compute_output_shape(self, states_shape: Shape) -> Any:
        batch, tokens, _ = states_shape
        return (states_shape, (batch, tokens, tokens)) if self.return_parse else states_shape

    def compute_output_spec(self, states: Any, *args: Any, **kwargs: Any) -> Any:
        batch, tokens, _ = states.shape
        shapes = [states.shape]
        if self.return_parse:
            shapes.append((batch, tokens, tokens))
        if kwargs.get("return_attention_scores"):
            shapes.append((batch, self.num_heads, tokens, tokens))
        specs = tuple(keras.KerasTensor(shape, self.compute_dtype) for shape in shapes)
        return specs[0] if len(specs) == 1 else specs

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        return (previous_mask, previous_mask) if self.return_parse else previous_mask

    def _split_heads(self, states: tf.Tensor) -> tf.Tensor:
        shape = [tf.shape(states)[0], tf.shape(states)[1], self.num_heads, self.head_size]
        return tf.transpose(tf.reshape(states, shape), [0, 2, 1, 3])
