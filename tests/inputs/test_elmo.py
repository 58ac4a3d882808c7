import json
import shutil

import h5py
import numpy as np
import pytest
import support
import tensorflow as tf

from lisa_tf.corpus import Sentence
from lisa_tf.errors import ModelError
from lisa_tf.features.batch import make_batch
from lisa_tf.pretrained import load_elmo


def tensors(sentences):
    batch = make_batch([Sentence(tuple(words)) for words in sentences])
    return tf.constant(batch.words), tf.constant(batch.lengths)


def test_the_top_layer_matches_the_reference_when_state_is_carried(shared):
    elmo = load_elmo(shared / "elmo")
    streams = json.loads((shared / "elmo/sentences.json").read_text())
    states = None
    for number, texts in enumerate(zip(*streams, strict=True)):
        inputs = tensors([text.split() for text in texts])
        layers, states = elmo.continue_from(*inputs, states)
        if number == 0:
            np.testing.assert_array_equal(elmo.layers_of(*inputs), layers)
        for row, length in enumerate(inputs[1]):
            with h5py.File(shared / f"elmo/lm_embeddings_{row}.hdf5") as file:
                expected = np.concatenate(file[str(number)][:], -1)
            np.testing.assert_allclose(layers[row, :length, -1], expected, atol=1e-5, rtol=0)


def test_the_token_encoder_matches_the_reference(shared):
    words = (shared / "elmo/vocab_test.txt").read_text().split()
    with h5py.File(shared / "elmo/elmo_token_embeddings.hdf5") as file:
        expected = file["embedding"][:]
    elmo = load_elmo(shared / "elmo")
    codes = elmo.featurize(tf.constant([words]), tf.constant([len(words)])).codes
    vectors = elmo.characters.encode(codes).numpy()
    rows = [{"<S>": 0, "</S>": 1}.get(word, index + 2) for index, word in enumerate(words)]
    np.testing.assert_allclose(vectors[rows], expected, atol=1e-5, rtol=0)


def test_the_hub_module_matches_tensorflow_1():
    expected = json.loads((support.DATA / "elmo-hub/module.expected.json").read_text())
    words, lengths = (tf.constant(expected["inputs"][name]) for name in ("tokens", "sequence_len"))
    outputs = {name: np.array(values) for name, values in expected["outputs"].items()}
    elmo = load_elmo(support.HUB_MODULE)
    layers = [np.tile(outputs["word_emb"], 2), outputs["lstm_outputs1"], outputs["lstm_outputs2"]]
    np.testing.assert_allclose(elmo.layers_of(words, lengths), np.stack(layers, 2), atol=1e-6)
    is_word = tf.sequence_mask(lengths).numpy()
    np.testing.assert_allclose(elmo(words).numpy()[is_word], outputs["elmo"][is_word], atol=1e-6)


@pytest.mark.parametrize("kind", ["hub", "elmo"])
def test_only_the_mix_learns_under_an_eager_tape(weights, kind):
    elmo = load_elmo(weights / kind)
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(elmo(tf.constant([["a", "b"]])) ** 2)
    gradients = tape.gradient(loss, elmo.trainable_weights)
    assert [tuple(gradient.shape) for gradient in gradients] == [(3,), ()]
    assert all(np.any(gradient) for gradient in gradients)


@pytest.mark.parametrize("kind", ["hub", "elmo"])
def test_a_sentence_has_the_same_vectors_alone_and_in_any_batch(weights, kind):
    elmo, sentence = load_elmo(weights / kind), ["é" * 2000, "℃", "cat"]
    alone = elmo(*tensors([sentence]))[0]
    batch = elmo(*tensors([sentence, list("abcdefg"), sentence]))
    for row in (0, 2):
        np.testing.assert_allclose(batch[row, :3], alone, atol=1e-5)


def cut_off(folder):
    path = folder / "weights.hdf5"
    path.write_bytes(path.read_bytes()[:5000])


def rewrite(old, new):
    def change(folder):
        path = folder / "options.json"
        path.write_text(path.read_text().replace(old, new))

    return change


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (cut_off, "weights.hdf5: the file is cut off"),
        (rewrite('"dim": 16', '"dim": 32'), r"W_0 has shape \(24, 64\)"),
        (rewrite('"n_layers": 2', '"n_layers": 3'), "Cell2/LSTMCell/W_0 is missing"),
        (rewrite("char_cnn", "words"), "'char_cnn' is missing"),
        (lambda folder: (folder / "options.json").unlink(), "found 0 files"),
        (lambda folder: (folder / "saved_model.pb").touch(), "(?s)cannot get the ELMo.*--elmo DIR"),
    ],
)
def test_damaged_files_are_refused_by_name(weights, tmp_path, damage, cause):
    folder = shutil.copytree(weights / "elmo", tmp_path / "elmo")
    damage(folder)
    with pytest.raises(ModelError, match=cause):
        load_elmo(folder)
