import keras
import numpy as np
import pytest
import tensorflow as tf
import tiny_models

from lisa_tf import layers
from lisa_tf.layers.basic import LayerNorm, Linear
from lisa_tf.layers.dropout import dropout_seed

SEQUENCE_LAYERS = {
    "attention": lambda: layers.SelfAttention(2, 3, dropout=0.1),
    "block": lambda: layers.EncoderBlock(layers.SelfAttention(2, 3), 5),
    "narrow block": lambda: layers.EncoderBlock(layers.SelfAttention(2, 3), 5, window=1),
    "transformer": lambda: layers.TransformerBlock(layers.SelfAttention(2, 3), 5),
    "convolutions": lambda: layers.InputConvolutions(5),
    "lstm": lambda: layers.Lstm(5, backward=True),
    "highways": lambda: layers.HighwayLstms(5, 2, 0.1),
    "bidirectional": lambda: layers.BidirectionalLstms(3, 2),
    "arcs": lambda: layers.ArcScorer(5),
}


def normal(*shape):
    return tf.constant(np.random.normal(size=shape), tf.float32)


def built(layer, *inputs):
    layer(*inputs)
    return tiny_models.shaken(layer)


@pytest.mark.parametrize("name", SEQUENCE_LAYERS)
def test_a_layer_obeys_a_keras_mask_and_survives_saving(name, tmp_path):
    ids = keras.Input((None,), dtype="int32")
    outputs = SEQUENCE_LAYERS[name]()(keras.layers.Embedding(9, 6, mask_zero=True)(ids))
    model = tiny_models.shaken(keras.Model(ids, outputs))
    alone, padded = (
        model(np.array([[3, 1, 4]])),
        model(np.array([[3, 1, 4, 0, 0], [5, 6, 7, 8, 2]])),
    )
    np.testing.assert_allclose(padded[:1, :3, : alone.shape[2]], alone, atol=1e-4)
    assert padded._keras_mask.numpy().sum() == 8
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_array_equal(loaded(np.array([[3, 1, 4]])), alone)


def test_attention_follows_its_equations_with_a_head_overwritten_by_the_tree():
    states, heads, values = normal(1, 4, 6), tf.constant([[2, 0, 4, 2]]), normal(1, 4, 2)
    attention = built(layers.SelfAttention(3, 2, [1], [2], return_parse=True), states)
    parts = (attention.to_queries, attention.to_keys, attention.to_values)
    q, k, v = (np.split(states[0].numpy() @ part.kernel.numpy(), 3, 1) for part in parts)
    logits = [a @ b.T / np.sqrt(2) for a, b in zip(q, k, strict=True)]
    weights = [np.exp(own) / np.exp(own).sum(1, keepdims=True) for own in logits]
    weights[1], v[2] = np.eye(4)[[1, 1, 3, 1]], values[0].numpy()
    expected = np.hstack([a @ b for a, b in zip(weights, v, strict=True)])

    outputs, parse_logits = attention(states, parse=heads, values=values)
    np.testing.assert_allclose(outputs[0], expected @ attention.to_output.kernel.numpy(), atol=1e-4)
    np.testing.assert_allclose(parse_logits[0], logits[1], atol=1e-4)
    np.testing.assert_array_equal(attention.attend(states, states, heads)[0][0, 1], weights[1])


def test_an_unknown_head_keeps_the_learned_attention():
    attention, states = layers.SelfAttention(2, 3, [0]), normal(1, 3, 6)
    np.testing.assert_array_equal(
        attention(states, parse=-tf.ones([1, 3], "int32")), attention(states)
    )


def test_the_scorers_are_their_formulas():
    def with_one(values):
        return np.concatenate([values, np.ones((*values.shape[:-1], 1))], -1)

    states, query, heads = normal(2, 3, 4), normal(2, 5), tf.constant([[2, 0, 2], [0, 1, 1]])
    bilinear = built(layers.Bilinear(6), states, query)
    kernel = bilinear.kernel.numpy().reshape(6, 5, 6)
    expected = np.einsum("bq,qkc,btk->btc", with_one(query), kernel, with_one(states))
    np.testing.assert_allclose(bilinear(states, query), expected, atol=1e-4)

    arcs = built(layers.ArcScorer(5), states)
    sides = with_one(arcs.as_dependent(states)), arcs.kernel.numpy(), arcs.as_head(states)
    np.testing.assert_allclose(arcs(states), np.einsum("bdi,ij,bhj->bdh", *sides), atol=1e-4)

    scorer = built(layers.RelationScorer(7, 5), states, heads)
    chosen = scorer.as_head(states).numpy()[[[0], [1]], [[1, 1, 1], [0, 0, 0]]]
    kernel = scorer.kernel.numpy().reshape(6, 7, 6)
    sides = with_one(scorer.as_dependent(states)), kernel, with_one(chosen)
    expected = np.einsum("bdi,irj,bdj->bdr", *sides)
    np.testing.assert_allclose(scorer(states, heads), expected, atol=1e-4)


@pytest.mark.parametrize("window", [2, 3, 5])
@pytest.mark.parametrize("tokens", [1, 6])
def test_a_window_is_a_convolution_with_its_gradient(window, tokens):
    states, above = normal(3, tokens, 4), normal(3, tokens, 2)
    linear = built(Linear(2, window, use_bias=False), states)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(states)
        outputs = linear(states)
        expected = tf.nn.conv1d(states, tf.reshape(linear.kernel, [window, 4, 2]), 1, "SAME")
    np.testing.assert_allclose(outputs, expected, atol=1e-4)
    gradients = (tape.gradient(result, states, above) for result in (outputs, expected))
    np.testing.assert_allclose(*gradients, atol=1e-4)


def test_layer_norm_has_the_gradient_of_keras():
    states, above = normal(2, 3, 8), normal(2, 3, 8)
    gradients = []
    for norm in (LayerNorm(), keras.layers.LayerNormalization(epsilon=1e-6)):
        with tf.GradientTape() as tape:
            tape.watch(states)
            outputs = norm(states)
        gradients.append(tape.gradient(outputs, states, above))
    np.testing.assert_allclose(*gradients, atol=1e-5)


@pytest.mark.parametrize("rows", [80, 750])  # Within its pool of blocks, and far beyond it.
def test_dropout_drops_its_rate_independently_and_keeps_the_mean(rows):
    outputs = layers.Dropout(0.25)(tf.ones([rows, 200]), training=True).numpy()
    assert (outputs == 0).mean() == pytest.approx(0.25, abs=0.01)
    np.testing.assert_allclose(np.unique(outputs), [0, 4 / 3])
    assert len(np.unique(outputs, axis=0)) == rows
    # Independent columns correlate by chance alone.
    correlations = np.corrcoef(outputs.T)[np.triu_indices(200, 1)]
    assert correlations.std() == pytest.approx(rows**-0.5, rel=0.15)
    assert np.abs(correlations).max() < 6 / np.sqrt(rows)


def test_dropout_follows_its_seed_but_differs_between_calls_and_replicas():
    strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
    with strategy.scope():
        drop = layers.Dropout(0.5)

    def twice():
        with dropout_seed(tf.constant([1, 0], tf.int64)):
            return tf.stack([drop(tf.ones([64]), training=True) for _ in range(2)])

    np.testing.assert_array_equal(twice(), twice())
    assert len(np.unique(np.concatenate(strategy.run(twice).values), axis=0)) == 4
