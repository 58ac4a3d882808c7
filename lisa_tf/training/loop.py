"""The Python loop around the compiled step: it reports, evaluates, saves and resumes."""

import logging
import math
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path

import keras
import tensorflow as tf

from lisa_tf.errors import ConfigError
from lisa_tf.files import StrPath
from lisa_tf.models.frozen_cache import FrozenCache
from lisa_tf.models.saving import load_model, load_variables
from lisa_tf.progress import progress_bar
from lisa_tf.storage.local import refuse_url
from lisa_tf.storage.runs import STATE, Progress, read_progress
from lisa_tf.training.callbacks import Callback, Callbacks, check_callbacks
from lisa_tf.training.cluster import Cluster
from lisa_tf.training.data import TrainingData
from lisa_tf.training.experiment import Experiment
from lisa_tf.training.exporting import export_runs
from lisa_tf.training.feeding import distribute, fitted_to
from lisa_tf.training.linker.experiment import LinkerExperiment
from lisa_tf.training.linker.loop import train_linker
from lisa_tf.training.run_directory import RunDirectory
from lisa_tf.training.selector import Selector, check_training_data
from lisa_tf.training.step import Trainer
from lisa_tf.training.summaries import write_config

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 300
_SUMMARY_STEPS = 20


def train(
    experiment: Experiment | LinkerExperiment,
    save_dir: StrPath,
    config: str = "",
    strategy: tf.distribute.Strategy | None = None,
    cache_dir: StrPath | None = None,
    callbacks: Sequence[Callback] = (),
) -> Path:
    """Calls `fit`, and returns the path of the best model's export.

    Of several workers only the chief exports; the others return the folder that it exports into.
    """
    if isinstance(experiment, LinkerExperiment):
        if cache_dir or callbacks or (strategy and strategy.num_replicas_in_sync > 1):
            cause = "an entity linker trains on one device, with no cache and no callbacks"
            raise ConfigError(cause, "Leave those out, and with several GPUs pass --num_gpus 1.")
        return train_linker(experiment, save_dir, config)
    fit(experiment, save_dir, config, strategy, cache_dir, callbacks)
    exports = RunDirectory(save_dir).export
    if strategy and not Cluster(strategy).is_chief:
        return exports
    return export_runs([save_dir], exports, experiment.columns)


def fit(
    experiment: Experiment,
    save_dir: StrPath,
    config: str = "",
    strategy: tf.distribute.Strategy | None = None,
    cache_dir: StrPath | None = None,
    callbacks: Sequence[Callback] = (),
) -> Path:
    """Trains or resumes a run, and returns the path of its best model.

    Args:
        config: The gin text of `experiment`. A folder that was started with other settings is
            refused, unless these only let the run go on for longer.
        strategy: The devices; by default one. Several workers must all see `save_dir`.
        cache_dir: Where to keep the output of frozen inputs.
        callbacks: Keras callbacks; see `Callbacks`.

    Raises:
        KeyboardInterrupt: On Ctrl-C or SIGTERM, once a checkpoint is saved.
    """
    refuse_url(save_dir)
    refuse_url(cache_dir)
    cluster = Cluster(strategy or tf.distribute.get_strategy())
    check_callbacks(callbacks, experiment, cluster.workers)
    directory = RunDirectory(save_dir)
    directory.check_free_for(config)
    data = TrainingData(experiment, directory.newest_model())
    with (
        directory.claim(config) if cluster.is_chief else nullcontext(),
        cluster.explaining_losses(),
        directory.explaining_failed_writes(),
    ):
        is_longer = directory.is_lengthened_by(config)
        progress, checkpoint = directory.progress(data) or Progress(data.fingerprint), None
        if (is_longer or not progress.finished) and (checkpoint := directory.sound_checkpoint()):
            progress = read_progress(checkpoint, data)
        cluster.check_same(
            {"settings": config, "data": data.fingerprint, "checkpoint": str(progress)},
            "Give all the same command and files, and a --save_dir that all of them share.",
        )
        if progress.data != data.fingerprint:
            cause = "the run here was started on other sentences, rolesets or sources"
            cure = "Restore the training and dev files, or choose another --save_dir."
            raise ConfigError(cause, cure, directory.path)
        if progress.finished and not is_longer:
            message = "The run ended at step %d. To go on, raise Optimization.epochs."
            logger.info(message, progress.step)
        else:
            if cluster.is_chief:
                directory.forget_checkpoints_after(progress.step)
            run = _Run(experiment, data, directory, progress, checkpoint, cluster, cache_dir)
            hooks = run.connect(callbacks)
            if is_longer:
                run.lengthen(config)
            run.finish(config, hooks)
        cluster.wait()  # For the chief's last checkpoint.
        return directory.best_model()


