"""Calls Keras callbacks from our training loop, the way `keras.Model.fit` would."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

import keras

from lisa_tf.errors import ConfigError, suggest
from lisa_tf.models.model import Model
from lisa_tf.storage.runs import Progress
from lisa_tf.training.experiment import Experiment
from lisa_tf.training.step import Trainer

Callback: TypeAlias = keras.callbacks.Callback

_RESUMES = "A run saves its own checkpoints: call train again with the same save_dir to resume."
_UNSUPPORTED = {
    "BackupAndRestore": _RESUMES,
    "OrbaxCheckpoint": _RESUMES,
    "SwapEMAWeights": "Set Optimization.average_decay: the average is what is scored and saved.",
    "TensorBoard": "The run writes its own summaries: tensorboard --logdir SAVE_DIR/logs.",
}


def check_callbacks(callbacks: Sequence[Any], experiment: Experiment, workers: int) -> None:
    """Refuses, before any work is done, a callback that would have no effect or a wrong one."""
    selected_by = log_name(experiment.selection.metric)
    for callback in callbacks:
        name = type(callback).__name__
        if not isinstance(callback, keras.callbacks.Callback):
            cure = "Pass instances of keras.callbacks.Callback, or wrap it in a LambdaCallback."
            raise ConfigError(f"{callback!r} is not a Keras callback", cure)
        if workers > 1:
            cure = "Train on one machine, with any number of GPUs, or leave the callbacks out."
            raise ConfigError(f"{name} cannot run on several workers", cure)
        for kind in type(callback).__mro__:
            if kind.__name__ in _UNSUPPORTED and kind.__module__.startswith("keras"):
                raise ConfigError(f"{name} is not supported", _UNSUPPORTED[kind.__name__])
        if getattr(callback, "restore_best_weights", False) and callback.monitor != selected_by:
            cause = f"{name} would restore weights by {callback.monitor}, but the run exports "
            cure = f"Monitor {selected_by}, change Selection.metric, or leave out the restoring."
            raise ConfigError(f"{cause}the model with the best {selected_by}", cure)
        is_by_step = getattr(callback, "save_freq", "epoch") != "epoch"
        if is_by_step and (monitor := _monitor_of(callback)) and monitor.startswith("val_"):
            cause = f"{name} cannot see {monitor} between the ends of epochs"
            raise ConfigError(cause, "Use save_freq='epoch', or set Selection.every_steps.")


def log_name(score: str) -> str:
    """Returns the name that a dev score has in `logs`: val_parse_las for parse.las."""
    return f"val_{score.replace('.', '_')}"


class Callbacks:
    """The callbacks of one run. Without any, it does nothing.

    `logs` holds the epoch's mean `loss`, `gradient_norm` and each task's loss, such as
    `roles_loss`. At the end of an epoch it also holds the dev scores.

    Args:
        progress: Gets the learning rate that each epoch ends with, for a run that resumes.
        scores: The names of the dev scores.
    """

    def __init__(
        self,
        callbacks: Sequence[Callback],
        model: Model,
        trainer: Trainer,
        progress: Progress,
        learning_rate: float,
        scores: Collection[str],
    ) -> None:
        self._callbacks = callbacks
        self._progress = progress
        self._configured_rate = learning_rate
        rate = learning_rate if progress.learning_rate is None else progress.learning_rate
        self._model = _ModelInTraining(model, trainer, _Optimizer(rate, progress))
        self._steps_per_epoch = 1
        self._is_within_epoch = False
        self._sums: Counter[str] = Counter()
        self._count = 0
        self._logs: dict[str, Any] = {}
        names = ["loss", *map(log_name, scores)]
        for callback in callbacks:
            if (monitor := _monitor_of(callback)) and monitor.startswith("val_"):
                _check_monitor(callback, names)
            elif _is_users_own(callback):
                break  # It may add to the logs, which shows only at the end of an epoch.

    def __bool__(self) -> bool:
        return bool(self._callbacks)

    @property
    def want_to_stop(self) -> bool:
        """Whether a callback has set `model.stop_training`."""
        return bool(self._model.stop_training)

    def rate_factor(self) -> float:
        """Returns how far callbacks have scaled the learning rate. The schedule multiplies this."""
        rate = float(self._model.optimizer.learning_rate.numpy())
        if rate == self._configured_rate:
            return 1.0
        if not self._configured_rate:
            cause = "a callback changes the learning rate, but Optimization.learning_rate is 0"
            raise ConfigError(cause, "Set it above 0: all rates are scaled relative to it.")
        return rate / self._configured_rate

    def begin(self, steps: int, steps_per_epoch: int) -> None:
        """Starts a run of `steps` updates in all."""
        self._steps_per_epoch = steps_per_epoch
        epochs = -(-steps // steps_per_epoch)
        for callback in self._callbacks:
            callback.set_model(self._model)
            callback.set_params({"epochs": epochs, "steps": steps_per_epoch, "verbose": 1})
            # Keras would look for the direction among the metrics of a compiled model.
            monitor = str(getattr(callback, "monitor", ""))
            if getattr(callback, "mode", None) == "auto" and monitor.endswith("loss"):
                callback.mode = "min"
            elif getattr(callback, "mode", None) == "auto" and monitor.startswith("val_"):
                callback.mode = "max"
        self._call("on_train_begin", {})

    def begin_step(self) -> None:
        """Comes before each update. A resumed run begins its epoch again, from where it was."""
        epoch, batch = divmod(self._progress.step, self._steps_per_epoch)
        if not self._is_within_epoch:
            self._is_within_epoch, self._sums, self._count = True, Counter(), 0
            self._call("on_epoch_begin", epoch, {})
        self._call("on_train_batch_begin", batch, {})

    def end_step(self, measures: Mapping[str, float]) -> None:
        """Comes after each update, with its losses and its gradient's norm."""
        if not self._callbacks:
            return
        self._count += 1
        self._sums.update(measures)
        self._logs = {
            name if name in ("loss", "gradient_norm") else f"{name}_loss": total / self._count
            for name, total in self._sums.items()
        }
        batch = (self._progress.step - 1) % self._steps_per_epoch
        self._call("on_train_batch_end", batch, dict(self._logs))

    def end_epoch(self, scores: Mapping[str, float]) -> None:
        """Reports the dev scores, as a validation of one batch, and then the end of the epoch."""
        if scores:
            plain = {log_name(name).removeprefix("val_"): value for name, value in scores.items()}
            self._call("on_test_begin", {})
            self._call("on_test_batch_begin", 0, {})
            self._call("on_test_batch_end", 0, plain)
            self._call("on_test_end", plain)
        self._logs |= {log_name(name): value for name, value in scores.items()}
        epoch = (self._progress.step - 1) // self._steps_per_epoch
        for callback in self._callbacks:
            _check_monitor(callback, self._logs)
            callback.on_epoch_end(epoch, self._logs)
        self._is_within_epoch = False
        self._progress.learning_rate = float(self._model.optimizer.learning_rate.numpy())

    def end(self) -> None:
        """Comes after the last checkpoint."""
        self._call("on_train_end", self._logs)

    def _call(self, hook: str, *arguments: Any) -> None:
        for callback in self._callbacks:
            getattr(callback, hook)(*arguments)


