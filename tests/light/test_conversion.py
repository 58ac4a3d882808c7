"""The light form of each family, against the Keras model that it was made from."""

import gzip
import json
from dataclasses import replace

import keras
import numpy as np
import onnxruntime
import pytest
import support
import tensorflow as tf
import tiny_models

import lisa_tf
from lisa_tf import layers, models
from lisa_tf.checksums import write_checksums
from lisa_tf.corpus.propbank.frame_files import frame_lexicon
from lisa_tf.errors import ModelError
from lisa_tf.export.onnx import add_light_form, tracing
from lisa_tf.features.batch import make_batch
from lisa_tf.labeler.backends import light as backend
from lisa_tf.pretrained import load_transformer
from lisa_tf.storage.saved import read_arrays

SENTENCES = [*support.DEV[:8], next(s for s in support.TRAIN if not s.frames)]
# A syntax encoder need not number its relations as its model does.
REVERSED = replace(support.LABELS, relations=support.LABELS.relations[::-1])
CRF = models.Decoding(crf=True, own_roles=True, unique_roles=True)


def on_transformer(folder, fine_tune, middle_layer=None, **settings):
    encoder = load_transformer(folder, fine_tune=fine_tune, middle_layer=middle_layer)
    inputs = layers.Concatenation([encoder, layers.Spelling(4, 64)])
    return tiny_models.shaken(
        models.Flagship(support.LABELS, inputs, None, 8, 4, 4, 4, **settings), 0.2
    )


MODELS = {
    "flagship-tuned": lambda weights: on_transformer(weights / "bert", True, 1, depth=2),
    "flagship-frozen": lambda weights: on_transformer(
        weights / "xlm-roberta", False, straight_quotes=False
    ),
    "flagship-lexicon": lambda _: tiny_models.tiny_flagship(
        lexicon=frame_lexicon(support.FRAMES), decoding=CRF
    ),
    "lisa": lambda _: tiny_models.tiny_lisa(pos_heads=[(1, 1)]),
    "lisa-attention": lambda _: tiny_models.tiny_lisa(
        parser="attention", parse_heads=[(0, 1), (1, 0)]
    ),
    "lisa-pattern": lambda _: tiny_models.tiny_lisa(
        layers.Pattern(REVERSED, 4), relation_heads=[(1, 1)], harden_parse=True
    ),
    "lisa-indicator": lambda _: tiny_models.tiny_lisa(
        indicator=4, find_predicates=False, parse_layer=None, parse_heads=[]
    ),
    "bilstm": lambda _: tiny_models.tiny_bilstm(),
    "bilstm-tree-gru": lambda _: tiny_models.tiny_bilstm(layers.TreeGru, detector_units=0),
}


@pytest.mark.parametrize("name", MODELS)
def test_in_floats_it_gives_what_keras_does(name, weights, tmp_path, monkeypatch):
    model = MODELS[name](weights)
    models.save_model(model, tmp_path)
    add_light_form(tmp_path)
    monkeypatch.setattr(backend, "_PAIRS", 50)
    needs = model.abilities.needs_predicates, model.abilities.needs_parse
    requests = support.requests(SENTENCES[:5], *needs) + support.requests(SENTENCES[5:], True, True)
    batch = make_batch(requests)
    found = backend.LightBackend(tmp_path)(batch)
    expected = model.annotate(tf.nest.map_structure(tf.constant, batch), with_states=True)
    is_word = batch.words != ""
    for outputs in (found, expected):
        outputs["word_states"] = tf.boolean_mask(outputs["word_states"], is_word)
    assert found.keys() == expected.keys()
    for key, values in expected.items():
        if values.dtype.is_floating:
            np.testing.assert_allclose(found[key], values, atol=1e-3, err_msg=key)
        else:
            np.testing.assert_array_equal(found[key], values, err_msg=key)


def test_a_form_that_disagrees_with_keras_is_refused(tmp_path, monkeypatch):
    models.save_model(tiny_models.tiny_lisa(), tmp_path / "whole")
    identity = tracing._OPERATIONS["Identity"]
    monkeypatch.setitem(tracing._OPERATIONS, "LeakyRelu", identity)
    said = support.lisa("pack", tmp_path / "whole", tmp_path / "packed").stderr
    assert "gives other scores than Keras does" in said
    assert not (tmp_path / "packed/light").exists()


