import json
import shutil

import keras
import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models
from serving import served_tags, tags_of

import lisa_tf
from lisa_tf import layers, models
from lisa_tf.errors import ModelError
from lisa_tf.export import export_model
from lisa_tf.models.naming import named_variables


def test_an_export_gives_the_live_labels_with_any_supplies(trained):
    live, exported = lisa_tf.load(trained), lisa_tf.load(trained / "export")
    requests = [support.requests([s], n % 2, n % 3 == 0)[0] for n, s in enumerate(support.DEV)]
    assert list(exported.annotate(requests)) == list(live.annotate(requests))


def test_an_export_runs_as_a_keras_layer_and_as_a_hub_layer(trained):
    import tensorflow_hub as hub

    path, text = str(trained / "export/1"), " ".join(support.DEV[0].words)
    expected = [frame["tags"] for frame in lisa_tf.load(trained).label([text])[0]["frames"]]
    assert expected
    in_keras = keras.layers.TFSMLayer(path, call_endpoint="serving_default")
    in_hub = hub.KerasLayer(path, signature="serving_default", output_key="tags")
    for tags in (in_keras(tf.constant([text]))["tags"], in_hub(tf.constant([text]))):
        assert tags[0].numpy().astype(str).tolist() == expected


@pytest.mark.parametrize("kind", ["pipeline", "ensemble"])
def test_several_models_export_as_one(tmp_path, kind):
    first = layers.TreePosition if kind == "pipeline" else layers.TreeGru
    parts = [
        tiny_models.tiny_bilstm(first),
        tiny_models.tiny_parser() if kind == "pipeline" else tiny_models.tiny_lisa(),
    ]
    parts[0].detector_classifier.bias.assign([0, 50])
    for name, part in zip("ab", parts, strict=True):
        models.save_model(part, tmp_path / name)
    if kind == "pipeline":
        args, whole = [tmp_path / "a", "--parser", tmp_path / "b"], models.Pipeline(*parts[::-1])
    else:
        args, whole = [f"{tmp_path / 'a'},{tmp_path / 'b'}"], models.Ensemble(parts)
    support.lisa("export", *args, "--export_dir", tmp_path / "export")
    expected = tags_of(tiny_models.labeler_of(whole), support.DEV)
    assert any(expected)
    assert served_tags(tmp_path / "export/1", support.DEV) == expected
    reloaded = models.load_model(tmp_path / "export")
    batch = tiny_models.training_batch(support.DEV[:3])
    np.testing.assert_array_equal(reloaded.annotate(batch)["tags"], whole.annotate(batch)["tags"])


def test_packed_weights_are_within_half_a_step_of_the_originals(tmp_path):
    model = tiny_models.tiny_lisa(inputs=layers.Spelling(512, 64))
    models.save_model(model, tmp_path / "whole")
    models.save_model(model, tmp_path / "packed", int8=True)
    sizes = [(tmp_path / n / "weights.safetensors").stat().st_size for n in ("whole", "packed")]
    assert sizes[1] < 0.45 * sizes[0]
    old, new = (named_variables(each) for each in (model, models.load_model(tmp_path / "packed")))
    # An embedding has 8 bits along its row, and a wide kernel 7 along each column.
    steps = {"embedder.embedding.table": (1, 254), "convolutions.widen.linear.kernel": (0, 128)}
    for name in old:
        error = np.abs(new[name].numpy() - old[name].numpy())
        if name not in steps:
            assert not error.any(), name
            continue
        axis, count = steps[name]
        half_steps = error.max(axis) / (np.abs(old[name].numpy()).max(axis) / count)
        assert 0.9 < half_steps.min() <= half_steps.max() < 1.001, name


def test_each_export_is_the_next_version_and_the_newest_is_loaded(tmp_path):
    (tmp_path / "9").mkdir()
    assert export_model(tiny_models.tiny_parser(), tmp_path) == tmp_path / "10"
    assert set(lisa_tf.load(tmp_path).label([["a"]])[0]) == {"words", "pos", "heads", "relations"}


@pytest.mark.parametrize(
    "name",
    [
        "saved_model.pb",
        "variables/variables.data-00000-of-00001",
        "assets.extra/lisa_tf/weights.safetensors",
        "assets.extra/lisa_tf/model.json",
    ],
)
def test_a_file_that_was_cut_short_is_refused_by_name(trained, tmp_path, name):
    path = shutil.copytree(trained / "export/1", tmp_path / "copy") / name
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ModelError, match=name):
        lisa_tf.load(tmp_path / "copy")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "format 99"),
        (
            {"model": {"module": "os", "class_name": "function", "config": "getcwd"}},
            "unknown class",
        ),
    ],
)
def test_a_later_format_or_a_foreign_class_is_refused(tmp_path, change, cause):
    models.save_model(tiny_models.tiny_bilstm(), tmp_path)
    manifest = json.loads((tmp_path / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(manifest | change))
    (tmp_path / "checksums.json").write_text("{}")
    with pytest.raises(ModelError, match=cause):
        lisa_tf.load(tmp_path)


def test_loading_imports_no_gin(trained):
    code = "import sys, lisa_tf; lisa_tf.load(sys.argv[1]); print('gin' in sys.modules)"
    assert support.python(code, trained) == "False\n"
