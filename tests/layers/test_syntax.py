"""Each encoder against a recursive version for one word. Words count from 1 here; 0 is the top."""

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers
from lisa_tf.corpus.trees import tree_positions
from lisa_tf.features.graph.paths import Forest
from lisa_tf.layers.syntax.pattern import PATTERNS, find_patterns

LABELS = layers.Labels(relations=["a", "b", "c"], tree_positions=[(0, 0), (0, 2), (1, 1), (3, 0)])


def way_up(heads, word):
    return [word, *way_up(heads, heads[word - 1])] if word else [0]


def halves(heads, word, predicate):
    ways = way_up(heads, word), way_up(heads, predicate)
    ancestor = next(node for node in ways[0] if node in ways[1])
    return [way[: way.index(ancestor) + 1] for way in ways]


def pattern_name(u, v):
    kin = {0: ["self", "child", "grandchild"], 1: ["parent", "sibling"], 2: ["grandparent"]}
    if u + v <= 2:
        return kin[v][u]
    return {3: "3 apart", 4: "4-5 apart", 5: "4-5 apart", 6: "6 apart"}.get(u + v, "7+ apart")


def apply(linear, *vectors):
    bias = linear.bias.numpy() if linear.use_bias else 0
    return np.concatenate(vectors) @ linear.kernel.numpy() + bias


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def tree_position(encoder, heads, label, word, predicate):
    pair = tuple(len(half) - 1 for half in halves(heads, word, predicate))[::-1]
    known = LABELS.tree_positions
    return encoder.position_vectors.table.numpy()[known.index(pair) + 1 if pair in known else 0]


def shortest_path(encoder, heads, label, word, predicate):
    paths = halves(heads, word, predicate)
    return apply(encoder.projection, *(np.max([label(n) for n in p if n], 0) for p in paths))


def pattern(encoder, heads, label, word, predicate):
    own, other = halves(heads, word, predicate)
    index = PATTERNS.index(pattern_name(len(own) - 1, len(other) - 1))
    vector = encoder.pattern_vectors.table.numpy()[index]
    return apply(encoder.projection, vector, label(word), label(own[-1]), label(predicate))


def tree_gru(encoder, heads, label, word, predicate):
    zero = np.zeros(encoder.units)

    def up(node):
        children = [child for child, head in enumerate(heads, 1) if head == node]
        left = sum((up(child) for child in children if child < node), zero)
        right = sum((up(child) for child in children if child > node), zero)
        own = np.split(apply(encoder.up_input, label(node)), 6)
        gates = sigmoid(np.concatenate(own[:5]) + apply(encoder.up_gates, left, right))
        r_left, r_right, z_left, z_right, z = np.split(gates, 5)
        content = np.tanh(own[5] + apply(encoder.up_content, r_left * left, r_right * right))
        return z_left * left + z_right * right + z * content

    def down(node):
        parent = down(heads[node - 1]) if heads[node - 1] else zero
        side = 1 if node < heads[node - 1] else -1
        own = np.split(apply(encoder.down_input, label(node)), 4)
        gates = np.concatenate(own[:3]) + apply(encoder.down_gates, *[parent, zero][::side])
        r, z_parent, z = np.split(sigmoid(gates), 3)
        content = np.tanh(own[3] + apply(encoder.down_content, *[r * parent, zero][::side]))
        return z_parent * parent + z * content

    return apply(encoder.projection, up(word), down(word))


ORACLES = {
    layers.TreePosition: tree_position,
    layers.ShortestPath: shortest_path,
    layers.Pattern: pattern,
    layers.TreeGru: tree_gru,
}


