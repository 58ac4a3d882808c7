"""The Python loop around the compiled step: it reports, evaluates, saves and resumes."""

import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path

import keras
import tensorflow as tf

from lisa_tf.errors import ConfigError
from lisa_tf.export.saved_model.writing import export_model, newest_version
from lisa_tf.files import StrPath
from lisa_tf.models.frozen_cache import FrozenCache
from lisa_tf.models.saving import load_model, load_variables
from lisa_tf.progress import progress_bar
from lisa_tf.storage.runs import STATE, Progress, read_progress
from lisa_tf.training.cluster import Cluster
from lisa_tf.training.data import TrainingData
from lisa_tf.training.experiment import Experiment
from lisa_tf.training.feeding import distribute
from lisa_tf.training.run_directory import RunDirectory
from lisa_tf.training.selector import Selector, check_training_data
from lisa_tf.training.step import Trainer

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 300
_SUMMARY_STEPS = 20


def train(
    experiment: Experiment,
    save_dir: StrPath,
    config: str = "",
    strategy: tf.distribute.Strategy | None = None,
    cache_dir: StrPath | None = None,
) -> Path:
    """Calls `fit`, and returns the path of the best model's export.

    Of several workers only the chief exports; the others return the folder that it exports into.
    """
    best = fit(experiment, save_dir, config, strategy, cache_dir)
    exports = RunDirectory(save_dir).export
    if strategy and not Cluster(strategy).is_chief:
        return exports
    with RunDirectory(save_dir).explaining_failed_writes():
        return newest_version(exports) or export_model(
            load_model(best), exports, experiment.columns
        )


def fit(
    experiment: Experiment,
    save_dir: StrPath,
    config: str = "",
    strategy: tf.distribute.Strategy | None = None,
    cache_dir: StrPath | None = None,
) -> Path:
    """Trains or resumes a run, and returns the path of its best model.

    Args:
        config: Describes `experiment`. A folder that was started with another text is refused.
        strategy: The devices; by default one. Several workers must all see `save_dir`.
        cache_dir: Where to keep the output of frozen inputs.

    Raises:
        KeyboardInterrupt: On Ctrl-C or SIGTERM, once a checkpoint is saved.
    """
    directory = RunDirectory(save_dir)
    directory.check_free_for(config)
    data = TrainingData(experiment)
    cluster = Cluster(strategy or tf.distribute.get_strategy())
    with (
        directory.claim(config) if cluster.is_chief else nullcontext(),
        cluster.explaining_losses(),
        directory.explaining_failed_writes(),
    ):
        progress, checkpoint = directory.progress(data) or Progress(data.fingerprint), None
        if not progress.finished and (checkpoint := directory.sound_checkpoint()):
            progress = read_progress(checkpoint, data)
        cluster.check_same(
            {
                "settings": config,
                "data": data.fingerprint,
                "checkpoint": str(progress),
            },
            "Give all the same command and files, and a --save_dir that all of them share.",
        )
        if progress.data != data.fingerprint:
            cause = "the run here was started on other sentences, rolesets or sources"
            cure = "Restore the training and dev files, or choose another --save_dir."
            raise ConfigError(cause, cure, directory.path)
        if not progress.finished:
            if cluster.is_chief:
                directory.forget_checkpoints_after(progress.step)
            _Run(experiment, data, directory, progress, checkpoint, cluster, cache_dir).finish()
        cluster.any(True)  # The others wait for the chief's last checkpoint.
        return directory.best_model()


