"""Translations of LISA's encoder and of the LSTMs."""

import numpy as np

from lisa_tf import layers
from lisa_tf.export.onnx.basic import NEVER, leaky_relu
from lisa_tf.export.onnx.graphs import scan
from lisa_tf.export.onnx.translator import Translator, translates
from lisa_tf.export.onnx.values import Value, concat, op, where


@translates(layers.InputConvolutions)
def _convolutions(t: Translator, layer: layers.InputConvolutions, inputs: Value) -> Value:
    states = t(layer.widen, inputs)
    for convolve, norm in zip(layer.convolutions, layer.norms, strict=True):
        states = t(norm, states + leaky_relu(t(convolve, states)))
    return t(layer.last_norm, states)


@translates(layers.EncoderBlock)
def _block(
    t: Translator, layer: layers.EncoderBlock, states: Value, parse: Value, values: list[Value]
) -> tuple[Value, Value | None]:
    states = t(layer.attention_norm, states)
    attended, arcs = t(layer.attention, states, parse, values)
    states = t(layer.hidden_norm, states + attended)
    hidden = leaky_relu(t(layer.convolve, leaky_relu(t(layer.widen, states))))
    return states + t(layer.narrow, hidden), arcs


@translates(layers.SelfAttention)
def _attention(
    t: Translator, layer: layers.SelfAttention, states: Value, parse: Value, values: list[Value]
) -> tuple[Value, Value | None]:
    """`values` has one `[batch, tokens, head_size]` for each of the layer's `value_heads`."""
    queries, keys, own_values = (
        t(projection, states).reshape(0, 0, layer.num_heads, -1).transpose(0, 2, 1, 3)
        for projection in (layer.to_queries, layer.to_keys, layer.to_values)
    )
    heads = np.arange(layer.num_heads)[:, None, None]
    for head, supplied in zip(layer.value_heads, values, strict=True):
        own_values = where(t.mask.like(heads != head), own_values, supplied.expand(1))
    logits = (queries * layer.head_size**-0.5) @ keys.transpose(0, 1, 3, 2)
    logits = where(t.mask.expand(1).expand(1), logits, NEVER)  # [batch, heads, from, to]
    weights = op("Softmax", logits)
    if layer.parse_heads:
        is_given = op("Greater", parse.reduce("Max", -1, keep=True), np.float32(0)).expand(1)
        is_injected = op("And", is_given, np.isin(heads, layer.parse_heads))
        weights = where(is_injected, parse.expand(1), weights)
    outputs = t(layer.to_output, (weights @ own_values).transpose(0, 2, 1, 3).reshape(0, 0, -1))
    return outputs, logits.take(layer.parse_heads[0], 1) if layer.return_parse else None


@translates(layers.BidirectionalLstms)
def _bidirectional(
    t: Translator, layer: layers.BidirectionalLstms, inputs: Value, lengths: Value
) -> Value:
    """Plain LSTMs are ONNX's own, whose gates come in another order and have no forget bias."""
    units = layer.units
    order = np.arange(4 * units).reshape(4, units)[[0, 2, 1, 3]].ravel()
    forget_bias = np.repeat([0, 1, 0, 0], units)

    def both(weights: list[Value]) -> Value:
        return concat([weight.take(order).expand(0) for weight in weights], 0)

    states = inputs.transpose(1, 0, 2)  # [tokens, frames, width]
    for pair in layer.pairs:
        kernel = both([t.weight(lstm.kernel).transpose(1, 0) for lstm in pair])
        recurrent = both(
            [t.weight(lstm.recurrent_kernel).transpose(1, 0) * (1 - lstm.dropout) for lstm in pair]
        )
        # It takes a second bias, for the recurrent half.
        bias = op(
            "Pad", both([t.weight(lstm.bias) + forget_bias for lstm in pair]), [0, 0, 0, 4 * units]
        )
        settings = {"direction": "bidirectional", "hidden_size": units}
        states = op("LSTM", states, kernel, recurrent, bias, lengths, **settings)
        states = states.transpose(0, 2, 1, 3).reshape(0, 0, -1) * (1 - layer.dropout)
    return states.transpose(1, 0, 2)


@translates(layers.HighwayLstms)
def _highways(t: Translator, layer: layers.HighwayLstms, inputs: Value, lengths: Value) -> Value:
    states, lengths = inputs.transpose(1, 0, 2), lengths.cast(np.int64)
    for lstm in layer.lstms:
        if lstm.backward:
            states = op("ReverseSequence", states, lengths)
        states = _highway(t, lstm, states)
        if lstm.backward:
            states = op("ReverseSequence", states, lengths)
    return states.transpose(1, 0, 2)


def _highway(t: Translator, lstm: layers.Lstm, inputs: Value) -> Value:
    """Runs forward over `[tokens, frames, width]`, as `layers.recurrence` does."""
    units = lstm.units

    def step(hidden: Value, cell: Value, drive: Value) -> list[Value]:
        to_gates, carried = drive.split(5 * units, units)
        sums = to_gates + t.project(hidden, lstm.recurrent_kernel)
        write, forget, show, content, transform = sums.split(*[units] * 5)
        cell = op("Sigmoid", forget + 1) * cell + op("Sigmoid", write) * op("Tanh", content)
        change = op("Sigmoid", show) * op("Tanh", cell) - carried
        return [(carried + op("Sigmoid", transform) * change) * (1 - lstm.dropout), cell]

    drives = t.project(inputs, lstm.kernel, lstm.bias)
    zeros = drives.take(0).split(units, 5 * units)[0] * 0
    return scan(step, [zeros, zeros], drives, 2)[1]