def compiled(encoder):
    numbers, strings = (tf.TensorSpec([None, None], kind) for kind in (tf.int32, tf.string))

    @tf.function(input_signature=[numbers, strings, tf.TensorSpec([None, 2], tf.int32)])
    def encode(*inputs):
        with tf.GradientTape() as tape:
            vectors = encoder(*inputs)
            loss = tf.reduce_sum(vectors**2)
        gradients = tape.gradient(loss, encoder.trainable_weights)
        return vectors, [tf.convert_to_tensor(gradient) for gradient in gradients]

    return encode


@pytest.mark.parametrize("kind", ORACLES)
def test_an_encoder_equals_its_recursive_version(kind):
    random = np.random.default_rng(0)
    encoder = tiny_models.shaken(kind(LABELS, 3))
    encode = compiled(encoder)
    trees = [support.random_heads(random, size) for size in (2, 5, 9, 9)]
    chains = [list(range(9)), [*range(2, 9), 0]]
    for batch in ([*trees, *chains, support.random_heads(random, 7, roots=3), [0]], [[0]]):
        width = max(map(len, batch))
        heads = [tree + [-1] * (width - len(tree)) for tree in batch]
        relations = random.choice(["a", "b", "c", "unseen"], (len(batch), width))
        frames = [(row, word) for row, tree in enumerate(batch) for word in range(len(tree))]
        found, _ = encode(heads, relations, frames)
        for (row, predicate), vectors in zip(frames, found.numpy(), strict=True):

            def label(node, names=relations[row]):
                if not node or names[node - 1] == "unseen":
                    return np.zeros(3)
                return encoder.relation_vectors.table.numpy()["abc".index(names[node - 1])]

            for word in range(len(batch[row])):
                expected = ORACLES[kind](encoder, batch[row], label, word + 1, predicate + 1)
                np.testing.assert_allclose(vectors[word], expected, atol=1e-4)


@pytest.mark.parametrize("kind", ORACLES)
def test_gradients_equal_finite_differences(kind):
    encoder = tiny_models.shaken(kind(LABELS, 3))
    encode, inputs = compiled(encoder), ([[2, 0, 4, 2, 4]], [list("abcab")], [[0, 1], [0, 4]])
    for weight, gradient in zip(encoder.trainable_weights, encode(*inputs)[1], strict=True):
        start, direction, losses = weight.numpy(), np.random.normal(size=weight.shape), []
        for step in (1e-3, -1e-3, 0):
            weight.assign(start + step * direction)
            losses.append(np.sum(encode(*inputs)[0].numpy().astype(float) ** 2))
        slope = (losses[0] - losses[1]) / 2e-3
        assert np.sum(gradient * direction) == pytest.approx(slope, rel=0.02, abs=0.02)


@pytest.mark.parametrize("kind", ORACLES)
def test_heads_that_are_no_tree_neither_hang_nor_fail(kind):
    heads = tf.constant([[2, 3, 1, 1], [1, 9, -7, 0], [2, 1, 4, 3]])
    vectors = kind(LABELS, 3)(heads, tf.fill([3, 4], "a"), tf.constant([[0, 3], [1, 0], [2, 1]]))
    assert np.isfinite(vectors).all()


def test_the_papers_worked_example():
    heads = [2, 3, 0, 3, 3]  # Ms. Haag plays Elianti .
    meeting = Forest(tf.constant([heads])).meet(tf.constant([[0, 2]]))
    assert (meeting.from_predicate[0, 0], meeting.from_word[0, 0]) == (0, 2)
    assert next(tree_positions(heads, [2])) == (0, 2)
    assert PATTERNS[find_patterns(meeting)[0, 0]] == "grandchild"
    assert len(PATTERNS) == 10


def test_counted_positions_are_those_that_the_graph_finds():
    heads = support.random_heads(np.random.default_rng(1), 12, roots=2)
    meeting = Forest(tf.constant([heads])).meet(tf.constant([[0, p] for p in range(12)]))
    found = np.stack([meeting.from_predicate, meeting.from_word], -1).reshape(-1, 2)
    assert list(tree_positions(heads, range(12))) == list(map(tuple, found))
