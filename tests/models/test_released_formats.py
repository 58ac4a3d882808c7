"""What earlier releases saved must open, and give what it gave then."""

import json
import shutil

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models
from serving import tags_of

import lisa_tf
from lisa_tf.corpus import read_corpus
from lisa_tf.labeler.loading import open_model

FORMAT_1 = support.DATA / "format-1"
SENTENCES = read_corpus([FORMAT_1 / "corpus.bio"])


def expected(name):
    return json.loads((FORMAT_1 / "expected.json").read_text())[name]


def role_scores(path):
    """Returns the logits of the first sentence's roles, with its second word as the predicate."""
    reading = open_model(path).read(tiny_models.training_batch(support.requests(SENTENCES[:1])))
    return reading.score_roles(tf.constant([[0, 1]])).numpy()


@pytest.mark.parametrize("name", ["every-model", "every-input"])
def test_a_saved_model_gives_its_scores(name):
    np.testing.assert_allclose(role_scores(FORMAT_1 / name), expected(name), atol=2e-3)


def test_an_export_gives_its_tags():
    assert tags_of(lisa_tf.load(FORMAT_1 / "export"), SENTENCES) == expected("export")


def test_a_checkpoint_resumes_as_it_would_have(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_1, tmp_path / "copy"))
    assert "Resuming" in support.lisa("train", "run/config.gin", "--save_dir", "run").stderr
    np.testing.assert_allclose(role_scores("run/checkpoints/step-43"), expected("run"), atol=2e-3)
