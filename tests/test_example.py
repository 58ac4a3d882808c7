import json
import runpy
import shutil

import support

from lisa_tf.labeler.loading import open_model

RELOAD = """if True:
    import json, sys
    import keras, tensorflow as tf
    import lisa_tf.layers
    model = keras.saving.load_model(sys.argv[1])
    print(json.dumps(model(tf.strings.split(sys.argv[2:]).to_tensor(""))["tags"].numpy().tolist()))
    assert "gin" not in sys.modules
"""


def test_the_documented_tagger_learns_and_reloads_in_a_fresh_process(weights, tmp_path):
    example = runpy.run_path(support.ROOT / "docs/examples/tagger.py")
    source = shutil.copytree(weights / "hub", tmp_path / "hub")
    example["main"](tmp_path / "tagger.keras", source)
    shutil.rmtree(source)
    texts, tags, _ = zip(*example["EXAMPLES"], strict=True)
    found = json.loads(support.python(RELOAD, tmp_path / "tagger.keras", *texts))
    assert found == [row + [-1] * (5 - len(row)) for row in tags]


def test_the_documented_syntax_encoder_trains_and_exports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(support.ROOT / "docs/examples")
    sizes = ["BiLstm.units = 16", "BiLstm.depth = 1", "BiLstm.detector_units = 0"]
    args = ["ewt-bilstm-small", support.ROOT / "docs/examples/depth.gin", *support.FILES]
    args += ["--hparams", "num_train_epochs=3", *(f"--gin_param={line}" for line in sizes)]
    support.lisa("train", *args, "--save_dir", tmp_path)
    assert type(open_model(tmp_path).syntax).__name__ == "RelativeDepth"
    args = ["--test_files", support.DEV_FILE, "--predicates=gold", "--parse=given", "--json"]
    scores = json.loads(support.lisa("evaluate", tmp_path / "export", *args).stdout)
    assert scores["srl_strict"]["f1"] > 50
    code = "from lisa_tf.cli import main; main()"
    packing = [
        "pack",
        tmp_path,
        tmp_path / "packed",
        "--import",
        support.ROOT / "docs/examples/depth.py",
    ]
    assert support.python(code, *packing).strip() == str(tmp_path / "packed")
    assert "cannot import it" in support.refusal(
        "export", tmp_path, "--export_dir=x", "--import=nothing"
    )
