"""The folder of a run.

config.gin            The resolved configuration.
checkpoints/step-N/   A saved model, with state.safetensors and progress.json: where to resume.
best/step-N/          The best models so far, with averaged weights.
export/1/             The best model's export, once the run has ended.
logs/                 For TensorBoard.

Each step's folder appears whole or not at all. The newest checkpoint says which of the best models
count, so one that was written just before a crash is ignored.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lisa_tf.corpus import Columns
from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.files import (
    StrPath,
    atomic_directory,
    read_json,
    remove_directory,
    remove_partial_directories,
    write_atomically,
)
from lisa_tf.models.base import Model
from lisa_tf.models.saving import save_model, save_variables

CONFIG = "config.gin"
STATE = "state.safetensors"
_PROGRESS = "progress.json"
_LOCK = ".lock"


@dataclass
class Progress:
    """How far a run has come.

    Attributes:
        data: A hash of its training and dev sentences.
        step: The updates made.
        best: The best models, best first, each with its "step", "score" and all dev "scores".
        stale: Evaluations since the last new best.
        finished: Whether training has ended.
        details: A hash of its rolesets and its sources. Checkpoints of format 1 have none.
    """

    data: str
    step: int = 0
    best: list[dict[str, Any]] = field(default_factory=list)
    stale: int = 0
    finished: bool = False
    details: str = ""


class RunDirectory:
    """Reads and writes a run's folder."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.export = self.path / "export"
        self.logs = self.path / "logs"
        self._checkpoints = self.path / "checkpoints"
        self._best = self.path / "best"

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
            for folder in (self._checkpoints, self._best):
                remove_partial_directories(folder)
            yield

    def newest_checkpoint(self) -> Path | None:
        """Returns the checkpoint to resume from, if there is one."""
        return max(_steps_in(self._checkpoints), key=_step_of, default=None)

    def progress(self) -> Progress | None:
        """Returns the progress at the newest checkpoint, if there is one."""
        checkpoint = self.newest_checkpoint()
        return Progress(**read_json(checkpoint / _PROGRESS)) if checkpoint else None

    def best_model(self) -> Path:
        """Returns the best model so far; before any evaluation, the newest checkpoint."""
        progress = self.progress()
        if progress is None:
            raise ModelError("the run has saved no model yet", "Let it train longer.", self.path)
        if progress.best:
            return self._best / f"step-{progress.best[0]['step']}"
        return self._checkpoints / f"step-{progress.step}"

    def save_best(self, model: Model, columns: Columns, step: int) -> None:
        """Writes a model that the next checkpoint will list among the best."""
        with atomic_directory(self._best / f"step-{step}") as partial:
            save_model(model, partial, columns)

    def save_checkpoint(
        self, model: Model, columns: Columns, state: Mapping[str, Any], progress: Progress
    ) -> None:
        """Writes a checkpoint, and then removes all that it makes obsolete."""
        target = self._checkpoints / f"step-{progress.step}"
        with atomic_directory(target) as partial:
            save_variables(state, partial / STATE)
            (partial / _PROGRESS).write_text(json.dumps(asdict(progress), indent=1), "utf-8")
            save_model(model, partial, columns)
        wanted = {target, *(self._best / f"step-{entry['step']}" for entry in progress.best)}
        for path in {*_steps_in(self._checkpoints), *_steps_in(self._best)} - wanted:
            remove_directory(path)


def _steps_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("step-*") if path.name.removeprefix("step-").isdecimal()]


def _step_of(path: Path) -> int:
    return int(path.name.removeprefix("step-"))


def _difference(saved: str, wanted: str) -> str:
    def settings(config: str) -> set[str]:
        lines = config.replace("\\\n", "").replace("\n ", " ").splitlines()
        return {" ".join(line.split()) for line in lines if line and not line.startswith("#")}

    old, new = settings(saved), settings(wanted)
    sides = (("it has", sorted(old - new)), ("this command has", sorted(new - old)))
    return "".join(f"; {side} {lines[0]}" for side, lines in sides if lines)
