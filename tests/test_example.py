import json
import runpy
import shutil

import pytest
import support

RELOAD = """if True:
    import json, sys
    import keras, tensorflow as tf
    import lisa_tf.layers
    model = keras.saving.load_model(sys.argv[1])
    print(json.dumps(model(tf.strings.split(sys.argv[2:]).to_tensor(""))["tags"].numpy().tolist()))
    assert "gin" not in sys.modules
"""


@pytest.mark.parametrize("elmo", [None, "elmo", "hub"])
def test_the_documented_tagger_learns_and_reloads_in_a_fresh_process(weights, tmp_path, elmo):
    example = runpy.run_path(support.ROOT / "docs/examples/tagger.py")
    source = elmo and shutil.copytree(weights / elmo, tmp_path / elmo)
    example["main"](tmp_path / "tagger.keras", source)
    if source:
        shutil.rmtree(source)
    texts, tags, _ = zip(*example["EXAMPLES"], strict=True)
    found = json.loads(support.python(RELOAD, tmp_path / "tagger.keras", *texts))
    assert found == [row + [-1] * (5 - len(row)) for row in tags]
