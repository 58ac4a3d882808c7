"""Tiny Keras models with random weights. Unlike `support`, this imports TensorFlow."""

import numpy as np
import tensorflow as tf
from support import LABELS, TRAIN

from lisa_tf import layers, models
from lisa_tf.features.batch import Totals, make_training_batch
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.backends.live import LiveBackend


def embedder():
    return layers.WordEmbedder.from_words([w for s in TRAIN for w in s.words], units=8)


def tiny_lisa(
    syntax=None, decoding=None, indicator=0, labels=LABELS, inputs=None, heads=(), **wiring
):
    sizes = models.Sizes(2, 2, 4, 8, 3, 8, 8, 8, 4, indicator, max_distance=2)
    defaults = {"pos_layer": 0, "parse_layer": 0, "parser": "biaffine", "parse_heads": [(1, 0)]}
    wiring = models.Wiring(**{**defaults, **wiring})
    settings = {"decoding": decoding, "heads": heads}
    return shaken(models.Lisa(labels, inputs or embedder(), syntax, sizes, wiring, **settings))


def tiny_flagship(labels=LABELS, inputs=None, **settings):
    syntax = layers.Combination([layers.TreePosition(labels, 3), layers.ShortestPath(labels, 2)])
    return shaken(models.Flagship(labels, inputs or embedder(), syntax, 8, 4, 4, 4, **settings))


def tiny_bilstm(syntax=None, labels=LABELS, detector_units=4):
    syntax = syntax and syntax(labels, 4)
    return shaken(models.BiLstm(labels, embedder(), syntax, 8, 2, 4, detector_units=detector_units))


def tiny_parser():
    return shaken(models.Parser(LABELS, embedder(), 6, 1, 4, 4, 8, 4))


def shaken(layer, scale=0.5):
    """Randomises all weights, so that those that start at zero take part in a test."""
    for weight in layer.trainable_weights:
        weight.assign_add(np.random.normal(0, scale, weight.shape))
    return layer


def labeler_of(model):
    return Labeler(LiveBackend(model))


def losses_of(model, sentences, totals=None):
    """Returns the losses of the real training step."""
    return model.step_losses(model.prepare(training_batch(sentences, totals, list(model.heads))))


def training_batch(sentences, totals=None, tasks=()):
    batch = make_training_batch(sentences, totals or Totals.of(sentences), tasks)
    return tf.nest.map_structure(
        lambda part: tf.constant(part, tf.string if part.dtype == object else None), batch
    )


def with_entities(source, target):
    """Copies a sample file, with each run of proper nouns as an entity in column 13."""
    rows = [line.split("\t") for line in source.read_text().splitlines()]
    for previous, row in zip([[], *rows], rows, strict=False):
        if row[4:5] == ["NNP"]:
            row[13] = "I-PERSON" if previous[4:5] == ["NNP"] else "B-PERSON"
    target.write_text("".join("\t".join(row) + "\n" for row in rows))
    return target