@keras.saving.register_keras_serializable("tests")
class Sorted(layers.SyntaxEncoder):
    def encode(self, forest, relations, frames):
        return tf.gather(tf.sort(self.relation_vectors(relations)), frames[:, 0])


@keras.saving.register_keras_serializable("tests")
class Remainders(layers.SyntaxEncoder):
    def encode(self, forest, relations, frames):
        return tf.gather(self.relation_vectors(relations) % 1, frames[:, 0])


@pytest.mark.parametrize(
    ("syntax", "cause"),
    [
        (Sorted, "the operation TopKV2 in Sorted has no light form"),
        (Remainders, "the light form does not run"),
    ],
)
def test_what_onnx_cannot_do_is_explained(syntax, cause, tmp_path):
    models.save_model(tiny_models.tiny_bilstm(syntax, detector_units=0), tmp_path)
    with pytest.raises(ModelError) as caught:
        add_light_form(tmp_path)
    assert caught.value.cause.startswith(cause)


def test_packed_products_cannot_saturate(tmp_path, monkeypatch):
    """ONNX Runtime's `x64quantprecision` avoids the 16-bit sums that overflow on AVX2."""
    model = tiny_models.tiny_lisa(inputs=layers.Spelling(512, 64))
    # The worst case: every input and every weight is at the end of its range.
    for weight in (model.embedder.embedding.table, model.convolutions.widen.linear.kernel):
        weight.assign(np.where(np.random.random(weight.shape) < 0.9, 0.1, -0.1))
    models.save_model(model, tmp_path, int8=True)
    add_light_form(tmp_path)
    assert b"MatMulIntegerToFloat" in (tmp_path / "light/words.onnx").read_bytes()
    stored = read_arrays(tmp_path, {})["convolutions.widen.linear.kernel"]
    assert 2 * 255 * int(np.abs(stored).max()) < 2**15

    batch = make_batch(support.requests(SENTENCES))
    usual = backend.LightBackend(tmp_path).encode(batch).known["arcs"]

    class Precise(onnxruntime.SessionOptions):
        def __init__(self):
            super().__init__()
            self.add_session_config_entry("session.x64quantprecision", "1")

    monkeypatch.setattr(onnxruntime, "SessionOptions", Precise)
    np.testing.assert_array_equal(backend.LightBackend(tmp_path).encode(batch).known["arcs"], usual)


def test_a_packed_run_labels_like_the_run(trained, tmp_path):
    support.lisa("pack", trained, tmp_path / "packed")
    args = [
        "evaluate",
        tmp_path / "packed",
        "--test_files",
        support.DEV_FILE,
        "--json",
        "--runtime",
    ]
    light, full = (json.loads(support.lisa(*args, name).stdout) for name in ("light", "tensorflow"))
    assert light["srl_strict"]["f1"] == pytest.approx(full["srl_strict"]["f1"], abs=2)
    assert light["srl_strict"]["f1"] > 50
    assert "no light form" in support.refusal(
        "predict", "Hi", "--model", trained, "--runtime=light"
    )


@pytest.mark.parametrize(
    ("name", "cause"), [("every-input", "Elmo"), ("every-model", "Pipeline|Ens")]
)
def test_what_has_no_light_form_says_why_and_runs_on_tensorflow(name, cause, tmp_path):
    said = support.lisa("pack", support.DATA / "format-1" / name, tmp_path / "packed").stderr
    assert any(f"{kind}" in said for kind in cause.split("|"))
    assert "has no light form, so this model will need TensorFlow" in said
    assert type(lisa_tf.load(tmp_path / "packed").backend).__name__ == "LiveBackend"


def test_a_damaged_or_newer_light_form_is_refused(tmp_path):
    models.save_model(tiny_models.tiny_bilstm(), tmp_path)
    add_light_form(tmp_path)
    (tmp_path / "light/description.json.gz").write_bytes(gzip.compress(b'{"version": 99}'))
    with pytest.raises(lisa_tf.LisaError, match="checksum differs"):
        lisa_tf.load(tmp_path)
    (tmp_path / "checksums.json").unlink()
    write_checksums(tmp_path)
    with pytest.raises(lisa_tf.LisaError, match="--runtime tensorflow"):
        lisa_tf.load(tmp_path)
