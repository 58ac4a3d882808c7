"""Finds whatever a user calls a model: a run, an export, a saved model, or several of them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lisa_tf.errors import ModelError
from lisa_tf.files import StrPath
from lisa_tf.storage import hub
from lisa_tf.storage.runs import CONFIG, STUDENT, Run
from lisa_tf.storage.saved import MANIFEST, SAVED

Models = StrPath | Sequence[StrPath]
"""One model, or an ensemble's members as a list or with commas between them."""

BUNDLED = "bundled"
"""Names a model in this package, unless the current folder has a model of that name."""
BUNDLED_FAST = "bundled-fast"
"""Names the smaller one, likewise."""
BUNDLED_FOLDERS = {
    BUNDLED: Path(__file__).parents[1] / "bundled/ewt-flagship",
    BUNDLED_FAST: Path(__file__).parents[1] / "bundled/ewt-flagship-fast",
}

GRAPH = "saved_model.pb"

_CURE = "Pass bundled, the --save_dir of `lisa train`, or the --export_dir of `lisa export`."


def locate(model: Models) -> list[Path]:
    """Returns for each member the folder of a saved model, or of one version of an export."""
    if isinstance(model, str):
        names: Sequence[StrPath] = [model] if Path(model).exists() else model.split(",")
    else:
        names = model if isinstance(model, Sequence) else [model]
    if not names or not all(names):
        raise ModelError("a model's name is empty", _CURE)
    return [
        hub.fetch(str(name))
        if str(name).startswith(hub.SCHEME)
        else _locate(Path(name).expanduser())
        for name in names
    ]


def saved_models(model: Models) -> list[Path]:
    """Returns each member's saved model, which in an export lies within `assets.extra`."""
    return [path / SAVED if (path / GRAPH).exists() else path for path in locate(model)]


def newest_version(export_dir: Path) -> Path | None:
    """Returns the version of an export with the highest number, if there is any."""
    versions = [path for path in export_dir.glob("*") if path.name.isdecimal() and path.is_dir()]
    return max(versions, key=lambda path: int(path.name), default=None)


def _locate(path: Path) -> Path:
    if str(path) in BUNDLED_FOLDERS:
        with suppress(ModelError):
            return _locate(path.resolve())
        return BUNDLED_FOLDERS[str(path)]
    if not path.is_dir():
        raise ModelError("there is no such folder", _CURE, path)
    if (path / MANIFEST).exists() or (path / GRAPH).exists():
        return path
    if (path / CONFIG).exists():
        return Run(path).best_model()
    if version := newest_version(path) or newest_version(path / "export"):
        return _locate(version)
    if (path / STUDENT / CONFIG).exists():
        return _locate(path / STUDENT)
    raise ModelError("the folder holds no model", _CURE, path)
