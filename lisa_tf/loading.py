"""Opens whatever a user calls a model: a run, an export, a saved model, or several of them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lisa_tf.corpus import Columns
from lisa_tf.errors import ModelError
from lisa_tf.export.backend import ExportedBackend
from lisa_tf.export.saved_model import GRAPH, SAVED, newest_version
from lisa_tf.features.batching import labelling_size, size_in_pieces
from lisa_tf.files import CHECKSUMS, StrPath, checksum
from lisa_tf.inference.live import LiveBackend
from lisa_tf.labeler import Labeler
from lisa_tf.layers.embedders.transformer import Transformer
from lisa_tf.models import Ensemble, Model, Pipeline, load_model
from lisa_tf.models.saving import MANIFEST, read_manifest
from lisa_tf.training.run_directory import CONFIG, RunDirectory

Models = StrPath | Sequence[StrPath]
"""One model, or an ensemble's members as a list or with commas between them."""

BUNDLED = "bundled"
"""Names a model in this package, unless the current folder has a model of that name."""
BUNDLED_FAST = "bundled-fast"
"""Names the smaller one, likewise."""

_BUNDLED_FOLDERS = {BUNDLED: "ewt-flagship", BUNDLED_FAST: "ewt-flagship-fast"}
_CURE = "Pass bundled, the --save_dir of `lisa train`, or the --export_dir of `lisa export`."


def load_labeler(model: Models, parser: Models | None = None) -> Labeler:
    """Returns a labeler that runs a lone export's own graph, or else the live models."""
    paths = _locate_all(model)
    if len(paths) == 1 and parser is None and (paths[0] / GRAPH).exists():
        return Labeler(ExportedBackend(paths[0]))
    opened = open_model(model, parser)
    reads_pieces = any(isinstance(layer, Transformer) for layer in opened._flatten_layers())
    size = size_in_pieces if reads_pieces else labelling_size
    return Labeler(LiveBackend(opened, quick_start=True), size=size)


def open_model(model: Models, parser: Models | None = None) -> Model:
    """Returns the Keras model, behind `parser` if there is one."""
    folders, front = _saved_models(model), None if parser is None else open_model(parser)
    members = [load_model(folder) for folder in folders]
    whole = members[0] if len(members) == 1 else Ensemble(members)
    return whole if front is None else Pipeline(front, whole)


def columns_of(model: Models) -> Columns:
    """Returns the layout of the files that a model, or its first member, was trained on."""
    return Columns(**read_manifest(_saved_models(model)[0])["columns"])


def fingerprint_of(model: Models) -> list[str]:
    """Returns a hash of each member's files."""
    return [checksum(folder / CHECKSUMS) for folder in _saved_models(model)]


def saved_model_of(model: Models) -> Path:
    """Returns the folder that holds one model's trainable form."""
    first, *others = _saved_models(model)
    if others:
        raise ModelError("several models were given where one is needed", "Pass one of them.")
    return first


def _saved_models(model: Models) -> list[Path]:
    return [path / SAVED if (path / GRAPH).exists() else path for path in _locate_all(model)]


def _locate_all(model: Models) -> list[Path]:
    if isinstance(model, str):
        names: Sequence[StrPath] = [model] if Path(model).exists() else model.split(",")
    else:
        names = model if isinstance(model, Sequence) else [model]
    if not names or not all(names):
        raise ModelError("a model's name is empty", _CURE)
    return [_locate(Path(name).expanduser()) for name in names]


def _locate(path: Path) -> Path:
    """Returns the folder of a saved model, or of one version of an export."""
    if str(path) in _BUNDLED_FOLDERS:
        with suppress(ModelError):
            return _locate(path.resolve())
        return Path(__file__).parent / "bundled" / _BUNDLED_FOLDERS[str(path)]
    if not path.is_dir():
        raise ModelError("there is no such folder", _CURE, path)
    if (path / MANIFEST).exists() or (path / GRAPH).exists():
        return path
    if (path / CONFIG).exists():
        return RunDirectory(path).best_model()
    if version := newest_version(path) or newest_version(path / "export"):
        return _locate(version)
    raise ModelError("the folder holds no model", _CURE, path)
