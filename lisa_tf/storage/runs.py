"""The folder of a run.

config.gin            The resolved configuration.
checkpoints/step-N/   A saved model, with state.safetensors and progress.json: where to resume.
best/step-N/          The best models so far, with averaged weights.
export/1/             The best model's export, once the run has ended.
logs/                 For TensorBoard.

Each step's folder appears whole or not at all. The newest checkpoint says which of the best models
count, so one that was written just before a crash is ignored.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lisa_tf.errors import ModelError
from lisa_tf.files import StrPath, read_json

CONFIG = "config.gin"
STATE = "state.safetensors"
PROGRESS = "progress.json"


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


class Run:
    """Reads a run's folder."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.export = self.path / "export"
        self.logs = self.path / "logs"
        self.checkpoints = self.path / "checkpoints"
        self.best = self.path / "best"

    def newest_checkpoint(self) -> Path | None:
        """Returns the checkpoint to resume from, if there is one."""
        return max(steps_in(self.checkpoints), key=_step_of, default=None)

    def progress(self) -> Progress | None:
        """Returns the progress at the newest checkpoint, if there is one."""
        checkpoint = self.newest_checkpoint()
        return Progress(**read_json(checkpoint / PROGRESS)) if checkpoint else None

    def best_model(self) -> Path:
        """Returns the best model so far; before any evaluation, the newest checkpoint."""
        progress = self.progress()
        if progress is None:
            raise ModelError("the run has saved no model yet", "Let it train longer.", self.path)
        if progress.best:
            return self.best / f"step-{progress.best[0]['step']}"
        return self.checkpoints / f"step-{progress.step}"


def steps_in(folder: Path) -> list[Path]:
    """Returns the folders named `step-N`, in no order."""
    return [path for path in folder.glob("step-*") if path.name.removeprefix("step-").isdecimal()]


def _step_of(path: Path) -> int:
    return int(path.name.removeprefix("step-"))
