"""Writes the folder of a run, which `lisa_tf.storage.runs` describes."""

import errno
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import tensorflow as tf

from lisa_tf.corpus import Columns
from lisa_tf.errors import ConfigError, LisaError
from lisa_tf.files import (
    LOCK,
    atomic_directory,
    lock_folder,
    remove_directory,
    remove_partial_directories,
    write_atomically,
)
from lisa_tf.models.model import Model
from lisa_tf.models.saving import save_model, save_variables
from lisa_tf.storage.runs import CONFIG, PROGRESS, STATE, Progress, Run, step_of, steps_in
from lisa_tf.training.config.effect import settings_of

# Marks a run with no checkpoint yet. It may start again, and overwrite any model in best/.
_NEW = ".new"
# Marks a run that was given more epochs since its last export.
_EXPORT_OUTDATED = ".export-outdated"
_UNSET = object()
_LIMITS = ("Optimization.epochs", "Optimization.max_steps", "Selection.patience")


def lock_run(folder: Path) -> AbstractContextManager[Any]:
    """Makes this process the only one that trains in a folder."""
    cure = "Wait for it to end, or choose another --save_dir."
    return lock_folder(folder, ConfigError("another process is training here", cure, folder))


class RunDirectory(Run):
    """A run, for the process that trains it."""

    def check_free_for(self, config: str) -> None:
        """Refuses a folder that holds anything but a run with these settings, or with less time."""
        if self.newest_checkpoint():
            if others := [c for c in self._changes(config) if not c.lengthens_run]:
                cause = f"the folder holds a run with another configuration; {others[0]}"
                cure = f"Choose another --save_dir, or resume with {self.path / CONFIG} as CONFIG."
                raise ConfigError(cause, cure, self.path)
        elif (steps_in(self.best) or self.export.exists()) and not (self.path / _NEW).exists():
            cause = "the folder holds a trained model, but no checkpoint to resume from"
            cure = f"Choose another --save_dir; to go on from it, add --init_from {self.path}."
            raise ConfigError(cause, cure, self.path)
        elif self.path.is_file() or (
            any(self.path.glob("[!.]*")) and not (self.path / LOCK).exists()
        ):
            raise ConfigError(
                "this is not an empty folder", "Choose another --save_dir.", self.path
            )

    def is_lengthened_by(self, config: str) -> bool:
        """Returns whether `config` gives a started run more epochs, steps or patience."""
        return any(change.lengthens_run for change in self._changes(config))

    def _changes(self, config: str) -> list["_Change"]:
        """Compares the settings in effect, so neither layout nor an unread binding counts."""
        if not self.newest_checkpoint() or (saved := self.config()) == config:
            return []
        old, new = settings_of(saved), settings_of(config)
        changes = (_Change(n, old.get(n, _UNSET), new.get(n, _UNSET)) for n in {**old, **new})
        differing = [change for change in changes if change.old != change.new]
        # A setting that both have says most: the others often follow from it.
        return sorted(differing, key=lambda change: _UNSET in (change.old, change.new))

    def write_config(self, config: str) -> None:
        """Replaces the run's config.gin."""
        write_atomically(self.path / CONFIG, config)

    @property
    def export_is_outdated(self) -> bool:
        """Whether the run has trained on since it was exported."""
        return (self.path / _EXPORT_OUTDATED).exists()

    def mark_export_outdated(self) -> None:
        """Sets `export_is_outdated`, which survives a crash."""
        (self.path / _EXPORT_OUTDATED).touch()

    def mark_exported(self) -> None:
        """Clears it."""
        (self.path / _EXPORT_OUTDATED).unlink(missing_ok=True)

    @contextmanager
    def claim(self, config: str) -> Iterator[None]:
        """Makes this process the folder's only writer."""
        self.check_free_for(config)
        with lock_run(self.path):
            self.check_free_for(config)
            if self.newest_checkpoint():
                (self.path / _NEW).unlink(missing_ok=True)
            else:
                (self.path / _NEW).touch()
                self.write_config(config)
            for folder in (self.checkpoints, self.best):
                remove_partial_directories(folder)
            yield

    def forget_checkpoints_after(self, step: int) -> None:
        """Removes damaged checkpoints, once the run resumes from an earlier one at `step`."""
        for path in steps_in(self.checkpoints):
            if step_of(path) > step:
                remove_directory(path)

    @contextmanager
    def explaining_failed_writes(self) -> Iterator[None]:
        """Turns a full disk into a message that says what is left."""
        try:
            yield
        except (OSError, tf.errors.OpError) as error:
            # Errors from TensorFlow and safetensors have the system's message, but not its number.
            if not any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT)):
                raise
            last = self.newest_checkpoint()
            left = f"{last} is whole, and the same command resumes" if last else "then start again"
            raise LisaError("the disk is full", f"Free some space; {left}.", self.path) from error

    def save_best(self, model: Model, columns: Columns, step: int) -> None:
        """Writes a model that the next checkpoint will list among the best."""
        with atomic_directory(self.best / f"step-{step}") as partial:
            save_model(model, partial, columns)

    def save_checkpoint(
        self, model: Model, columns: Columns, state: Mapping[str, Any], progress: Progress
    ) -> None:
        """Writes a checkpoint, and then removes all that it makes obsolete."""
        target = self.checkpoints / f"step-{progress.step}"
        # The previous checkpoint stays in case this one is damaged, and so do the models it lists.
        previous = max(set(steps_in(self.checkpoints)) - {target}, key=step_of, default=None)
        earlier = None if progress.finished else self.progress()
        with atomic_directory(target) as partial:
            save_variables(state, partial / STATE)
            (partial / PROGRESS).write_text(json.dumps(asdict(progress), indent=1), "utf-8")
            save_model(model, partial, columns)
        (self.path / _NEW).unlink(missing_ok=True)
        listed = {entry["step"] for entry in [*progress.best, *(earlier.best if earlier else ())]}
        for path in steps_in(self.best):
            # A run that resumed from an earlier checkpoint keeps later models until it passes them.
            if step_of(path) not in listed and (progress.finished or step_of(path) < progress.step):
                remove_directory(path)
        for path in set(steps_in(self.checkpoints)) - {target, previous}:
            remove_directory(path)


class _Change(NamedTuple):
    """A setting's value in the run, and in the configuration that is to resume it."""

    setting: str
    old: Any
    new: Any

    @property
    def lengthens_run(self) -> bool:
        if self.setting not in _LIMITS or not isinstance(self.old, int):
            return False
        return self.new is None or (isinstance(self.new, int) and self.new > self.old)

    def __str__(self) -> str:
        sides = ("it has", self.old), ("this command has", self.new)
        return "; ".join(f"{who} {self.setting} = {v!r}" for who, v in sides if v is not _UNSET)
