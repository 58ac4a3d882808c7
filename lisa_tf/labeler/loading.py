"""Opens models, on the runtime that suits them. TensorFlow is imported only if one needs it."""

import os
import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from lisa_tf.checksums import CHECKSUMS, checksum
from lisa_tf.corpus import Columns
from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.features.batching import labelling_size, size_in_pieces
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.startup import INTRA_OP_THREADS, count_cores, import_tensorflow_quietly
from lisa_tf.storage.finding import BUNDLED_FOLDERS, GRAPH, Models, locate, saved_models
from lisa_tf.storage.hub import name_of
from lisa_tf.storage.light_form import has_light_form
from lisa_tf.storage.linker_files import find_linker, read_linker_manifest
from lisa_tf.storage.saved import read_manifest

if TYPE_CHECKING:
    from lisa_tf.labeler.backends.light import LightBackend

RUNTIMES = ("auto", "light", "tensorflow")

_MOST_THREADS = 8  # More would mostly wait for the GIL. To use more cores, use processes.
_reopening = threading.Lock()


def load_labeler(
    model: Models, parser: Models | None = None, runtime: str = "auto", threads: int | None = None
) -> Labeler:
    """Returns a labeler; see `lisa_tf.load`."""
    if runtime not in RUNTIMES:
        raise ConfigError(f"the runtime is {runtime!r}", f"Use one of {', '.join(RUNTIMES)}.")
    if threads is not None and not (isinstance(threads, int) and threads >= 1):
        raise ConfigError(f"threads is {threads!r}", "Use a whole number from 1 up.")
    paths, front = locate(model), None if parser is None else locate(parser)
    is_light = len(paths) == 1 and not front and has_light_form(paths[0])
    if runtime == "light" and not is_light:
        cure = "`lisa pack` gives one to a single model. Others need the runtime tensorflow."
        raise ModelError("this has no light form", cure, paths[0])
    if is_light and runtime != "tensorflow":
        labeler = _on_onnx_runtime(paths[0], threads)
    else:
        labeler = _on_tensorflow(paths, front, threads)
    version = tuple(fingerprint_of([*paths, *(front or ())]))
    names = _portable(paths), _portable(front or ())
    labeler.reopen = partial(_reopen, *names, runtime, version, threads=threads)
    return labeler


def columns_of(model: Models) -> Columns:
    """Returns the layout of the files that a model, or its first member, was trained on."""
    return Columns(**read_manifest(saved_models(model)[0])["columns"])


def load_with_states(model: Path) -> Labeler:
    """Returns a labeler for a saved model, whose backend's outputs include `word_states`.

    It has no linker, so the one that is about to be replaced need not fit the model.
    """
    if has_light_form(model):
        from lisa_tf.labeler.backends.light import LightBackend

        return light_labeler(LightBackend(model), None)
    from lisa_tf.labeler.backends.live import live_labeler
    from lisa_tf.models import load_model

    return live_labeler(load_model(model), with_states=True)


def linker_of(model: Models) -> Path | None:
    """Returns the folder of a model's entity linker. An ensemble has none."""
    first, *others = saved_models(model)
    return None if others else find_linker(first)


def fingerprint_of(model: Models) -> list[str]:
    """Returns a hash of each member's files."""
    return [checksum(folder / CHECKSUMS) for folder in saved_models(model)]


def saved_model_of(model: Models) -> Path:
    """Returns the folder that holds one model's trainable form."""
    first, *others = saved_models(model)
    if others:
        raise ModelError("several models were given where one is needed", "Pass one of them.")
    return first


def light_labeler(backend: "LightBackend", threads: int | None = None) -> Labeler:
    """Returns a labeler whose batches and threads suit the light runtime."""
    threads = threads or min(count_cores(), _MOST_THREADS)
    size = size_in_pieces if backend.reads_pieces else labelling_size
    return Labeler(backend, backend.batch_tokens, None, threads, size, threads)


def _on_onnx_runtime(path: Path, threads: int | None) -> Labeler:
    from lisa_tf.labeler.backends.light import LightBackend
    from lisa_tf.labeler.linkers.light import LightLinker

    labeler = light_labeler(LightBackend(path), threads)
    if folder := find_linker(path):
        labeler.linker = LightLinker(folder)
    return labeler


def _on_tensorflow(paths: list[Path], front: list[Path] | None, threads: int | None) -> Labeler:
    """Runs a lone export's own graph, or else the live models."""
    if threads:
        os.environ.setdefault(INTRA_OP_THREADS, str(threads))
    import_tensorflow_quietly()
    from lisa_tf.labeler.backends.exported import ExportedBackend
    from lisa_tf.labeler.backends.live import live_labeler
    from lisa_tf.labeler.linkers.live import LiveLinker
    from lisa_tf.labeler.linkers.served import ServedLinker, describe_linker
    from lisa_tf.models import load_model

    folder = linker_of(paths)
    if len(paths) == 1 and not front and (paths[0] / GRAPH).exists():
        backend = ExportedBackend(paths[0])
        labeler = Labeler(backend, threads=threads)
        if folder:
            config, thresholds, _ = read_linker_manifest(folder)
            description = describe_linker(thresholds, config["vector_width"])
            labeler.linker = ServedLinker(backend.call, description)
        return labeler
    model = load_model(paths, front)
    labeler = live_labeler(model, threads, quick_start=True, with_states=bool(folder))
    if folder:
        labeler.linker = LiveLinker(folder)
    return labeler


def _portable(paths: Sequence[Path]) -> tuple[str, ...]:
    """A model of the package or the Hub goes by its name: on another machine it lies elsewhere."""
    names = {folder: name for name, folder in BUNDLED_FOLDERS.items()}
    return tuple(names.get(path) or name_of(path) or str(path.resolve()) for path in paths)


def _reopen(*arguments: object, threads: int | None) -> Labeler:
    """A pool unpickles a labeler with every task, so each process opens it once and keeps it."""
    with _reopening:
        return _open_once(*arguments, threads)


@lru_cache(2)
def _open_once(
    model: Sequence[str], parser: Sequence[str], runtime: str, version: object, threads: int | None
) -> Labeler:
    paths, front = ([BUNDLED_FOLDERS.get(n, n) for n in names] for names in (model, parser))
    if tuple(fingerprint_of([*paths, *front])) != version:
        cure = "Load it again, and pickle that labeler."
        raise ModelError("the model has changed since its labeler was pickled", cure, paths[0])
    return load_labeler(paths, front or None, runtime, threads)
