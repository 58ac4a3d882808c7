"""Several sources in one run, kept on disk; and what a run starts from."""

import tracemalloc
from collections import Counter
from dataclasses import replace
from itertools import combinations, islice

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf import layers, models
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.corpus.formats import reading
from lisa_tf.corpus.on_disk import StoredCorpus
from lisa_tf.corpus.overlap import HeldOut
from lisa_tf.errors import ConfigError
from lisa_tf.features.batching import Batching
from lisa_tf.features.labels import Labels
from lisa_tf.pretrained import load_transformer
from lisa_tf.training import Experiment, Source, embedders, pruning
from lisa_tf.training.data import TrainingData
from lisa_tf.training.plans import MixedPlan, Share
from lisa_tf.training.run_directory import RunDirectory
from lisa_tf.training.warm_start import copy_matching_weights


def numbered(name, count):
    return [Sentence((name, str(n))) for n in range(count)]


def sentence(text):
    return Sentence(tuple(text.split()))


def experiment(**settings):
    return Experiment(models.Lisa, [embedders.words], **settings)


def test_a_source_is_read_as_often_and_when_it_asks():
    shares = [Share(numbered("gold", 20), 4), Share(numbered("silver", 60), 1.5, 0, 0.5)]
    plan = MixedPlan(shares, Batching(sentences=2, accumulate=2), 0)
    read = [s.words for update in plan.updates(0) for batch in update for s in batch]
    counts = Counter(read)
    assert {counts[s.words] for s in shares[0].sentences} == {4}
    assert Counter(counts[s.words] for s in shares[1].sentences) == {1: 30, 2: 30}
    assert [name for name, _ in read[-42:]] == ["silver"] * 2 + ["gold"] * 40


@given(st.integers(0, 30), st.integers(1, 3))
def test_a_mixture_resumes_at_any_step(step, accumulate):
    shares = [Share(numbered("a", 9), 2), Share(numbered("b", 14), 1.3, 0.2, 0.7)]
    plan = MixedPlan(shares, Batching(sentences=2, accumulate=accumulate), 1)
    whole = list(plan.updates(0))
    assert len(whole) == plan.steps
    assert list(plan.updates(step)) == whole[step:]


