"""Sample data and ways to run commands. Importing it does not import TensorFlow."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from click.testing import CliRunner

from lisa_tf.cli import main
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.features.labels import Labels

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests/data"
HUB_MODULE = DATA / "elmo-hub/module"
FRAMES = DATA / "frames"
TRAIN_FILE = ROOT / "lisa_tf/bundled/sample-train.bio"
DEV_FILE = ROOT / "lisa_tf/bundled/sample-dev.bio"
TRAIN, DEV = read_corpus([TRAIN_FILE]), read_corpus([DEV_FILE])
LABELS = Labels.count(TRAIN)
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


@contextmanager
def eagerly():
    """Runs TensorFlow's functions without tracing them, which is quicker for a few steps."""
    import tensorflow as tf

    tf.config.run_functions_eagerly(True)
    try:
        yield
    finally:
        tf.config.run_functions_eagerly(False)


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


def requests(sentences, predicates=False, parse=False):
    """Returns sentences with no annotation but what is asked for."""
    bare = [Sentence(s.words, frames=s.frames if predicates else None) for s in sentences]
    pairs = zip(bare, sentences, strict=True)
    return [replace(b, heads=s.heads, relations=s.relations) if parse else b for b, s in pairs]


def random_heads(random, length, roots=1):
    order = random.permutation(length)
    heads = [0] * length
    for rank in range(roots, length):
        heads[order[rank]] = int(order[random.integers(rank)]) + 1
    return heads
