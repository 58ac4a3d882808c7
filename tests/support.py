"""Sample data, tiny models and ways to run commands."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import tensorflow as tf
from click.testing import CliRunner

from lisa_tf import layers, models
from lisa_tf.cli import main
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.features.batch import Totals, make_training_batch
from lisa_tf.inference.live import LiveBackend
from lisa_tf.labeler import Labeler

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests/data"
HUB_MODULE = DATA / "elmo-hub/module"
FRAMES = DATA / "frames"
TRAIN_FILE = ROOT / "lisa_tf/bundled/sample-train.bio"
DEV_FILE = ROOT / "lisa_tf/bundled/sample-dev.bio"
TRAIN, DEV = read_corpus([TRAIN_FILE]), read_corpus([DEV_FILE])
LABELS = layers.Labels.count(TRAIN)
FILES = ["--train_files", TRAIN_FILE, "--dev_files", DEV_FILE]
TOY_SIZES = [
    *(f"Sizes.{name} = 4" for name in ("head_size", "hidden", "mlp", "arc", "relation")),
    *(f"Parser.{name} = 4" for name in ("units", "tagger_units", "arc_size", "relation_size")),
    *(f"Flagship.{name} = 4" for name in ("units", "lstm_units", "relation_size")),
    "BiLstm.units = 4",
    "BiLstm.depth = 2",
    "BiLstm.detector_units = 4",
]


def lisa(*args, status=0, stdin=None):
    """Runs the command in this process."""
    result = CliRunner().invoke(main, list(map(str, args)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refusal(*args):
    """Returns the message of a command that must end with status 2."""
    return lisa(*args, status=2).stderr


def python(code, *args, **options):
    """Returns what `code` prints in a fresh process."""
    command = [sys.executable, "-c", code, *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def examples(page, language):
    """Returns the blocks of code on a page of the docs."""
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())


def assert_same_results(found, expected):
    """Scores may differ in their last digit, as sums are made in another order."""
    parts = [re.split(r'"score": ([\d.]+)', json.dumps(results)) for results in (found, expected)]
    assert parts[0][::2] == parts[1][::2]
    np.testing.assert_allclose(*(np.array(part[1::2], float) for part in parts), atol=0.0015)


def tiny_run(save_dir, *configs, steps=120):
    """Returns the arguments that train a one-layer LISA."""
    limits = ["--gin_param", f"Optimization.max_steps = {steps}"]
    return ["train", DATA / "tiny.gin", *configs, *FILES, "--save_dir", save_dir, *limits]


def embedder():
    return layers.WordEmbedder.from_words([w for s in TRAIN for w in s.words], units=8)


def tiny_lisa(syntax=None, decoding=None, indicator=0, labels=LABELS, inputs=None, **wiring):
    sizes = models.Sizes(2, 2, 4, 8, 3, 8, 8, 8, 4, indicator, max_distance=2)
    defaults = {"pos_layer": 0, "parse_layer": 0, "parser": "biaffine", "parse_heads": [(1, 0)]}
    wiring = models.Wiring(**{**defaults, **wiring})
    model = models.Lisa(labels, inputs or embedder(), syntax, sizes, wiring, decoding=decoding)
    return shaken(model)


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


def requests(sentences, predicates=False, parse=False):
    """Returns sentences with no annotation but what is asked for."""
    bare = [Sentence(s.words, frames=s.frames if predicates else None) for s in sentences]
    pairs = zip(bare, sentences, strict=True)
    return [replace(b, heads=s.heads, relations=s.relations) if parse else b for b, s in pairs]


def training_batch(sentences, totals=None):
    batch = make_training_batch(sentences, totals or Totals.of(sentences))
    return tf.nest.map_structure(
        lambda part: tf.constant(part, tf.string if part.dtype == object else None), batch
    )


def random_heads(random, length, roots=1):
    order = random.permutation(length)
    heads = [0] * length
    for rank in range(roots, length):
        heads[order[rank]] = int(order[random.integers(rank)]) + 1
    return heads
