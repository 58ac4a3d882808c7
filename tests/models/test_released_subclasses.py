"""Subclasses that work on strings, as those written for the first release do."""

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers, models
from lisa_tf.labeler import Abilities
from lisa_tf.layers.basic import Linear
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.models.model import Reading
from lisa_tf.training import Optimization
from lisa_tf.training.feeding import distribute
from lisa_tf.training.step import Trainer


class Lengths(layers.Embedder):
    width = 4

    def __init__(self):
        super().__init__()
        self.vectors = layers.Embedding(9, 4)

    def embed(self, words, lengths, cached, training):
        return self.vectors(tf.minimum(tf.strings.length(words), 8))


class Shouted(layers.Spelling):
    def embed(self, words, lengths, cached, training):
        return super().embed(tf.strings.upper(words), lengths, cached, training)


class WordByWord(models.Model):
    abilities = Abilities(finds_predicates=False)

    def __init__(self, labels, embedder):
        super().__init__()
        self.labels, self.embedder, self.classifier = labels, embedder, Linear(len(labels.tags))
        self.decoder = RoleDecoder(labels, models.Decoding())
        self.create_weights()

    def read(self, batch, training=False):
        logits = self.classifier(self.embed(batch, training))
        return Reading(score_roles=lambda frames: tf.gather(logits, frames[:, 0]))


class Whispering(models.BiLstm):
    def read(self, batch, training=False):
        return super().read(batch._replace(words=tf.strings.lower(batch.words)), training)


def bilstm(kind, inputs):
    return kind(support.LABELS, inputs, None, 4, 1, 4, recurrent_dropout=0, detector_units=0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: WordByWord(support.LABELS, Lengths()),
        lambda: bilstm(models.BiLstm, layers.Concatenation([Lengths(), Shouted(4, 64)])),
        lambda: bilstm(Whispering, layers.Spelling(4, 64)),
    ],
    ids=["model", "embedders", "family"],
)
def test_training_goes_through_the_subclasss_own_methods(make):
    model, sentences = tiny_models.shaken(make()), support.TRAIN[:3]
    expected = model.compute_losses(tiny_models.training_batch(sentences))["roles"]
    strategy = tf.distribute.get_strategy()
    batches = distribute([[sentences]], strategy, model=model)
    measures = Trainer(model, Optimization(), strategy).step(batches, 1, 1, 1.0)
    assert measures["loss"] == pytest.approx(float(expected), rel=1e-5)


def test_a_part_of_an_embedder_keeps_its_own_way_with_strings():
    shouted, plain = Shouted(4, 64), layers.Spelling(4, 64)
    plain.set_weights(shouted.get_weights())
    found = layers.Concatenation([shouted])(tf.constant([["up", "we", "go"]]))
    np.testing.assert_array_equal(found, plain(tf.constant([["UP", "WE", "GO"]])))
