"""Further tasks, from a column of the corpus to a result."""

import json
from dataclasses import replace

import keras
import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

import lisa_tf
from lisa_tf import layers, models
from lisa_tf.corpus import Columns, Frame, Sentence, read_corpus
from lisa_tf.corpus.formats.jsonl import format_jsonl
from lisa_tf.corpus.tags import legalize
from lisa_tf.errors import ConfigError, CorpusError, ModelError
from lisa_tf.export import export_model
from lisa_tf.export.onnx import add_light_form
from lisa_tf.features.batch import Totals
from lisa_tf.scoring import score
from lisa_tf.scoring.report import format_report

COLUMNS = Columns(word_extras={"chunks": 13, "tags": 4}, frame_extras={"form": 4})


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("heads") / "train.bio"
    return read_corpus([tiny_models.with_entities(support.TRAIN_FILE, path)], COLUMNS)


@keras.saving.register_keras_serializable("tests")
class Worst(models.Head):
    def decode(self, logits, mask):
        return tf.argmin(logits, -1, tf.int32)


def lisa_with_heads(corpus):
    labels = layers.Labels.count(corpus)
    heads = [
        models.Head(labels, "chunks", 2.0, 0),
        Worst(labels, "tags"),
        models.Head(labels, "form"),
    ]
    return tiny_models.tiny_lisa(labels=labels, heads=heads)


def test_columns_are_read_and_survive_json_lines(corpus, tmp_path):
    first = corpus[0]
    assert first.extras == {"chunks": ("O",) * 5 + ("B-PERSON", "O"), "tags": first.pos}
    assert [frame.extras for frame in first.frames] == [{"form": "VBD"}, {"form": "VBN"}]
    (tmp_path / "a.jsonl").write_text("".join(map(format_jsonl, corpus)))
    assert read_corpus([tmp_path / "a.jsonl"]) == corpus
    (tmp_path / "a.jsonl").write_text(json.dumps({"words": ["a", "b"], "extras": {"x": ["O"]}}))
    with pytest.raises(CorpusError, match=r"a\.jsonl:1: extras has not one label of x"):
        read_corpus([tmp_path / "a.jsonl"])


def test_a_heads_loss_is_its_mean_cross_entropy_however_the_update_is_split(corpus):
    model, sentences = lisa_with_heads(corpus), corpus[:3]
    for layer in model._flatten_layers():
        if isinstance(layer, layers.Dropout):
            layer.rate = 0
    words, frames = [], []
    for sentence in sentences:
        extras = model.read(tiny_models.training_batch([sentence])).extras
        chunks, form = (-tf.nn.log_softmax(extras[task][0]).numpy() for task in ("chunks", "form"))
        ids = map(model.heads["chunks"].classes.index, sentence.extras["chunks"])
        words += [chunks[word, label] for word, label in enumerate(ids)]
        classes = model.heads["form"].classes
        frames += [form[f.predicate, classes.index(f.extras["form"])] for f in sentence.frames]
    totals = Totals.of(sentences)
    parts = [tiny_models.losses_of(model, part, totals) for part in (sentences[:2], sentences[2:])]
    assert float(sum(p["chunks"] for p in parts)) == pytest.approx(2 * np.mean(words), rel=1e-4)
    assert float(sum(p["form"] for p in parts)) == pytest.approx(np.mean(frames), rel=1e-4)


def test_every_backend_and_an_ensemble_give_the_same_extras(corpus, tmp_path):
    model = lisa_with_heads(corpus)
    models.save_model(model, tmp_path / "saved", COLUMNS)
    add_light_form(tmp_path / "saved")
    export_model(model, tmp_path / "export")
    words = [list(sentence.words) for sentence in corpus[:5]]
    predicates = [[frame.predicate for frame in sentence.frames] for sentence in corpus[:5]]
    expected = lisa_tf.load([tmp_path / "saved"] * 2).label(words, predicates)  # An ensemble.
    for result in expected:
        assert legalize(result["extras"]["chunks"]) == tuple(result["extras"]["chunks"])
        assert len(result["extras"]["tags"]) == len(result["words"])
        assert {frame["extras"]["form"][:2] for frame in result["frames"]} <= {"VB"}
    for name in ("saved", "export"):
        support.assert_same_results(
            lisa_tf.load(tmp_path / name).label(words, predicates), expected
        )


def test_extras_are_scored_by_label_and_by_span():
    def sentence(tags, *forms):
        frames = tuple(Frame(n, ("O",) * 5, extras={"form": f}) for n, f in enumerate(forms))
        return Sentence(tuple("abcde"), frames=frames, extras={"names": tuple(tags.split())})

    gold = sentence("B-X I-X O B-Y _", "a", "b", "c")
    scores = score([gold], [sentence("B-X I-X B-Y I-Y B-X", "a", "c")])
    assert scores.as_dict()["names"] == {"accuracy": 50, "precision": 50, "recall": 50, "f1": 50}
    assert scores.as_dict()["form"] == {"accuracy": 50}
    assert "NAMES F1    50.00" in format_report(scores)
    assert "names" not in score([gold], [replace(gold, extras=None)]).as_dict()


def test_mistakes_are_explained(corpus):
    labels = layers.Labels.count(corpus)
    with pytest.raises(ConfigError, match=r"(?s)no labels for the task 'chunk'.*mean chunks"):
        models.Head(labels, "chunk")
    with pytest.raises(ConfigError, match="cannot have the task 'pos'"):
        models.Head(labels, "pos")
    with pytest.raises(ConfigError, match="to read layer 7"):
        tiny_models.tiny_lisa(heads=[models.Head(labels, "form", layer=7)])
    with pytest.raises(ConfigError, match=r"word_extras\['x'\] is 14"):
        Columns(word_extras={"x": 14})
    fewer = replace(labels, extras=[*labels.extras, ("chunks", "word", "B-X")])
    members = [tiny_models.tiny_lisa(heads=[models.Head(x, "chunks")]) for x in (labels, fewer)]
    with pytest.raises(ModelError, match="labels for chunks differ: only member 2 has B-X"):
        models.Ensemble(members)