class _Run:
    def __init__(
        self,
        experiment: Experiment,
        data: TrainingData,
        directory: RunDirectory,
        progress: Progress,
        checkpoint: Path | None,
        cluster: Cluster,
        cache_dir: StrPath | None,
    ) -> None:
        self.experiment = experiment
        self.directory = directory
        self.progress = progress
        self.cluster = cluster
        strategy = cluster.strategy
        corpus, sentences, dev = data.corpus, data.part, data.dev
        keras.utils.set_random_seed(experiment.seed)
        with strategy.scope(), experiment.optimization.precision():
            model = (
                load_model(checkpoint) if checkpoint else experiment.make_model(corpus, sentences)
            )
        check_training_data(model.abilities, sentences, is_new=not experiment.init_from)
        self.model = model
        self.trainer = Trainer(model, experiment.optimization, strategy, experiment.seed)
        if checkpoint:
            load_variables(self.trainer.state, checkpoint / STATE)
            logger.info("Resuming from step %d.", progress.step)
        self.cache = None
        if cache_dir and model.frozen_parts():
            self.cache = FrozenCache(
                model.frozen_parts(), [*sentences, *dev], cache_dir, model.repair
            )
        elif cache_dir:
            logger.warning("--cache_dir has no effect: the model has no frozen contextual input.")
        dev = dev if cluster.is_chief else []
        self.selector = Selector(model, dev, experiment.selection, self.cache)
        self.plan, steps, self.steps_per_epoch = data.plan()
        self.total = min(steps, experiment.optimization.max_steps or steps)
        logger.info(
            "Training %s weights on %s sentences for up to %s steps (%s an epoch), on %s.",
            f"{sum(math.prod(weight.shape) for weight in model.trainable_weights):,}",
            *(f"{n:,}" for n in (len(sentences), self.total, self.steps_per_epoch)),
            cluster,
        )

    def finish(self) -> None:
        progress = self.progress
        every = self.experiment.selection.every_steps or self.steps_per_epoch
        saved_at = time.monotonic()
        is_chief, writer = self.cluster.is_chief, tf.summary.create_noop_writer()
        if is_chief:
            writer = tf.summary.create_file_writer(str(self.directory.logs))
        with writer.as_default(), _deferred_interrupts() as interrupted:
            for _ in self._steps():
                progress.finished = progress.step == self.total
                is_due = progress.finished or progress.step % every == 0
                if is_due and is_chief:
                    self._evaluate()
                progress.finished, stop = self.cluster.any(progress.finished, interrupted.is_set())
                is_overdue = time.monotonic() - saved_at > _CHECKPOINT_SECONDS
                if is_chief and (is_due or is_overdue or stop):
                    columns, state = self.experiment.columns, self.trainer.state
                    self.directory.save_checkpoint(self.model, columns, state, progress)
                    writer.flush()
                    saved_at = time.monotonic()
                if stop:
                    self.cluster.any(True)
                    logger.info("Saved step %d. The same command resumes.", progress.step)
                    raise KeyboardInterrupt
                if progress.finished:
                    break
        writer.close()

    def _steps(self) -> Iterator[None]:
        """Makes the remaining updates, yielding after each."""
        first, schedule = self.progress.step, self.experiment.optimization.schedule
        updates, fed = (islice(self.plan.updates(first), self.total - first) for _ in range(2))
        strategy, batching = self.cluster.strategy, self.experiment.batching
        batches = distribute(fed, strategy, self.cache, batching, self.model)
        loss = words = seconds = 0.0
        with progress_bar("train", self.total, "step", first, self.cluster.is_chief) as bar:
            for step, update in enumerate(updates, first + 1):
                start = time.monotonic()
                factor = schedule(step, self.total) if schedule else 1.0
                rounds = len(batching.deal(update, strategy.num_replicas_in_sync))
                measures = self.trainer.step(batches, rounds, step, factor)
                if not math.isfinite(measures["loss"] + measures["gradient_norm"]):
                    cure = "Lower the learning rate, in a new --save_dir."
                    raise ConfigError(f"the loss is no longer finite at step {step}", cure)
                # The bar shows recent averages, and leaves out the first step's tracing time.
                loss += (measures["loss"] - loss) / min(step - first, 50)
                keep = 0.98 if step > first + 2 else 0
                words = keep * words + sum(len(s) for batch in update for s in batch)
                seconds = keep * seconds + time.monotonic() - start
                bar.set_postfix_str(f"loss {loss:.3f}, {words / seconds:,.0f} words/s", False)
                bar.update()
                if step % _SUMMARY_STEPS == 1:
                    rate = factor * self.experiment.optimization.learning_rate
                    for name, value in {**measures, "learning_rate": rate}.items():
                        tf.summary.scalar(f"train/{name}", value, step)
                self.progress.step = step
                yield

    def _evaluate(self) -> None:
        with self.trainer.averaged_weights():
            if self.selector.judge(self.progress):
                self.directory.save_best(self.model, self.experiment.columns, self.progress.step)


@contextmanager
def _deferred_interrupts() -> Iterator[threading.Event]:
    """Turns the first SIGINT or SIGTERM into an event. A second one acts at once."""
    event = threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    previous = {s: signal.getsignal(s) for s in (signal.SIGINT, signal.SIGTERM) if is_main}

    def restore() -> None:
        for number, handler in previous.items():
            signal.signal(number, handler)

    def defer(*_: object) -> None:
        event.set()
        restore()

    for number in previous:
        signal.signal(number, defer)
    try:
        yield event
    finally:
        restore()