class _Optimizer:
    """What a callback sees as `model.optimizer`. Setting any other attribute is an error."""

    __slots__ = ("_progress", "_rate")

    def __init__(self, rate: float, progress: Progress) -> None:
        self._rate = keras.Variable(rate, dtype="float64", trainable=False, name="learning_rate")
        self._progress = progress

    @property
    def learning_rate(self) -> keras.Variable:
        return self._rate

    @learning_rate.setter
    def learning_rate(self, rate: Any) -> None:
        self._rate.assign(float(rate))

    @property
    def iterations(self) -> Any:
        return keras.ops.convert_to_tensor(self._progress.step)


class _ModelInTraining:
    """What a callback sees as `model`: the real one, plus what `compile` and `fit` would add."""

    def __init__(self, model: Model, trainer: Trainer, optimizer: _Optimizer) -> None:
        self._model = model
        self._trainer = trainer
        self.optimizer = optimizer
        self.stop_training = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._model(*args, **kwargs)

    # The dev scores are those of the averaged weights, so those are what is saved.
    def save(self, *args: Any, **kwargs: Any) -> None:
        with self._trainer.averaged_weights():
            self._model.save(*args, **kwargs)

    def save_weights(self, *args: Any, **kwargs: Any) -> None:
        with self._trainer.averaged_weights():
            self._model.save_weights(*args, **kwargs)


def _monitor_of(callback: Callback) -> str | None:
    """Returns the entry of `logs` that a callback needs. A plain ModelCheckpoint needs none."""
    monitor = getattr(callback, "monitor", None)
    is_needed = isinstance(monitor, str) and getattr(callback, "save_best_only", True)
    return monitor if is_needed else None


def _check_monitor(callback: Callback, names: Collection[str]) -> None:
    """Keras's callbacks only warn of a missing entry, and then do nothing."""
    if (monitor := _monitor_of(callback)) and monitor not in names:
        has_dev = any(name.startswith("val_") for name in names)
        cure = f"{suggest(monitor, names)}Monitor one of {', '.join(names)}."
        cure += "" if has_dev else " For scores on dev, give the run dev files."
        cause = f"{type(callback).__name__} monitors {monitor}, which this run does not measure"
        raise ConfigError(cause, cure)


def _is_users_own(callback: Callback) -> bool:
    is_lambda = isinstance(callback, keras.callbacks.LambdaCallback)
    return is_lambda or not type(callback).__module__.startswith("keras")
