"""The folder of a run.

config.gin            The bindings that took effect.
checkpoints/step-N/   A saved model, with state.safetensors and progress.json: where to resume.
                      The last two are kept.
best/step-N/          The best models so far, with averaged weights.
export/1/             The best model's export, once the run has ended. More epochs add a version.
logs/                 For TensorBoard.

Each step's folder appears whole or not at all. The newest checkpoint says which of the best models
count, so one that was written just before a crash is ignored.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lisa_tf.checksums import verify_checksums
from lisa_tf.errors import ModelError
from lisa_tf.files import StrPath, read_json
from lisa_tf.storage.migrations import FORMAT_VERSION, RunData, upgrade_progress
from lisa_tf.storage.saved import MANIFEST, SAVED

logger = logging.getLogger(__name__)

CONFIG = "config.gin"
STATE = "state.safetensors"
PROGRESS = "progress.json"
STUDENT = "student"
"""Where a folder of `lisa distil` keeps its run."""


@dataclass
class Progress:
    """How far a run has come.

    Attributes:
        data: A hash of its training sentences, its dev sentences and its sources.
        step: The updates made.
        best: The best models, best first, each with its "step", "score" and all dev "scores".
        stale: Evaluations since the last new best.
        finished: Whether training has ended.
        learning_rate: What callbacks have set it to, before the schedule; by default unchanged.
        format: The version of the checkpoint's format.
    """

    data: str
    step: int = 0
    best: list[dict[str, Any]] = field(default_factory=list)
    stale: int = 0
    finished: bool = False
    learning_rate: float | None = None
    format: int = FORMAT_VERSION


def read_progress(checkpoint: Path, data: RunData | None = None) -> Progress:
    """Returns a checkpoint's progress. To resume the run, pass the `data` that it will read."""
    return Progress(**upgrade_progress(read_json(checkpoint / PROGRESS), data))


class Run:
    """Reads a run's folder."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.export = self.path / "export"
        self.logs = self.path / "logs"
        self.checkpoints = self.path / "checkpoints"
        self.best = self.path / "best"

    def config(self) -> str:
        """Returns the text of its config.gin."""
        return (self.path / CONFIG).read_text(encoding="utf-8-sig")

    def newest_model(self) -> Path | None:
        """Returns the newest checkpoint whose model.json is undamaged, if there is any."""
        return self._newest_sound([MANIFEST])

    def newest_checkpoint(self) -> Path | None:
        """Returns the newest checkpoint, whole or not, if there is one."""
        return max(steps_in(self.checkpoints), key=step_of, default=None)

    def progress(self, data: RunData | None = None) -> Progress | None:
        """Returns the newest record of progress that is undamaged, if there is any checkpoint."""
        checkpoint = self._newest_sound([PROGRESS])
        return read_progress(checkpoint, data) if checkpoint else None

    def sound_checkpoint(self) -> Path | None:
        """Returns the newest checkpoint of which every file is undamaged, if there is any."""
        return self._newest_sound(None)

    def best_model(self) -> Path:
        """Returns the best model so far; before any evaluation, the newest checkpoint."""
        progress = self.progress()
        ranked = (
            [self.best / f"step-{entry['step']}" for entry in progress.best] if progress else []
        )
        if ranked and ranked[0].is_dir():
            return ranked[0]
        if progress and not ranked:
            return self.checkpoints / f"step-{progress.step}"
        # The checkpoints are gone, and with them the ranking.
        if version := max(self.export.glob("[0-9]*"), default=None):
            return version / SAVED
        kept = steps_in(self.best)
        if len(kept) > 1:
            cure = f"Pass one of them, such as {max(kept, key=step_of)}."
            raise ModelError("no checkpoint says which model here is the best", cure, self.best)
        if not kept:
            raise ModelError("the run has saved no model yet", "Let it train longer.", self.path)
        return kept[0]

    def _newest_sound(self, only: Sequence[str] | None) -> Path | None:
        faults: list[ModelError] = []
        for checkpoint in sorted(steps_in(self.checkpoints), key=step_of, reverse=True):
            try:
                verify_checksums(checkpoint, only=only)
            except ModelError as fault:
                faults.append(fault)
                continue
            for error in faults:
                logger.warning("%s: %s. Using %s.", error.path, error.cause, checkpoint.name)
            return checkpoint
        if faults:
            cure = f"No checkpoint is whole. Go on from a model in {self.best} with --init_from."
            raise ModelError(faults[0].cause, cure, faults[0].path)
        return None


def started_config(save_dir: StrPath) -> Path | None:
    """Returns the config.gin of the run that a command resumes in `save_dir`, if there is one."""
    # `lisa distil` and the commands that train folds keep their runs in subfolders.
    runs = (Run(Path(save_dir, name)) for name in (".", STUDENT, "fold-0"))
    configs = (run.path / CONFIG for run in runs if run.newest_checkpoint())
    return next(filter(Path.is_file, configs), None)


def is_config_of_run(path: Path) -> bool:
    """Returns whether a gin file is the record that a run keeps of its settings."""
    run = Run(path.parent)
    return path.name == CONFIG and any(f.is_dir() for f in (run.checkpoints, run.best, run.export))


def steps_in(folder: Path) -> list[Path]:
    """Returns the folders named `step-N`, in no order."""
    return [path for path in folder.glob("step-*") if path.name.removeprefix("step-").isdecimal()]


def step_of(path: Path) -> int:
    """Returns the N of `step-N`."""
    return int(path.name.removeprefix("step-"))
