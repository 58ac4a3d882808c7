"""Every public layer, in one plain Keras model."""

import inspect

import keras
import numpy as np
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers
from lisa_tf.pretrained import load_elmo, load_transformer

TAGS = ["O", "B-X", "I-X"]
ROWS = {
    "words": [["Mia", "fed", "it"], ["Go", "home", ""]],
    "heads": [[2, 0, 2], [0, 1, -1]],
    "relations": [["nsubj", "root", "obj"], ["root", "advmod", ""]],
    "frames": [[0, 1], [1, 0]],
}


def model_of_every_layer(weights, batch):
    inputs = {
        name: keras.Input((2 if name == "frames" else None,), dtype=tensor.dtype.name, name=name)
        for name, tensor in batch.items()
    }
    pretrained = [load_elmo(weights / name) for name in ("elmo", "hub")]
    pretrained.append(load_transformer(weights / "bert", layers=1))
    embedder = layers.Concatenation([tiny_models.embedder(), layers.Spelling(4, 16), *pretrained])
    states = layers.InputConvolutions(4, 1, 0.1)(embedder(inputs["words"]))
    states = layers.EncoderBlock(layers.SelfAttention(2, 2), 4)(states)
    attention = layers.SelfAttention(2, 2, parse_heads=[0], return_parse=True)
    states, parse, attention_weights = attention(states, return_attention_scores=True)
    states = layers.BidirectionalLstms(2, 1)(layers.HighwayLstms(4, 1, 0.1)(states))

    kinds = (layers.TreeGru, layers.ShortestPath, layers.TreePosition, layers.Pattern)
    syntax = layers.Combination([kind(support.LABELS, 2) for kind in kinds])
    paths = syntax(inputs["heads"], inputs["relations"], inputs["frames"])
    scores = layers.Bilinear(len(TAGS))(states, keras.ops.mean(paths, 1))
    tags, lattice = layers.Crf(*layers.bio_transitions(TAGS))(scores)
    outputs = {
        "tags": tags,
        "lattice": lattice,
        "best": layers.Viterbi(*layers.bio_transitions(TAGS))(scores),
        "parse": parse,
        "weights": attention_weights,
        "arcs": layers.ArcScorer(2)(states),
        "labels": layers.RelationScorer(3, 2)(states, inputs["heads"]),
    }
    return tiny_models.shaken(keras.Model(inputs, outputs), 0.2)


def test_each_survives_fit_saving_and_export(weights, tmp_path):
    batch = {name: tf.constant(rows) for name, rows in ROWS.items()}
    model = model_of_every_layer(weights, batch)
    public = {kind for kind in vars(layers).values() if inspect.isclass(kind)}
    public = {kind for kind in public if issubclass(kind, keras.Layer)}
    tested = {type(layer) for layer in model._flatten_layers()}
    assert public - tested == {layers.Embedder, layers.SyntaxEncoder}  # These are abstract.

    losses = {"lattice": layers.CrfLoss(), "parse": layers.ParseLoss(), "arcs": layers.ParseLoss()}
    losses["labels"] = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.SGD(0.1), losses)
    zeros = tf.zeros([2, 3], tf.int32)
    targets = {"lattice": zeros, "parse": batch["heads"], "arcs": batch["heads"], "labels": zeros}
    before = [weight.numpy() for weight in model.trainable_weights]
    model.fit(tf.data.Dataset.from_tensors((batch, targets)), shuffle=False, verbose=0)
    for old, weight in zip(before, model.trainable_weights, strict=True):
        assert np.isfinite(weight.numpy()).all(), weight.path
        assert (weight.numpy() != old).any() or weight.name in ("unknown", "bias"), weight.path

    expected = model(batch)
    np.testing.assert_allclose(tf.reduce_sum(expected["weights"], 3), 1, atol=1e-5)
    model.save(tmp_path / "model.keras")
    model.export(tmp_path / "export", verbose=False)
    loaded = keras.saving.load_model(tmp_path / "model.keras", compile=False)
    exported = tf.saved_model.load(str(tmp_path / "export"))
    for found in (loaded(batch), exported.serve(batch)):
        for name, values in expected.items():
            np.testing.assert_allclose(found[name], values, atol=1e-5, err_msg=name)
