"""Writes the folder of a run, which `lisa_tf.storage.runs` describes."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from filelock import FileLock, Timeout

from lisa_tf.corpus import Columns
from lisa_tf.errors import ConfigError
from lisa_tf.files import (
    atomic_directory,
    remove_directory,
    remove_partial_directories,
    write_atomically,
)
from lisa_tf.models.base import Model
from lisa_tf.models.saving import save_model, save_variables
from lisa_tf.storage.runs import CONFIG, PROGRESS, STATE, Progress, Run, steps_in

_LOCK = ".lock"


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
            write_atomically(self.path / CONFIG, config)
            for folder in (self.checkpoints, self.best):
                remove_partial_directories(folder)
            yield

    def save_best(self, model: Model, columns: Columns, step: int) -> None:
        """Writes a model that the next checkpoint will list among the best."""
        with atomic_directory(self.best / f"step-{step}") as partial:
            save_model(model, partial, columns)

    def save_checkpoint(
        self, model: Model, columns: Columns, state: Mapping[str, Any], progress: Progress
    ) -> None:
        """Writes a checkpoint, and then removes all that it makes obsolete."""
        target = self.checkpoints / f"step-{progress.step}"
        with atomic_directory(target) as partial:
            save_variables(state, partial / STATE)
            (partial / PROGRESS).write_text(json.dumps(asdict(progress), indent=1), "utf-8")
            save_model(model, partial, columns)
        wanted = {target, *(self.best / f"step-{entry['step']}" for entry in progress.best)}
        for path in {*steps_in(self.checkpoints), *steps_in(self.best)} - wanted:
            remove_directory(path)


def _difference(saved: str, wanted: str) -> str:
    def settings(config: str) -> set[str]:
        lines = config.replace("\\\n", "").replace("\n ", " ").splitlines()
        return {" ".join(line.split()) for line in lines if line and not line.startswith("#")}

    old, new = settings(saved), settings(wanted)
    sides = (("it has", sorted(old - new)), ("this command has", sorted(new - old)))
    return "".join(f"; {side} {lines[0]}" for side, lines in sides if lines)
