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
from lisa_tf.models import load_model
from lisa_tf.models.naming import named_variables
from lisa_tf.storage.migrations import FORMAT_VERSION, upgrade_manifest
from lisa_tf.training import train
from lisa_tf.training.config.experiment import configured

FORMAT_1 = support.DATA / "format-1"
FORMAT_2 = support.DATA / "format-2"
FAMILIES = ["lisa", "bilstm", "parser", "flagship"]
SENTENCES = read_corpus([FORMAT_1 / "corpus.bio"])


def expected(name):
    return json.loads((FORMAT_1 / "expected.json").read_text())[name]


def role_scores(path):
    """Returns the logits of the first sentence's roles, with its second word as the predicate."""
    reading = load_model(path).read(tiny_models.training_batch(support.requests(SENTENCES[:1])))
    return reading.score_roles(tf.constant([[0, 1]])).numpy()


@pytest.mark.parametrize("name", ["every-model", "every-input"])
def test_a_saved_model_gives_its_scores(name):
    np.testing.assert_allclose(role_scores(FORMAT_1 / name), expected(name), atol=2e-3)


def test_an_export_gives_its_tags():
    assert tags_of(lisa_tf.load(FORMAT_1 / "export"), SENTENCES) == expected("export")


@pytest.mark.usefixtures("export_without_graph")
def test_a_checkpoint_resumes_as_it_would_have(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_1, tmp_path / "copy"))
    assert "Resuming" in support.lisa("train", "run/config.gin", "--save_dir", "run").stderr
    np.testing.assert_allclose(role_scores("run/checkpoints/step-43"), expected("run"), atol=2e-3)


def test_a_migration_states_what_format_1_left_to_defaults_and_changes_no_input():
    text = (FORMAT_1 / "every-model/model.json").read_text()
    manifest = json.loads(text)
    upgraded = upgrade_manifest(manifest)
    assert upgraded["format"] == FORMAT_VERSION
    assert "straight_quotes" not in text
    assert '"straight_quotes": true' in json.dumps(upgraded)
    assert manifest == json.loads(text)


@pytest.mark.parametrize("name", [*FAMILIES, "packed", "export"])
def test_a_model_of_format_2_gives_its_results(name):
    labeler, given = lisa_tf.load(FORMAT_2 / name), {}
    if labeler.abilities.needs_parse:
        given["heads"] = [sentence.heads for sentence in SENTENCES]
        given["relations"] = [sentence.relations for sentence in SENTENCES]
    if name != "parser":
        given["predicates"] = [[frame.predicate for frame in s.frames] for s in SENTENCES]
    results = labeler.label([list(sentence.words) for sentence in SENTENCES], **given)
    recorded = json.loads((FORMAT_2 / "expected.json").read_text())[name]
    support.assert_same_results(results, recorded)


def flat_weights(folder):
    weights = named_variables(load_model(folder))
    return np.concatenate([weights[name].numpy() for name in sorted(weights)], None)


def resume(run):
    with configured([f"{run}/config.gin"]) as (experiment, config):
        train(experiment, run, config)


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.usefixtures("export_without_graph")
def test_a_checkpoint_of_format_2_resumes_as_it_would_have(name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_2, tmp_path / "copy"))
    start = flat_weights(f"{name}/checkpoints/step-11")
    resume(name)
    found, recorded = flat_weights(f"{name}/checkpoints/step-14"), flat_weights(f"{name}-resumed")
    # Adam magnifies the rounding of gradients that are nearly zero, so a few weights may differ.
    assert abs(found - recorded).sum() < 0.02 * abs(start - recorded).sum()


@pytest.mark.parametrize(
    ("folder", "run", "file"),
    [(FORMAT_1, "run", "corpus.bio"), (FORMAT_2, "flagship", "more.bio")],
)
def test_an_old_checkpoint_still_notices_changed_data(folder, run, file, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))
    corpus = tmp_path / "copy" / file
    corpus.write_text(corpus.read_text().split("\n\n", 1)[1])
    with pytest.raises(lisa_tf.LisaError, match="started on other sentences"):
        resume(run)
