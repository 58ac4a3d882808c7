"""Opens whatever a user calls a model: a run, an export or a saved model."""

from pathlib import Path

from lisa_tf.corpus import Columns
from lisa_tf.errors import ModelError
from lisa_tf.export.backend import ExportedBackend
from lisa_tf.export.saved_model import GRAPH, SAVED, newest_version
from lisa_tf.files import StrPath
from lisa_tf.inference.live import LiveBackend
from lisa_tf.labeler import Labeler
from lisa_tf.models import Model, load_model
from lisa_tf.models.saving import MANIFEST, read_manifest
from lisa_tf.training.run_directory import CONFIG, RunDirectory

_CURE = "Pass the --save_dir of `lisa train`, or the --export_dir of `lisa export`."


def load_labeler(model: StrPath) -> Labeler:
    """Returns a labeler that runs an export's own graph, or else the live model."""
    path = _locate(model)
    if (path / GRAPH).exists():
        return Labeler(ExportedBackend(path))
    return Labeler(LiveBackend(open_model(model)))


def open_model(model: StrPath) -> Model:
    """Returns the trainable model."""
    return load_model(_saved_model(model))


def columns_of(model: StrPath) -> Columns:
    """Returns the layout of the files that a model was trained on."""
    return Columns(**read_manifest(_saved_model(model))["columns"])


def _saved_model(model: StrPath) -> Path:
    path = _locate(model)
    return path / SAVED if (path / GRAPH).exists() else path


def _locate(model: StrPath) -> Path:
    """Returns the folder of a saved model, or of one version of an export."""
    path = Path(model).expanduser()
    if not path.is_dir():
        raise ModelError("there is no such folder", _CURE, path)
    if (path / MANIFEST).exists() or (path / GRAPH).exists():
        return path
    if (path / CONFIG).exists():
        return RunDirectory(path).best_model()
    if version := newest_version(path):
        return _locate(version)
    raise ModelError("the folder holds no model", _CURE, path)
