"""A corpus can leave single tags, heads and predicates unknown, and those cost nothing."""

from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf
import tiny_models
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf.corpus import Frame, Sentence, read_corpus
from lisa_tf.corpus.formats.writing import WRITERS, losses
from lisa_tf.errors import CorpusError
from lisa_tf.features.labels import Labels
from lisa_tf.scoring.scores import score

PARTIAL = """\
doc 0 0 Mia   NNP _ 2 _ _ -  -    - - O B-ARG0
doc 0 1 fed   _   _ ? _ _ 01 feed - - O B-V
doc 0 2 dogs  _   _ ? _ _ ?  -    - - O O
"""


def read(text, path):
    path.write_text(text, encoding="utf-8")
    [sentence] = read_corpus([path])
    return sentence


def test_a_bio_file_marks_what_is_unknown(tmp_path):
    sentence = read(PARTIAL, tmp_path / "a.bio")
    assert (sentence.heads, sentence.known_heads, sentence.undecided) == (None, (2, -1, -1), (2,))
    assert Labels.count([sentence]).pos == ["NNP"]
    assert "partial trees" in losses(sentence, "jsonl")
    with pytest.raises(CorpusError, match=r"b\.bio:1: .*cycle"):
        read(PARTIAL.replace("fed   _   _ ?", "fed _ _ 1"), tmp_path / "b.bio")


@given(st.sets(st.integers(1, 4)), st.sets(st.integers(0, 4), min_size=1))
def test_unknowns_are_read_back(tmp_path_factory, undecided, headless):
    frame = Frame(0, ("B-V", *"OOOO"), "go", "01")
    sentence = Sentence(tuple("abcde"), frames=(frame,), undecided=tuple(sorted(undecided)))
    partial = replace(sentence, known_heads=tuple(-1 if n in headless else n for n in range(5)))
    for name, written in (("jsonl", sentence), ("bio", partial)):
        path = tmp_path_factory.getbasetemp() / f"unknowns.{name}"
        assert read(WRITERS[name](written, 0), path) == written


def test_only_what_is_known_of_a_word_makes_a_loss(tmp_path):
    sentence = read(PARTIAL, tmp_path / "a.bio")
    model = tiny_models.tiny_flagship(dropout=0, own_trees=0)
    states = tf.Variable(np.random.normal(size=(1, 3, 8)), dtype=tf.float32)
    model.embedder.encode = lambda *_: tf.identity(states)
    with tf.GradientTape() as tape:
        losses = tiny_models.losses_of(model, [sentence])
    is_taught = np.abs(tape.gradient(losses["words"], states)[0]).max(1) > 1e-6
    assert is_taught.tolist() == [True, True, False]
    reading = model.read(tiny_models.training_batch([sentence]))
    wanted = -tf.nn.log_softmax(reading.arcs)[0, 0, 1]
    assert float(losses["arcs"]) == pytest.approx(float(wanted), rel=1e-4)
    assert min(reading.heads[0].numpy()) == 0


def test_a_predicate_found_on_an_undecided_word_is_not_counted_wrong(tmp_path):
    gold = read(PARTIAL, tmp_path / "a.bio")
    extra = Frame(2, ("B-ARG1", "O", "B-V"))
    found = replace(gold, pos=("NNP", "VBD", "NNS"), frames=(*gold.frames, extra), undecided=())
    scores = score([gold], [found]).as_dict()
    assert scores["srl_strict"]["f1"] == scores["pos"]["accuracy"] == 100
    assert score([replace(gold, undecided=())], [found]).strict.overall.precision == 50
