import json
import runpy
import shutil

import keras
import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

import lisa_tf
from lisa_tf import layers, models

EXAMPLES = support.ROOT / "docs/examples"
RELOAD = """if True:
    import json, sys
    import keras, tensorflow as tf
    import lisa_tf.layers
    model = keras.saving.load_model(sys.argv[1])
    print(json.dumps(model(tf.strings.split(sys.argv[2:]).to_tensor(""))["tags"].numpy().tolist()))
    assert "gin" not in sys.modules
"""


def test_the_documented_tagger_learns_and_reloads_in_a_fresh_process(weights, tmp_path):
    example = runpy.run_path(EXAMPLES / "tagger.py")
    source = shutil.copytree(weights / "hub", tmp_path / "hub")
    example["main"](tmp_path / "tagger.keras", source)
    shutil.rmtree(source)
    texts, tags, _ = zip(*example["EXAMPLES"], strict=True)
    found = json.loads(support.python(RELOAD, tmp_path / "tagger.keras", *texts))
    assert found == [row + [-1] * (5 - len(row)) for row in tags]


def test_the_documented_backbone_learns_and_reloads(tmp_path):
    example = runpy.run_path(EXAMPLES / "backbone.py")
    backbone = tiny_models.tiny_flagship(inputs=layers.Spelling(32, 512))
    models.save_model(backbone, tmp_path / "backbone")
    example["main"](tmp_path / "orders.keras", str(tmp_path / "backbone"))
    model = keras.saving.load_model(tmp_path / "orders.keras")
    texts, targets = zip(*example["EXAMPLES"], strict=True)
    assert (model(tf.strings.split(texts).to_tensor(""))[:, 0] > 0).numpy().tolist() == list(
        targets
    )
    assert isinstance(model.layers[1], keras.Model)
    np.testing.assert_array_equal(model.layers[1].get_weights()[0], backbone.get_weights()[0])
    lines = []
    model.layers[1].summary(print_fn=lambda text, **_: lines.append(text))
    assert f"Total params: {backbone.count_params():,}" in "".join(lines)


def test_the_documented_encoders_and_head_train_reload_export_and_pack(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    train, dev = (
        tiny_models.with_entities(path, tmp_path / path.name)
        for path in (support.TRAIN_FILE, support.DEV_FILE)
    )
    configs = [EXAMPLES / f"{name}.gin" for name in ("depth", "graph_convolution", "entity_head")]
    bindings = [
        "Experiment.syntax = [@RelativeDepth, @GraphConvolution]",
        "Selection.metric = 'entities.f1'",
    ]
    args = ["--train_files", train, "--dev_files", dev, "--save_dir", tmp_path / "run"]
    args += [f"--gin_param={line}" for line in (*bindings, "Optimization.max_steps = 90")]
    assert (
        "dev: entities.f1"
        in support.lisa("train", support.DATA / "tiny.gin", *configs, *args).stderr
    )

    # A fresh process must import the classes to load the run, but needs none for what it packs.
    imports = [f"--import={config.with_suffix('.py')}" for config in configs]
    code = "from lisa_tf.cli import main; main()"
    support.python(code, "pack", tmp_path / "run", tmp_path / "packed", *imports)
    assert "cannot import it" in support.refusal("pack", tmp_path / "run", "x", "--import=nothing")

    words = [list(sentence.words) for sentence in support.DEV]
    reloaded = lisa_tf.load(tmp_path / "run").label(words)
    support.assert_same_results(lisa_tf.load(tmp_path / "run/export").label(words), reloaded)
    best = json.loads(next(tmp_path.glob("run/checkpoints/*/progress.json")).read_text())["best"][0]
    for name, tolerance in (("run/export", 1e-6), ("packed", 3)):
        args = [tmp_path / name, "--test_files", dev, "--json"]
        scores = json.loads(support.lisa("evaluate", *args).stdout)
        for group in ("entities", "srl_strict"):
            in_training = best["scores"][f"{group}.f1"]
            assert scores[group]["f1"] == pytest.approx(in_training, abs=tolerance)
            assert in_training > 40
    assert type(lisa_tf.load(tmp_path / "packed").backend).__name__ == "LightBackend"
