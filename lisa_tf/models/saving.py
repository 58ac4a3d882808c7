"""Saves and loads Keras models, in the format that `lisa_tf.storage.saved` describes."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import keras
import numpy as np
import safetensors.numpy

from lisa_tf.corpus.formats.bio import Columns
from lisa_tf.errors import LisaError, ModelError
from lisa_tf.files import StrPath, checksum, verify_checksums, write_checksums
from lisa_tf.keras_base import blank_weights
from lisa_tf.models.model import Model
from lisa_tf.storage.migrations import FORMAT_VERSION
from lisa_tf.storage.saved import (
    ASSETS,
    MANIFEST,
    RESTORE,
    SCALE,
    WEIGHTS,
    read_borrowed,
    read_manifest,
    read_shapes,
)

_LARGE = 4096
_SMALL = 10_000
_DEPTHS = ("depth", "layers")
_NO_SIZES = ("shared_object_id", "seed")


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
    (directory / WEIGHTS).write_bytes(safetensors.numpy.save(arrays))
    for name, layer in _layers_with_assets(model):
        (directory / ASSETS / name).mkdir(parents=True)
        layer.save_assets(directory / ASSETS / name)
    write_checksums(directory)


def load_model(directory: StrPath) -> Model:
    """Rebuilds the trainable model that `save_model` wrote."""
    directory = Path(directory)
    manifest = read_manifest(directory)
    verify_checksums(directory)
    borrowed = read_borrowed(directory, manifest)
    shapes = [*read_shapes(directory), *(array.shape for array in borrowed.values())]
    _check_classes(manifest["model"], directory / MANIFEST)
    try:
        _check_sizes(manifest["model"], len(shapes), max(max(shape, default=0) for shape in shapes))
        with blank_weights(shapes):
            model = build_model(manifest["model"], directory)
    except Exception as error:  # Constructors raise anything at a wrong config, and Keras wraps it.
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
    path.write_bytes(safetensors.numpy.save(_to_arrays(variables, int8)))


def _to_arrays(variables: Mapping[str, Any], int8: bool) -> dict[str, np.ndarray]:
    arrays = {name: np.asarray(variable.numpy()) for name, variable in variables.items()}
    for name, array in list(arrays.items()):
        if int8 and array.ndim == 2 and array.size >= _LARGE:
            # Each embedding, and each output of a kernel, has a scale of its own.
            scale = np.abs(array).max(int(name.endswith("table")), keepdims=True) / 127
            arrays[name] = np.round(array / np.where(scale, scale, 1)).astype(np.int8)
            arrays[name + SCALE] = scale
    return arrays


def load_variables(
    variables: Mapping[str, Any], path: Path, borrowed: Mapping[str, np.ndarray] | None = None
) -> None:
    """Assigns variables by name. The file and `borrowed` must hold exactly these."""
    arrays = {**safetensors.numpy.load_file(path), **(borrowed or {})}
    for name in [name for name in arrays if name + SCALE in arrays]:
        arrays[name] = arrays[name] * arrays.pop(name + SCALE)
    cure = "The weights belong to another model. Copy the model again, whole."
    if odd := sorted(arrays.keys() ^ variables.keys()):
        raise ModelError(f"{odd[0]} is in only one of the config and the weights", cure, path)
    for name, variable in variables.items():
        if arrays[name].shape != tuple(variable.shape):
            cause = f"{name} has shape {arrays[name].shape}, not {tuple(variable.shape)}"
            raise ModelError(cause, cure, path)
        variable.assign(arrays[name])


def named_variables(model: keras.Layer) -> dict[str, keras.Variable]:
    """Returns all weights by name."""
    return {name: part for name, part in named_parts(model) if isinstance(part, keras.Variable)}


def named_parts(model: keras.Layer) -> Iterator[tuple[str, Any]]:
    """Yields each layer and variable once, named like `blocks.0.widen.kernel`."""
    seen = set()
    pending: list[tuple[str, Any]] = [("", model)]
    while pending:
        name, part = pending.pop()
        if isinstance(part, keras.Layer | keras.Variable):
            if id(part) in seen:
                continue
            seen.add(id(part))
            yield name, part
        children = [(f"{name}.{key}".lstrip("."), child) for key, child in _children(part)]
        pending += sorted(children, key=lambda pair: pair[0], reverse=True)


def _children(part: Any) -> list[tuple[Any, Any]]:
    if isinstance(part, keras.Layer):
        return [(key, child) for key, child in vars(part).items() if not key.startswith("_")]
    if isinstance(part, dict):
        return list(part.items())
    return list(enumerate(part)) if isinstance(part, list | tuple) else []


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
        is_policy = name == "DTypePolicy" and config.get("module") == "keras"
        if "class_name" in config and not (is_policy or name in keras.saving.get_custom_objects()):
            cure = (
                "Import the module that registers it first (--import MODULE), or upgrade lisa_tf."
            )
            raise ModelError(f"the model needs the unknown class {name}", cure, path)
        config = list(config.values())
    for item in config if isinstance(config, list) else ():
        _check_classes(item, path)
