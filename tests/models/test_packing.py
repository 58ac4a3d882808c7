import shutil

import numpy as np
import pytest
import support

from lisa_tf import layers, models
from lisa_tf.errors import ModelError


def test_a_model_packed_beside_another_stores_only_what_differs(tmp_path):
    inputs = layers.WordEmbedder.from_words([w for s in support.TRAIN for w in s.words], units=999)
    for name in ("a", "b"):
        model = models.Flagship(support.LABELS, inputs, None, 4, 4, 4, 4)
        models.save_model(model, tmp_path / name)
    packed = tmp_path / "packed"
    support.lisa("pack", tmp_path / "a", packed / "a")
    support.lisa("pack", tmp_path / "b", packed / "whole")
    support.lisa("pack", tmp_path / "b", packed / "b", "--beside", packed / "a")
    whole, shared = ((packed / n / "weights.safetensors").stat().st_size for n in ("whole", "b"))
    assert whole - shared >= inputs.count_params()

    moved = packed.rename(tmp_path / "moved")
    weights = (models.load_model(moved / name).get_weights() for name in ("whole", "b"))
    assert all(np.array_equal(*pair) for pair in zip(*weights, strict=True))
    shutil.rmtree(moved / "a")
    with pytest.raises(ModelError, match="shares weights with"):
        models.load_model(moved / "b")
