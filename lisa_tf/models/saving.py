"""Saves and loads Keras models, in the format that `lisa_tf.storage.saved` describes."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import keras
import numpy as np
import safetensors.numpy

from lisa_tf.checksums import checksum, verify_checksums, write_checksums
from lisa_tf.corpus.formats.bio import Columns
from lisa_tf.errors import LisaError, ModelError
from lisa_tf.files import StrPath
from lisa_tf.keras_base import blank_weights
from lisa_tf.models.ensemble import Ensemble
from lisa_tf.models.model import Model
from lisa_tf.models.naming import named_parts, named_variables
from lisa_tf.models.pipeline import Pipeline
from lisa_tf.storage.finding import BUNDLED, Models, saved_models
from lisa_tf.storage.migrations import FORMAT_VERSION
from lisa_tf.storage.saved import (
    ASSETS,
    MANIFEST,
    RESTORE,
    SCALE,
    WEIGHTS,
    WIDE,
    read_borrowed,
    read_manifest,
    read_shapes,
)

_LARGE = 4096  # A smaller matrix stays float32 in a packed model.
_SMALL = 10_000  # A setting up to this size is always plausible.
_DEPTHS = ("depth", "layers")  # The settings that count layers.
_NO_SIZES = ("shared_object_id", "seed")  # Large numbers that are not sizes.
# A config may name Keras's classes from these modules, except those that run code or read files.
_KERAS_MODULES = [
    f"keras.{name}" for name in ("layers", "regularizers", "initializers", "constraints")
]
_UNSAFE = re.compile("Lambda|TFSM|Torch|Jax|Flax|Lookup|TextVectorization")


def save_model(
    model: Model,
    directory: StrPath,
    columns: Columns | None = None,
    int8: bool = False,
    beside: Path | None = None,
) -> None:
    """Writes a model into a new folder.

    Args:
        columns: The layout of the files that it was trained on.
        int8: Rounds its large matrices to a quarter of their size.
        beside: A saved model that will always lie next to it. What both have is not written again.
    """
    directory = Path(directory)
    directory.mkdir(parents=True, exist_ok=True)
    arrays = _to_arrays(named_variables(model), int8)
    manifest: dict[str, Any] = {
        "format": FORMAT_VERSION,
        "abilities": asdict(model.abilities),
        "columns": asdict(columns or Columns()),
        "base_models": [dict(base) for base in model.base_models],
        "model": keras.saving.serialize_keras_object(model),
    }
    if beside:
        theirs = safetensors.numpy.load_file(beside / WEIGHTS)
        names = [
            name for name, array in arrays.items() if np.array_equal(array, theirs.get(name, ()))
        ]
        arrays = {name: array for name, array in arrays.items() if name not in names}
        digest = checksum(beside / WEIGHTS)
        manifest["borrows"] = {"folder": beside.name, "checksum": digest, "arrays": names}
    (directory / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    _write_arrays(arrays, directory / WEIGHTS)
    for name, layer in _layers_with_assets(model):
        (directory / ASSETS / name).mkdir(parents=True)
        layer.save_assets(directory / ASSETS / name)
    write_checksums(directory)


def load_model(model: Models = BUNDLED, parser: Models | None = None) -> Model:
    """Returns "bundled", "bundled-fast", a run, a saved model, an export or "hf://OWNER/NAME".

    Args:
        model: One of those, or a list of them for an ensemble.
        parser: A parser to put in front.

    Raises:
        LisaError: The model is missing or damaged, or needs a class that has not been imported.
    """
    folders, front = saved_models(model), None if parser is None else load_model(parser)
    members = [_read_model(folder) for folder in folders]
    whole = members[0] if len(members) == 1 else Ensemble(members)
    return whole if front is None else Pipeline(front, whole)


def _read_model(directory: Path) -> Model:
    """Rebuilds the trainable model that `save_model` wrote into `directory`."""
    manifest = read_manifest(directory)
    verify_checksums(directory)
    borrowed = read_borrowed(directory, manifest)
    shapes = [*read_shapes(directory), *(array.shape for array in borrowed.values())]
    _check_classes(manifest["model"], directory / MANIFEST)
    try:
        _check_sizes(manifest["model"], len(shapes), max(max(shape, default=0) for shape in shapes))
        with blank_weights(shapes):
            model = build_model(manifest["model"], directory)
    except Exception as error:  # A constructor may raise anything, and Keras wraps that again.
        first: BaseException = error
        while not isinstance(first, LisaError) and (
            earlier := first.__cause__ or first.__context__
        ):
            first = earlier
        if isinstance(first, LisaError) and first.path:
            raise first from None
        detail = first.cause if isinstance(first, LisaError) else repr(first)[:200]
        cause = f"the config does not fit the weights: {detail}"
        raise ModelError(cause, RESTORE, directory / MANIFEST) from error
    load_variables(named_variables(model), directory / WEIGHTS, borrowed)
    model.base_models = tuple(manifest["base_models"])
    return model


def build_model(config: dict[str, Any], directory: Path) -> Model:
    """Returns the model of a config, with new weights and the assets saved in `directory`.

    It computes in Keras's global precision, whatever it was trained in.
    """
    _check_classes(config, directory / MANIFEST)
    model = keras.saving.deserialize_keras_object(_without_policies(config))
    for name, layer in _layers_with_assets(model):
        layer.load_assets(directory / ASSETS / name)
    return model


def save_variables(variables: Mapping[str, Any], path: Path, int8: bool = False) -> None:
    """Writes variables by name."""
    _write_arrays(_to_arrays(variables, int8), path)


def _write_arrays(arrays: dict[str, np.ndarray], path: Path) -> None:
    """Streams them to the file. Built in memory first, a large checkpoint would take gigabytes."""
    path.touch()
    usual = path.stat().st_mode  # The library leaves a file that only its owner can read.
    try:
        safetensors.numpy.save_file(arrays, path)
    except safetensors.SafetensorError as error:
        raise OSError(f"cannot write {path} ({error})") from error
    path.chmod(usual)


def _to_arrays(variables: Mapping[str, Any], int8: bool) -> dict[str, np.ndarray]:
    arrays = {name: np.asarray(variable.numpy()) for name, variable in variables.items()}
    for name, array in list(arrays.items()):
        if int8 and array.ndim == 2 and array.size >= _LARGE and array.dtype.kind == "f":
            is_table = name.endswith(("table", "embeddings"))
            arrays[name], arrays[name + SCALE] = _quantize(array, is_table)
    return arrays


def _quantize(matrix: np.ndarray, is_table: bool) -> tuple[np.ndarray, np.ndarray]:
    """Returns int8 values and their scales: one for each embedding, or each output of a kernel."""
    # The light runtime multiplies a wide kernel by unsigned bytes. Without VNNI, an x86 processor
    # adds two such products in 16 bits, which saturate unless 2 * 255 * weight <= 32767.
    is_multiplied = not is_table and len(matrix) >= WIDE
    scale = np.abs(matrix).max(int(is_table), keepdims=True) / (64 if is_multiplied else 127)
    return np.round(matrix / np.where(scale, scale, 1)).astype(np.int8), scale


def load_variables(
    variables: Mapping[str, Any], path: Path, borrowed: Mapping[str, np.ndarray] | None = None
) -> None:
    """Assigns variables by name. The file and `borrowed` must hold exactly these."""
    arrays = {**safetensors.numpy.load_file(path), **(borrowed or {})}
    for name in [name for name in arrays if name + SCALE in arrays]:
        arrays[name] = arrays[name] * arrays.pop(name + SCALE)
    cure = "The weights belong to another model. Copy the model again, whole."
    if missing := sorted(variables.keys() - arrays.keys()):
        raise ModelError(f"the file lacks the weight {missing[0]}", cure, path)
    if unused := sorted(arrays.keys() - variables.keys()):
        raise ModelError(f"the file has a weight {unused[0]}, which the model lacks", cure, path)
    for name, variable in variables.items():
        if arrays[name].shape != tuple(variable.shape):
            cause = f"{name} has shape {arrays[name].shape}, not {tuple(variable.shape)}"
            raise ModelError(cause, cure, path)
        variable.assign(arrays[name])


def _layers_with_assets(model: Model) -> list[tuple[str, Any]]:
    return [pair for pair in named_parts(model) if getattr(pair[1], "has_assets", False)]


def _without_policies(config: Any) -> Any:
    if isinstance(config, dict):
        return {key: _without_policies(value) for key, value in config.items() if key != "dtype"}
    is_nested = isinstance(config, list) and config and isinstance(config[0], dict)
    return list(map(_without_policies, config)) if is_nested else config


def _check_sizes(config: Any, arrays: int, longest: int, name: str = "") -> None:
    """Refuses a count of layers, or any other size, that is beyond what the weights could hold."""
    limit = arrays if name in _DEPTHS else max(longest, _SMALL)
    if isinstance(config, int) and config > limit and name not in _NO_SIZES:
        raise ModelError(f"{name} is {config:,}")
    if isinstance(config, dict):
        for key, value in config.items():
            _check_sizes(value, arrays, longest, key)
    elif isinstance(config, list) and config and not isinstance(config[0], str):
        for item in config:
            _check_sizes(item, arrays, longest, name)


def _check_classes(config: Any, path: Path) -> None:
    """Refuses any class that is not registered already, which Keras would go and import."""
    if isinstance(config, dict):
        name = config.get("registered_name") or config.get("class_name")
        is_known = name in keras.saving.get_custom_objects() or _is_from_keras(config)
        if "class_name" in config and not is_known:
            cure = (
                "Import the module that registers it first (--import MODULE), or upgrade lisa_tf."
            )
            raise ModelError(f"the model needs the unknown class {name}", cure, path)
        config = list(config.values())
    for item in config if isinstance(config, list) else ():
        _check_classes(item, path)


def _is_from_keras(config: Mapping[str, Any]) -> bool:
    module, name = config.get("module"), str(config.get("class_name"))
    if module == "keras":
        return name in ("DTypePolicy", "Sequential")
    return module in _KERAS_MODULES and name[:1].isupper() and not _UNSAFE.search(name)
