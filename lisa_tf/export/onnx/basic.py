"""Translations of the everyday layers and the biaffine scorers. Dropout is left out."""

import numpy as np

from lisa_tf import layers
from lisa_tf.export.onnx.translator import Translator, translates
from lisa_tf.export.onnx.values import Value, concat, is_known, op, where
from lisa_tf.layers.basic import LayerNorm, Linear, Mlp

NEVER = -1e9
_END = np.iinfo(np.int64).max


def leaky_relu(inputs: Value) -> Value:
    """LISA's activation."""
    return op("LeakyRelu", inputs, alpha=0.1)


def append_one(inputs: Value) -> Value:
    """Returns [x; 1] along the last axis."""
    return op("Pad", inputs, [0, 1], np.float32(1), [-1])


def zero_padding(states: Value, mask: Value) -> Value:
    """Zeroes vectors where `mask` is false."""
    return states * mask.cast().expand(-1)


@translates(Linear)
def _linear(t: Translator, layer: Linear, inputs: Value) -> Value:
    if (window := layer.window) > 1:
        # A convolution is a product with each token's neighbours laid side by side.
        padded = op(
            "Pad", zero_padding(inputs, t.mask), [(window - 1) // 2, window // 2], None, [1]
        )
        inputs = concat(
            [op("Slice", padded, [n], [n + 1 - window or _END], [1]) for n in range(window)]
        )
    return t.project(inputs, layer.kernel, layer.bias)


@translates(Mlp)
def _mlp(t: Translator, layer: Mlp, inputs: Value) -> Value:
    return leaky_relu(t(layer.linear, inputs))


@translates(LayerNorm)
def _layer_norm(t: Translator, layer: LayerNorm, inputs: Value) -> Value:
    gain, bias = t.weight(layer.gain), t.weight(layer.bias)
    return op("LayerNormalization", inputs, gain, bias, epsilon=float(layer.epsilon))


@translates(layers.Embedding)
def _embedding(t: Translator, layer: layers.Embedding, ids: Value) -> Value:
    (table, scale), rows = t.stored(layer.table), op("Max", ids, 0)
    # The table stays in 8 bits; only the rows that are asked for become floats.
    factors = is_known(ids).cast().expand(-1)
    return table.take(rows).cast() * (scale.take(rows) * factors if scale else factors)


@translates(layers.Bilinear)
def _bilinear(t: Translator, layer: layers.Bilinear, keys: Value, query: Value) -> Value:
    matrices = t.project(append_one(query), layer.kernel).reshape(0, -1, layer.classes)
    return append_one(keys) @ matrices


@translates(layers.ArcScorer)
def _arc_scorer(t: Translator, layer: layers.ArcScorer, states: Value) -> Value:
    dependents = t.project(append_one(t(layer.as_dependent, states)), layer.kernel)
    return where(t.mask.expand(1), dependents @ t(layer.as_head, states).transpose(0, 2, 1), NEVER)


@translates(layers.RelationScorer)
def _relation_scorer(
    t: Translator, layer: layers.RelationScorer, states: Value, parse: Value
) -> Value:
    matrices = t.project(append_one(t(layer.as_dependent, states)), layer.kernel)
    heads = append_one(parse @ t(layer.as_head, states))
    return (matrices.reshape(0, 0, layer.classes, -1) @ heads.expand(-1)).reshape(0, 0, -1)
