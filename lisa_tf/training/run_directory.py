"""Writes the folder of a run, which `lisa_tf.storage.runs` describes."""

import errno
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import tensorflow as tf
from filelock import FileLock, Timeout

from lisa_tf.corpus import Columns
from lisa_tf.errors import ConfigError, LisaError
from lisa_tf.files import (
    atomic_directory,
    remove_directory,
    remove_partial_directories,
    write_atomically,
)
from lisa_tf.models.model import Model
from lisa_tf.models.saving import save_model, save_variables
from lisa_tf.storage.runs import CONFIG, PROGRESS, STATE, Progress, Run, step_of, steps_in

_LOCK = ".lock"
_NEW = ".new"  # Until the first checkpoint: what best/ holds then may be made again.


class RunDirectory(Run):
    """A run, for the process that trains it."""

    def check_free_for(self, config: str) -> None:
        """Refuses a folder that holds anything but a run with this configuration."""
        if self.newest_checkpoint():
            saved = (self.path / CONFIG).read_text(encoding="utf-8-sig")
            if saved != config:
                cause = "the folder holds a run with another configuration"
                cure = f"Choose another --save_dir, or resume with {self.path / CONFIG} as CONFIG."
                raise ConfigError(cause + _difference(saved, config), cure, self.path)
        elif (steps_in(self.best) or self.export.exists()) and not (self.path / _NEW).exists():
            cause = "the folder holds a trained model, but no checkpoint to resume from"
            cure = f"Choose another --save_dir; to go on from it, add --init_from {self.path}."
            raise ConfigError(cause, cure, self.path)
        elif self.path.is_file() or (
            any(self.path.glob("[!.]*")) and not (self.path / _LOCK).exists()
        ):
            raise ConfigError(
                "this is not an empty folder", "Choose another --save_dir.", self.path
            )

    @contextmanager
    def claim(self, config: str) -> Iterator[None]:
        """Makes this process the folder's only writer."""
        self.check_free_for(config)
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / _LOCK).acquire(timeout=0)
        except Timeout as error:
            cure = "Wait for it to end, or choose another --save_dir."
            raise ConfigError("another process is training here", cure, self.path) from error
        with lock:
            self.check_free_for(config)
            if self.newest_checkpoint():
                (self.path / _NEW).unlink(missing_ok=True)
            else:
                (self.path / _NEW).touch()
                write_atomically(self.path / CONFIG, config)
            for folder in (self.checkpoints, self.best):
                remove_partial_directories(folder)
            yield

    def forget_checkpoints_after(self, step: int) -> None:
        """Removes the damaged ones that a run has fallen back from."""
        for path in steps_in(self.checkpoints):
            if step_of(path) > step:
                remove_directory(path)

    @contextmanager
    def explaining_failed_writes(self) -> Iterator[None]:
        """Turns a full disk into a message that says what is left."""
        try:
            yield
        except (OSError, tf.errors.OpError) as error:
            is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            if not (is_full or os.strerror(errno.ENOSPC) in str(error)):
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
        target, previous = self.checkpoints / f"step-{progress.step}", self.newest_checkpoint()
        # The one before stays in case this one is damaged, and so do the models that it lists.
        earlier = None if progress.finished else self.progress()
        with atomic_directory(target) as partial:
            save_variables(state, partial / STATE)
            (partial / PROGRESS).write_text(json.dumps(asdict(progress), indent=1), "utf-8")
            save_model(model, partial, columns)
        (self.path / _NEW).unlink(missing_ok=True)
        listed = {entry["step"] for entry in [*progress.best, *(earlier.best if earlier else ())]}
        for path in steps_in(self.best):
            # After a fall-back, a later model stays until the run has come to it again.
            if step_of(path) not in listed and (progress.finished or step_of(path) < progress.step):
                remove_directory(path)
        for path in set(steps_in(self.checkpoints)) - {target, previous}:
            remove_directory(path)


def _difference(saved: str, wanted: str) -> str:
    def settings(config: str) -> set[str]:
        lines = config.replace("\\\n", "").replace("\n ", " ").splitlines()
        return {" ".join(line.split()) for line in lines if line and not line.startswith("#")}

    old, new = settings(saved), settings(wanted)
    sides = (("it has", sorted(old - new)), ("this command has", sorted(new - old)))
    return "".join(f"; {side} {lines[0]}" for side, lines in sides if lines)
