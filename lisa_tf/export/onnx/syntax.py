"""Translations of the syntax encoders. The runtime walks the trees, so these only look up and mix.

Each takes relation ids `[batch, tokens]`, and returns `[frames, tokens, units]`.
"""

import numpy as np

from lisa_tf import layers
from lisa_tf.export.onnx.graphs import scan
from lisa_tf.export.onnx.translator import Translator, translates
from lisa_tf.export.onnx.values import Stage, Value, concat, constant, op
from lisa_tf.layers.syntax.pattern import PATTERN_IDS


@translates(layers.Combination)
def _combination(t: Translator, layer: layers.Combination, relations: Value) -> Value:
    return concat([t(part, relations) for part in layer.parts])


@translates(layers.TreePosition)
def _tree_position(t: Translator, layer: layers.TreePosition, relations: Value) -> Value:
    steps = t.of_frames("from_predicate"), t.of_frames("from_word")
    return t(layer.position_vectors, _look_up(layer.ids, *steps))


@translates(layers.Pattern)
def _pattern(t: Translator, layer: layers.Pattern, relations: Value) -> Value:
    steps = t.of_frames("from_word"), t.of_frames("from_predicate")
    of_word = relations.take(t.of_frames("sentences"))
    of_ancestor = op("Pad", of_word, [0, 1], -1, [1]).pick(t.of_frames("ancestors"))
    of_predicate = of_word * 0 + relations.at(t.of_frames("frames")).expand(1)
    parts = [t(layer.relation_vectors, ids) for ids in (of_word, of_ancestor, of_predicate)]
    patterns = t(layer.pattern_vectors, _look_up(np.array(PATTERN_IDS), *steps))
    return t(layer.projection, concat([patterns, *parts]))


@translates(layers.ShortestPath)
def _shortest_path(t: Translator, layer: layers.ShortestPath, relations: Value) -> Value:
    vectors = t(layer.relation_vectors, relations.reshape(-1))
    halves = vectors.take(t.of_frames("paths")).reduce("Max", 0)  # [frames, tokens, 2, units]
    return t(layer.projection, halves.reshape(0, 0, -1))


@translates(layers.TreeGru)
def _tree_gru(t: Translator, layer: layers.TreeGru, relations: Value) -> Value:
    """Every step updates every word. After as many as the tree has levels, all have settled."""
    units, vectors = layer.units, t(layer.relation_vectors, relations)
    children = t.input(Stage.TREES, "children", np.float32)  # [batch, 2, head, dependent]
    parents = children.transpose(0, 1, 3, 2)
    up_gates, up_content = t(layer.up_input, vectors).split(5 * units, units)
    down_gates, down_content = t(layer.down_input, vectors).split(3 * units, units)

    def by_side(links: Value, states: Value) -> Value:
        return (links @ states.expand(1)).transpose(0, 2, 1, 3).reshape(0, 0, -1)

    def halves_added(values: Value) -> Value:
        return op("Add", *values.split(units, units))

    def step(up: Value, down: Value, _: Value) -> list[Value]:
        below = by_side(children, up)
        gates = op("Sigmoid", up_gates + t(layer.up_gates, below))
        resets, updates, write = gates.split(2 * units, 2 * units, units)
        content = op("Tanh", up_content + t(layer.up_content, resets * below))
        up = write * content + halves_added(updates * below)

        above = by_side(parents, down)
        gates = op("Sigmoid", down_gates + t(layer.down_gates, above))
        reset, update, write = gates.split(units, units, units)
        content = op("Tanh", down_content + t(layer.down_content, concat([reset, reset]) * above))
        return [up, write * content + update * halves_added(above)]

    states, _ = scan(step, [vectors * 0] * 2, t.input(Stage.TREES, "levels"), 3)
    return t(layer.projection, concat(states)).take(t.of_frames("sentences"))


def _look_up(table: np.ndarray, rows: Value, columns: Value) -> Value:
    """Indexes a table whose last row and column stand for all beyond them."""
    height, width = table.shape
    places = rows.clip(0, height - 1) * width + columns.clip(0, width - 1)
    return constant(table.ravel().astype(np.int64)).take(places)
