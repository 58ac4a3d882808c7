"""Scorers for pairs of words. Their kernels start at zero, as in Dozat and Manning's parser."""

from typing import Any

import tensorflow as tf

from lisa_tf.decoding.graph.trees import to_attention
from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.basic import Mlp
from lisa_tf.layers.dropout import Dropout
from lisa_tf.ops import append_one, project, very_negative

_BATCH_MULTIPLE = 16


@register
class Bilinear(Layer):
    """Scores each class c for a query q against each key k, as [q; 1]ᵀ U_c [k; 1].

    Call arguments:
        keys: float `[batch, tokens, width]`, such as the words of a sentence.
        query: float `[batch, width]`, such as a predicate in it.

    Returns:
        `[batch, tokens, classes]`, with the Keras mask of `keys`.
    """

    def __init__(self, classes: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.classes = classes

    def build(self, keys_shape: Any, query_shape: Any) -> None:
        shape = (query_shape[-1] + 1, (keys_shape[-1] + 1) * self.classes)
        self.kernel = self.add_weight(shape, "zeros", name="kernel")

    def call(self, keys: tf.Tensor, query: tf.Tensor) -> tf.Tensor:
        # oneDNN compiles and caches a kernel for each shape. Padding the batch to a multiple of 16
        # keeps the number of shapes small.
        batch = tf.shape(query)[0]
        rows = [0, -batch % _BATCH_MULTIPLE]
        matrices = project(append_one(tf.pad(query, [rows, [0, 0]])), self.kernel)
        matrices = tf.reshape(matrices, [-1, keys.shape[-1] + 1, self.classes])
        scores = append_one(tf.pad(keys, [rows, [0, 0], [0, 0]])) @ matrices
        scores, _ = tf.split(scores, [batch, rows[1]])
        return tf.ensure_shape(scores, self.compute_output_shape(keys.shape, query.shape))

    def compute_output_shape(self, keys_shape: Shape, query_shape: Shape) -> Shape:
        return (*keys_shape[:-1], self.classes)


class _HeadScorer(Layer):
    """Projects each word once as a dependent and once as a head."""

    def __init__(self, units: int, dropout: float, bilinear_dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.dropout = dropout
        self.bilinear_dropout = bilinear_dropout
        self.as_dependent = Mlp(units, dropout, dtype=self.dtype_policy)
        self.as_head = Mlp(units, dropout, dtype=self.dtype_policy)
        self.drop = Dropout(bilinear_dropout, shared_axes=[1], dtype=self.dtype_policy)

    def build(self, states_shape: Shape) -> None:
        self.as_dependent.build(states_shape)
        self.as_head.build(states_shape)

    def _project(self, states: tf.Tensor, training: bool) -> list[tf.Tensor]:
        sides = (self.as_dependent, self.as_head)
        return [self.drop(side(states, training=training), training=training) for side in sides]


@register
class ArcScorer(_HeadScorer):
    """Scores each word as the head of each other: [d; 1]ᵀ U h. A root's head is itself.

    Args:
        units: The width of the dependent and head projections.
        dropout: The rate before the projections.
        bilinear_dropout: The rate after them.

    Call arguments:
        states: float `[batch, tokens, width]`.
        mask: bool `[batch, tokens]`; by default the Keras mask of `states`.

    Returns:
        `[batch, dependent, head]` logits for `ParseLoss`. Padding has no chance of being a head.
    """

    def __init__(
        self, units: int, dropout: float = 0.0, bilinear_dropout: float = 0.0, **kwargs: Any
    ) -> None:
        super().__init__(units, dropout, bilinear_dropout, **kwargs)

    def build(self, states_shape: Shape) -> None:
        super().build(states_shape)
        self.kernel = self.add_weight((self.units + 1, self.units), "zeros", name="kernel")

    def call(
        self, states: tf.Tensor, mask: tf.Tensor | None = None, training: bool = False
    ) -> tf.Tensor:
        dependents, heads = self._project(states, training)
        logits = tf.matmul(project(append_one(dependents), self.kernel), heads, transpose_b=True)
        if mask is None:
            return logits
        return tf.where(tf.cast(mask, tf.bool)[:, None, :], logits, very_negative(logits.dtype))

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return (states_shape[0], states_shape[1], states_shape[1])


@register
class RelationScorer(_HeadScorer):
    """Scores the relation of each word to its head: [d; 1]ᵀ U_r [h; 1].

    Args:
        classes: How many relations there are. The other arguments are those of `ArcScorer`.

    Call arguments:
        states: float `[batch, tokens, width]`.
        heads: int `[batch, tokens]`, counted from 1, with 0 for a root.

    Returns:
        `[batch, tokens, classes]` logits.
    """

    def __init__(
        self,
        classes: int,
        units: int,
        dropout: float = 0.0,
        bilinear_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(units, dropout, bilinear_dropout, **kwargs)
        self.classes = classes

    def build(self, states_shape: Shape) -> None:
        super().build(states_shape)
        shape = (self.units + 1, self.classes * (self.units + 1))
        self.kernel = self.add_weight(shape, "zeros", name="kernel")

    def call(self, states: tf.Tensor, heads: tf.Tensor, training: bool = False) -> tf.Tensor:
        dependents, candidates = self._project(states, training)
        chosen = append_one(to_attention(heads, states.dtype) @ candidates)
        matrices = tf.reshape(
            project(append_one(dependents), self.kernel), [-1, self.classes, self.units + 1]
        )
        logits = matrices @ tf.reshape(chosen, [-1, self.units + 1, 1])
        return tf.reshape(logits, [tf.shape(states)[0], tf.shape(states)[1], self.classes])

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return (*states_shape[:-1], self.classes)
