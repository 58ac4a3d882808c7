from functools import cache

import pytest

from lisa_tf.cli import labelling_options

_load = cache(labelling_options.load_labeler)


@pytest.fixture(autouse=True)
def _one_model_for_all_commands(monkeypatch):
    monkeypatch.setattr(labelling_options, "load_labeler", _load)


@pytest.fixture
def labeler():
    return _load("bundled", None, "auto", None)
