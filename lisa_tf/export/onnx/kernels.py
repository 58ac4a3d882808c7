"""Hand-written ONNX for the functions that are marked `replaceable`. All else is traced.

Each takes the tracer and then the arguments of the function that it replaces, and returns tensors.
Dropout is left out. `lisa pack` checks every model's result against Keras.
"""

from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf import layers
from lisa_tf.decoding.graph.trees import choose_heads
from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.graphs import scan
from lisa_tf.export.onnx.tracing import CURE, Tracer, replaces
from lisa_tf.export.onnx.values import Stage, Value, concat, op
from lisa_tf.features.graph.paths import Forest, Meeting
from lisa_tf.features.graph.rolesets import Candidates, find_candidates
from lisa_tf.layers.basic import LayerNorm, Linear
from lisa_tf.layers.transformer_block import gelu
from lisa_tf.ops import mask_or_all, project, running_maximum, zero_padding

# Operations for which ONNX Runtime has one fast kernel.


@replaces(project)
def _project(t: Tracer, inputs: tf.Tensor, kernel: Any, bias: Any = None) -> tf.Tensor:
    outputs = t.multiply(t.value(inputs), t.value(kernel))
    outputs = outputs if bias is None else outputs + t.value(bias)
    return t.tensor(outputs, [*inputs.shape[:-1], kernel.shape[1]])


@replaces(LayerNorm.call)
def _layer_norm(t: Tracer, layer: LayerNorm, inputs: tf.Tensor) -> tf.Tensor:
    values = map(t.value, (inputs, layer.gain, layer.bias))
    return t.tensor(op("LayerNormalization", *values, epsilon=float(layer.epsilon)), inputs.shape)


@replaces(gelu)
def _gelu(t: Tracer, inputs: tf.Tensor) -> tf.Tensor:
    return t.tensor(op("Gelu", t.value(inputs)), inputs.shape)


# Searches and features, which the runtime computes with NumPy between the stages of the network.


@replaces(choose_heads)
def _choose_heads(t: Tracer, arcs: tf.Tensor, given: Any, lengths: Any, search: Any) -> tf.Tensor:
    return search(arcs, lengths)  # The runtime itself keeps the trees that were supplied.


@replaces(Forest.__init__)
def _forest(t: Tracer, forest: Forest, heads: tf.Tensor) -> None:
    _require_input(t, heads, "heads")
    forest.top = tf.shape(heads)[1]
    forest.parents = t.input(Stage.TREES, "parents", [None] * 2)
    forest.depths = t.input(Stage.TREES, "depths", [None] * 2)
    forest.lineages = t.input(Stage.TREES, "lineages", [None] * 3)


@replaces(Forest.meet)
def _meet(t: Tracer, forest: Forest, frames: tf.Tensor) -> Meeting:
    _require_input(t, frames, "frames")
    names = ("ancestors", "from_word", "from_predicate")
    return Meeting(*(t.input(Stage.FRAMES, name, [None] * 2) for name in names))


@replaces(Forest.highest)
def _highest(t: Tracer, forest: Forest, frames: tf.Tensor) -> tf.Tensor:
    _require_input(t, frames, "frames")
    return t.input(Stage.FRAMES, "highest", [None, None, 2])


@replaces(find_candidates)
def _candidates(t: Tracer, entries: Any, frames: tf.Tensor) -> Candidates:
    _require_input(t, frames, "frames")
    return Candidates(
        t.input(Stage.FRAMES, "offer.rolesets", [None] * 2),
        t.input(Stage.FRAMES, "offer.pos", [None] * 2),
        t.input(Stage.FRAMES, "offer.is_alone", [None] * 2, tf.bool),
        t.input(Stage.FRAMES, "offer.companions", [None] * 3, tf.bool),
    )


def _require_input(t: Tracer, tensor: tf.Tensor, name: str) -> None:
    """The runtime computes these features only for the trees and the frames that it has."""
    if t.value(tensor).name != name:
        raise ModelError(
            f"a path in trees with other {name} than the model's has no light form", CURE
        )


# Loops.


@replaces(layers.Lstm.call)
def _lstm(
    t: Tracer, lstm: layers.Lstm, inputs: tf.Tensor, mask: Any = None, training: bool = False
) -> tf.Tensor:
    """Unlike Keras's, this needs the padding to come after the words."""
    mask = mask_or_all(mask, inputs)
    lengths = t.value(tf.reduce_sum(tf.cast(mask, tf.int32), 1))
    run = _highway_lstm if lstm.highway else _plain_lstm
    states = run(t, lstm, t.value(inputs).transpose(1, 0, 2), lengths)
    outputs = t.tensor(states.transpose(1, 0, 2), [*inputs.shape[:2], lstm.units])
    return zero_padding(outputs, mask) if lstm.highway else outputs