def test_a_stored_corpus_gives_back_its_sentences_without_holding_them():
    stored = StoredCorpus(support.TRAIN)
    assert list(stored) == support.TRAIN
    assert list(stored.select(np.array([7, 2]))) == [support.TRAIN[7], support.TRAIN[2]]
    tracemalloc.start()
    StoredCorpus(Sentence(tuple(f"{n}-{m}" for m in range(50))) for n in range(2000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2000 * 50  # Holding a word would take over 50 bytes.


def test_training_files_are_not_held_to_the_limit_of_a_corpus_in_memory(monkeypatch):
    monkeypatch.setattr(reading, "MAX_CORPUS_WORDS", 10)
    assert list(TrainingData(experiment(train_files=[support.TRAIN_FILE])).part) == support.TRAIN


@pytest.mark.parametrize(
    ("text", "overlaps"),
    [
        ("and THEN one two three four five six seven", True),
        ("two three , four five six seven eight", True),
        ("one two three four five six", False),
        ("Thanks !", True),
    ],
)
def test_a_run_of_seven_words_gives_a_sentence_away(text, overlaps):
    held_out = HeldOut(map(sentence, ["one two three four five six seven eight", "thanks !"]))
    assert (sentence(text) in held_out) is overlaps


def test_a_source_loses_what_overlaps_dev_or_the_avoided_files(tmp_path):
    (tmp_path / "test.tokens").write_text("a b c d e f g h\n")
    extra = [support.DEV[0], sentence("x b c d e f g h"), sentence("a b c")]
    files = {"dev_files": [support.DEV_FILE], "avoid_files": [tmp_path / "test.tokens"]}
    data = TrainingData(experiment(sources=[Source(sentences=lambda: extra)], **files))
    assert list(data.part) == extra[2:]
    assert [s for [[s]] in islice(data.plan()[0].updates(0), 5)] == extra[2:]
    with pytest.raises(ConfigError, match="no sentence left, without 2 that overlap"):
        TrainingData(experiment(sources=[Source(sentences=lambda: extra[:2])], **files))


@pytest.mark.parametrize("wrong", [{"weight": 0}, {"start": 0.5, "end": 0.5}, {"files": "a.bio"}])
def test_a_source_that_cannot_be_read_is_refused(wrong):
    with pytest.raises(ConfigError, match="Source"):
        replace(Source(["a.bio"]), **wrong)


def test_a_run_selects_on_rolesets_and_notices_when_they_change(
    tmp_path, eagerly, export_without_graph
):
    corpus = tmp_path / "train.bio"
    corpus.write_text(support.TRAIN_FILE.read_text())
    arguments = [*support.tiny_run(tmp_path / "run", steps=1), "--train_files", corpus]
    arguments += ["--gin_param", "Sizes.roleset = 4", "--best_eval_key", "rolesets.accuracy"]
    arguments += ["--gin_param", "Selection.gold_predicates = True"]
    support.lisa(*arguments)
    [best] = RunDirectory(tmp_path / "run").progress().best
    assert best["score"] == best["scores"]["rolesets.accuracy"] > 0
    corpus.write_text(support.TRAIN_FILE.read_text().replace("\t02\tpaint", "\t01\tpaint"))
    assert "started on other sentences, rolesets" in support.refusal(*arguments)


def roles_of(data):
    return {tag[2:] for s in data.corpus for frame in s.frames for tag in frame.tags} - {""}


def test_a0_and_arg0_are_one_label_spelt_as_the_model_or_the_first_file_does(tmp_path):
    long, short = support.DEV_FILE, tmp_path / "short.bio"
    short.write_text(long.read_text().replace("-ARG", "-A"))

    def read(*files, checkpoint=None, **settings):
        return roles_of(TrainingData(experiment(train_files=files, **settings), checkpoint))

    assert {"ARG0", "ARGM-TMP"} <= read(long)
    assert {"A0", "AM-TMP"} <= read(short)
    assert (read(long, short), read(short, long)) == (read(long), read(short))
    assert read(short, sources=[Source([long])]) == read(short)
    assert read(short, init_from="bundled") == read(short, warm_start="bundled") == read(long)
    # A run that an earlier release started with both labels resumes with both.
    both = Labels.count(read_corpus([long, short]))
    models.save_model(tiny_models.tiny_lisa(labels=both), tmp_path / "old")
    assert read(long, short, checkpoint=tmp_path / "old") == read(long) | read(short)


def test_pruning_removes_the_units_that_brute_force_would():
    random = np.random.default_rng(0)
    units = np.c_[random.normal(size=(500, 8)) @ random.normal(size=(8, 8)), np.ones(500)]
    outgoing, moments = random.normal(size=(9, 3)), units.T @ units / 500

    def refit(kept):
        weights, error, *_ = np.linalg.lstsq(units[:, [*kept, 8]], units @ outgoing)
        return error.sum(), weights

    expected = list(range(8))
    while len(expected) > 5:
        expected = min(combinations(expected, len(expected) - 1), key=lambda kept: refit(kept)[0])
    kept, weights = pruning.choose_units(moments, outgoing, 5)
    assert tuple(kept) == expected
    np.testing.assert_allclose(weights, refit(expected)[1], atol=0.05)


def test_a_warm_start_drops_the_hidden_units_that_others_repeat(weights, monkeypatch):
    monkeypatch.setattr(pruning, "_DAMPING", 1e-6)

    def flagship(units):
        encoder = load_transformer(weights / "bert", hidden_units=units, fine_tune=True)
        return tiny_models.shaken(models.Flagship(support.LABELS, encoder, None, 8, 4, 4))

    old, new = flagship(8), flagship(4)
    for block in old.embedder.blocks:
        for weight in (block.widen.kernel, block.widen.bias):
            weight.assign(np.repeat(weight.numpy()[..., :4], 2, -1))
    copy_matching_weights(old, new, support.DEV[:9])
    words = tf.constant([support.DEV[-1].words])
    np.testing.assert_allclose(new.embedder(words), old.embedder(words), atol=0.002)
    with pytest.raises(ConfigError, match=r"hidden_units is 999.\nUse a number from 1 to"):
        flagship(999)


def test_a_warm_start_copies_what_fits_and_spreads_the_layers(weights):
    def flagship(depth, **sizes):
        tiny = load_transformer(weights / "bert", fine_tune=True)
        encoder = layers.Transformer(replace(tiny.architecture, layers=depth), tiny.splitter, True)
        return tiny_models.shaken(models.Flagship(support.LABELS, encoder, None, 8, 4, 4, **sizes))

    old, new = flagship(5, lstm_units=4), flagship(3, lstm_units=6)
    fresh = new.roles.classifier.kernel.numpy()
    copy_matching_weights(old, new, support.DEV)
    for block, origin in zip(new.embedder.blocks, (0, 2, 4), strict=True):
        assert np.array_equal(block.widen.kernel, old.embedder.blocks[origin].widen.kernel)
    assert np.array_equal(new.tagger.classifier.kernel, old.tagger.classifier.kernel)
    assert np.array_equal(new.roles.classifier.kernel, fresh)