class _Run:
    """A model, new or from a checkpoint, with all that it needs to make its remaining updates."""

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
        self.has_soft_labels = data.has_soft_labels
        self.plan, steps, self.steps_per_epoch = data.plan()
        self.total = min(steps, experiment.optimization.max_steps or steps)
        if progress.finished and self.total <= progress.step:
            cause = f"the run has made {progress.step:,} steps, and these settings allow no more"
            cure = "Raise both Optimization.epochs and Optimization.max_steps."
            raise ConfigError(cause, cure, directory.path)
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
        logger.info(
            "Training %s weights on %s sentences for up to %s steps (%s an epoch), on %s.",
            f"{sum(math.prod(weight.shape) for weight in model.trainable_weights):,}",
            *(f"{n:,}" for n in (len(sentences), self.total, self.steps_per_epoch)),
            cluster,
        )

    def connect(self, callbacks: Sequence[Callback]) -> Callbacks:
        """Gives the callbacks the model, and refuses one that monitors what is not measured."""
        rate, scores = self.experiment.optimization.learning_rate, self.selector.score_names
        return Callbacks(callbacks, self.model, self.trainer, self.progress, rate, scores)

    def lengthen(self, config: str) -> None:
        """Records that the run now has the longer `config`, and is no longer finished."""
        if self.progress.finished:
            self.progress.finished, self.progress.stale = False, 0
        self.cluster.wait()  # All must have read the checkpoint before it is replaced.
        if self.cluster.is_chief:
            # If the process is killed between any two of these, the same command still resumes.
            self.directory.mark_export_outdated()
            self._save_checkpoint()
            self.directory.write_config(config)

    def finish(self, config: str, callbacks: Callbacks) -> None:
        """Trains until the last step, or until patience or a callback ends the run."""
        progress, saved_at = self.progress, time.monotonic()
        is_chief, writer = self.cluster.is_chief, tf.summary.create_noop_writer()
        if is_chief:
            writer = tf.summary.create_file_writer(str(self.directory.logs))
        with writer.as_default(), _deferred_interrupts() as interrupted:
            write_config(config, str(self.directory.path), progress.step)
            callbacks.begin(self.total, self.steps_per_epoch)
            for _ in self._steps(callbacks):
                was_evaluated = self._evaluate_if_due(callbacks)
                progress.finished, stop = self.cluster.any(progress.finished, interrupted.is_set())
                is_overdue = time.monotonic() - saved_at > _CHECKPOINT_SECONDS
                if is_chief and (was_evaluated or is_overdue or stop):
                    self._save_checkpoint()
                    writer.flush()
                    saved_at = time.monotonic()
                if stop:
                    self.cluster.wait()
                    logger.info("Saved step %d. The same command resumes.", progress.step)
                    raise KeyboardInterrupt
                if progress.finished:
                    break
            callbacks.end()
        writer.close()

    def _steps(self, callbacks: Callbacks) -> Iterator[None]:
        """Makes the remaining updates, yielding after each."""
        first, schedule = self.progress.step, self.experiment.optimization.schedule
        # The input pipeline runs ahead of this loop, so each has its own copy of the plan.
        updates, fed = (
            fitted_to(self.model, islice(self.plan.updates(first), self.total - first))
            for _ in range(2)
        )
        strategy, batching = self.cluster.strategy, self.experiment.batching
        batches = distribute(fed, strategy, self.cache, batching, self.model, self.has_soft_labels)
        loss = words = seconds = 0.0
        with progress_bar("train", self.total, "step", first, self.cluster.is_chief) as bar:
            for step, update in enumerate(updates, first + 1):
                callbacks.begin_step()
                start = time.monotonic()
                factor = (schedule(step, self.total) if schedule else 1.0) * callbacks.rate_factor()
                rounds = len(batching.deal(update, strategy.num_replicas_in_sync))
                measures = self.trainer.step(batches, rounds, step, factor)
                if not math.isfinite(measures["loss"] + measures["gradient_norm"]):
                    cure = "Lower the learning rate, in a new --save_dir."
                    raise ConfigError(f"the loss is no longer finite at step {step}", cure)
                # The bar shows moving averages. Its speed leaves out the time that tracing takes.
                loss += (measures["loss"] - loss) / min(step - first, 50)
                decay = 0.98 if step > first + 2 else 0
                words = decay * words + sum(len(s) for batch in update for s in batch)
                seconds = decay * seconds + time.monotonic() - start
                bar.set_postfix_str(f"loss {loss:.3f}, {words / seconds:,.0f} words/s", False)
                bar.update()
                if step % _SUMMARY_STEPS == 1:
                    rate = factor * self.experiment.optimization.learning_rate
                    for name, value in {**measures, "learning_rate": rate}.items():
                        tf.summary.scalar(f"train/{name}", value, step)
                self.progress.step = step
                callbacks.end_step(measures)
                yield

    def _evaluate_if_due(self, callbacks: Callbacks) -> bool:
        """Decides whether the run is finished, and returns whether the model was ranked."""
        progress, every = self.progress, self.experiment.selection.every_steps
        progress.finished = progress.step == self.total or callbacks.want_to_stop
        is_due = progress.finished or progress.step % (every or self.steps_per_epoch) == 0
        scores = self._rank() if is_due and self.cluster.is_chief else None
        if callbacks and (progress.finished or progress.step % self.steps_per_epoch == 0):
            if scores is None:
                # These scores are not ranked, so that watching a run does not change its result.
                with self.trainer.averaged_weights():
                    scores = self.selector.score()
            callbacks.end_epoch(scores)
            if callbacks.want_to_stop:
                if not is_due:
                    self._rank()
                progress.finished = is_due = True
        return is_due

    def _rank(self) -> dict[str, float]:
        """Scores the model on dev, saves it if it is among the best, and returns the scores."""
        with self.trainer.averaged_weights():
            scores = self.selector.score()
            if self.selector.rank(scores, self.progress):
                self.directory.save_best(self.model, self.experiment.columns, self.progress.step)
        return scores

    def _save_checkpoint(self) -> None:
        columns, state = self.experiment.columns, self.trainer.state
        self.directory.save_checkpoint(self.model, columns, state, self.progress)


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
