"""Speed and memory, relative to what the machine can do.

Efficiency is (6 in training, 2 in inference) x encoder weights x real tokens per second, as a
percentage of the rate of float32 matrix multiplication. For a model that encodes a sentence once
for each predicate, each pair of a predicate and a word is a token.
"""

import math
import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Iterable, Sequence
from itertools import islice

import keras
import tensorflow as tf

from lisa_tf.corpus import Sentence
from lisa_tf.files import StrPath
from lisa_tf.labeler.backends.live import live_labeler
from lisa_tf.labeler.evaluation import relabel
from lisa_tf.models import Model
from lisa_tf.models.frozen_cache import FrozenCache
from lisa_tf.startup import INTRA_OP_THREADS
from lisa_tf.training import Experiment
from lisa_tf.training.data import TrainingData
from lisa_tf.training.feeding import distribute, fitted_to
from lisa_tf.training.plans import UpdatePlan
from lisa_tf.training.step import Trainer

_WARM_UP = 3
_MATMUL = """
import timeit
import tensorflow as tf
left, right = tf.random.normal([8192, 800]), tf.random.normal([800, 800])
seconds = min(timeit.repeat(lambda: float((left @ right)[0, 0]), repeat=30, number=1))
print(2 * 8192 * 800 * 800 / seconds)
"""


def measure(
    experiment: Experiment,
    steps: int | None,
    cache_dir: StrPath | None,
    strategy: tf.distribute.Strategy | None = None,
) -> dict[str, float]:
    """Trains a new model for `steps` updates, labels the dev files, and returns the figures."""
    data = TrainingData(experiment)
    # Only the training files are timed, so that figures compare between experiments.
    corpus, sentences, dev = data.corpus, list(data.files or data.part), data.dev
    keras.utils.set_random_seed(experiment.seed)
    strategy = strategy or tf.distribute.get_strategy()
    with strategy.scope(), experiment.optimization.precision():
        model = experiment.make_model(corpus, sentences)
    cache = None
    if cache_dir:
        cache = FrozenCache(model.frozen_parts(), sentences, cache_dir, model.repair)
    rate = matmul_rate()
    weights = sum(math.prod(w.shape) for layer in model.encoder_layers() for w in layer.weights)
    figures = {"matmul_gflops": rate / 1e9, "encoder_weights": weights}
    seconds, steps, tokens = _time_training(model, experiment, sentences, steps, cache, strategy)
    figures["train_seconds"] = seconds
    figures["train_seconds_per_step"] = seconds / steps
    figures["train_tokens_per_second"] = tokens / seconds
    figures["train_efficiency"] = 100 * 6 * weights * tokens / seconds / rate
    if dev:
        for name, seconds in zip(("first_label", "label"), _time_passes(model, dev), strict=True):
            speed = _count_tokens(model, dev) / seconds
            figures[f"{name}_tokens_per_second"] = speed
            figures[f"{name}_efficiency"] = 100 * 2 * weights * speed / rate
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures["peak_memory_gb"] = peak / 1e9 * (1 if sys.platform == "darwin" else 1024)
    return figures


def matmul_rate() -> float:
    """Returns the operations a second of an 8192x800 by 800x800 product, at the best of 30.

    It runs in a process of its own, since this one may limit each operation to a single thread.
    """
    environment = {name: value for name, value in os.environ.items() if name != INTRA_OP_THREADS}
    command = [sys.executable, "-c", _MATMUL]
    return float(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)


def _time_training(
    model: Model,
    experiment: Experiment,
    sentences: Sequence[Sentence],
    steps: int | None,
    cache: FrozenCache | None,
    strategy: tf.distribute.Strategy,
) -> tuple[float, int, int]:
    plan = UpdatePlan(sentences, experiment.batching, experiment.seed)
    timed = list(fitted_to(model, islice(plan.updates(0), steps or plan.steps_per_epoch)))
    updates = timed[:1] * _WARM_UP + timed
    schedule = experiment.optimization.schedule
    trainer = Trainer(model, experiment.optimization, strategy)
    batches = distribute(updates, strategy, cache, experiment.batching, model)
    for step, update in enumerate(updates, 1):
        if step == _WARM_UP + 1:
            start = time.perf_counter()
        rounds = len(experiment.batching.deal(update, strategy.num_replicas_in_sync))
        trainer.step(batches, rounds, step, schedule(step, len(updates)) if schedule else 1)
    seconds = time.perf_counter() - start
    trained = (sentence for update in timed for batch in update for sentence in batch)
    return seconds, len(timed), _count_tokens(model, trained)


def _time_passes(model: Model, dev: Sequence[Sentence]) -> list[float]:
    """Labels `dev` twice. The first pass includes compiling a CPU kernel for each batch shape.

    Predicates are given, since a model that has hardly trained finds too few or too many.
    """
    labeler = live_labeler(model)
    supplies = {"keep_predicates": model.abilities.labels_roles}
    supplies["keep_parse"] = model.abilities.needs_parse
    list(relabel(labeler, dev[:200], **supplies))
    return timeit.repeat(lambda: list(relabel(labeler, dev, **supplies)), repeat=2, number=1)


def _count_tokens(model: Model, sentences: Iterable[Sentence]) -> int:
    if model.encodes_each_frame:
        return sum(len(s) * len(s.frames or ()) for s in sentences)
    return sum(map(len, sentences))