def _plain_lstm(t: Tracer, lstm: layers.Lstm, inputs: Value, lengths: Value) -> Value:
    """Runs ONNX's own LSTM over `[tokens, batch, width]`. Its gates come in another order."""
    units, keep = lstm.units, 1 - lstm.dropout
    order = np.arange(4 * units).reshape(4, units)[[0, 2, 1, 3]].ravel()
    forget_bias = np.repeat([0, 1, 0, 0], units)
    weights = (
        t.value(lstm.kernel).transpose(1, 0),
        t.value(lstm.recurrent_kernel).transpose(1, 0) * keep,
        t.value(lstm.bias) + forget_bias,
    )
    kernel, recurrent, bias = (weight.take(order).expand(0) for weight in weights)
    bias = op("Pad", bias, [0, 0, 0, 4 * units])  # It takes a second bias, for the recurrent half.
    options = {"direction": "reverse" if lstm.backward else "forward", "hidden_size": units}
    states = op("LSTM", inputs, kernel, recurrent, bias, lengths.cast(np.int32), **options)
    states = op("Squeeze", states, [1])
    return states * keep if lstm.dropout else states


def _highway_lstm(t: Tracer, lstm: layers.Lstm, inputs: Value, lengths: Value) -> Value:
    """Runs the equations of `layers/recurrence.py` over `[tokens, batch, width]`."""
    units, recurrent = lstm.units, t.value(lstm.recurrent_kernel)

    def in_reading_order(states: Value) -> Value:
        return op("ReverseSequence", states, lengths) if lstm.backward else states

    def step(hidden: Value, cell: Value, drive: Value) -> list[Value]:
        to_gates, carried = drive.split(5 * units, units)
        sums = to_gates + t.multiply(hidden, recurrent)
        write, forget, show, content, transform = sums.split(*[units] * 5)
        cell = op("Sigmoid", forget + 1) * cell + op("Sigmoid", write) * op("Tanh", content)
        change = op("Sigmoid", show) * op("Tanh", cell) - carried
        return [(carried + op("Sigmoid", transform) * change) * (1 - lstm.dropout), cell]

    drives = t.multiply(in_reading_order(inputs), t.value(lstm.kernel)) + t.value(lstm.bias)
    zeros = drives.take(0).split(units, 5 * units)[0] * 0
    return in_reading_order(scan(step, [zeros, zeros], drives, 2)[1])


@replaces(running_maximum)
def _running_maximum(t: Tracer, values: tf.Tensor) -> tf.Tensor:
    items, rank = t.value(values), values.shape.rank - 1
    _, maxima = scan(lambda so_far, item: [op("Max", so_far, item)], [items.take(0)], items, rank)
    return t.tensor(maxima, values.shape)


@replaces(layers.TreeGru.encode)
def _tree_gru(
    t: Tracer, layer: layers.TreeGru, forest: Forest, relations: tf.Tensor, frames: tf.Tensor
) -> tf.Tensor:
    """Every step updates every word. After as many as the tree has levels, all are final."""
    units, vectors = layer.units, layer.relation_vectors(relations)
    children = t.input_value(Stage.TREES, "children", np.float32)  # [batch, 2, head, dependent]
    parents = children.transpose(0, 1, 3, 2)
    up_gates, up_content = t.value(layer.up_input(vectors)).split(5 * units, units)
    down_gates, down_content = t.value(layer.down_input(vectors)).split(3 * units, units)

    def apply(linear: Linear, inputs: Value) -> Value:
        return t.multiply(inputs, t.value(linear.kernel))

    def by_side(links: Value, states: Value) -> Value:
        return (links @ states.expand(1)).transpose(0, 2, 1, 3).reshape(0, 0, -1)

    def halves_added(values: Value) -> Value:
        return op("Add", *values.split(units, units))

    def step(up: Value, down: Value, _: Value) -> list[Value]:
        below = by_side(children, up)
        gates = op("Sigmoid", up_gates + apply(layer.up_gates, below))
        resets, updates, write = gates.split(2 * units, 2 * units, units)
        content = op("Tanh", up_content + apply(layer.up_content, resets * below))
        up = write * content + halves_added(updates * below)

        above = by_side(parents, down)
        gates = op("Sigmoid", down_gates + apply(layer.down_gates, above))
        reset, update, write = gates.split(units, units, units)
        content = op("Tanh", down_content + apply(layer.down_content, concat([reset] * 2) * above))
        return [up, write * content + update * halves_added(above)]

    states, _ = scan(step, [t.value(vectors) * 0] * 2, t.input_value(Stage.TREES, "levels"), 3)
    states = t.tensor(concat(states), [None, None, 2 * units])
    return tf.gather(layer.projection(states), frames[:, 0])
