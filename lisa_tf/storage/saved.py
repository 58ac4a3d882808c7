"""The saved format, which runs and exports both contain. Loading it runs no pickle and no gin.

model.json            The format's version, the model's config, and what it can do.
weights.safetensors   Each variable, named by the attributes that lead to it. A matrix may be int8,
                      to be multiplied by the array whose name adds ":scale".
assets/               Files that a layer needs.
light/                In a packed model, the form that runs without TensorFlow.
checksums.json        The SHA-256 of each of those.

A model may leave out arrays that the model in a folder beside it has: it "borrows" them.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from lisa_tf.checksums import checksum
from lisa_tf.corpus.formats.bio import Columns
from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.features.abilities import Abilities
from lisa_tf.files import read_json
from lisa_tf.storage.migrations import FORMAT_VERSION, upgrade_manifest

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
ASSETS = "assets"
LIGHT = "light"
SCALE = ":scale"
WIDE = 128
"""The light runtime multiplies by an int8 kernel in 8 bits if it has at least this many inputs.

For a narrower one, rounding the inputs would take more time than 8-bit arithmetic saves.
"""
SAVED = "assets.extra/lisa_tf"
"""Where a version of an export keeps the trainable model, to be ensembled or exported again."""
GRAPH_CHECKSUMS = "assets.extra/checksums.json"
RESTORE = "Copy the model again, whole. Its files are not meant to be edited."


def read_manifest(directory: Path) -> dict[str, Any]:
    """Returns a saved model's `model.json` in the current format, if this release can read it."""
    manifest = read_json(directory / MANIFEST)
    if manifest.get("format") not in range(1, FORMAT_VERSION + 1):
        raise ModelError(
            f"the model has format {manifest.get('format')}; "
            f"this release reads 1 to {FORMAT_VERSION}",
            "Upgrade lisa_tf.",
            directory / MANIFEST,
        )
    try:
        manifest = upgrade_manifest(manifest)
        Abilities(**manifest["abilities"])
        Columns(**manifest["columns"])
        if record := manifest.get("borrows"):
            Path(record["folder"], record["checksum"], *record["arrays"])
        dict(manifest["model"])
        list(map(dict, manifest["base_models"]))
    except (ConfigError, KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"the file is damaged ({error!r})", RESTORE, directory / MANIFEST
        ) from error
    return manifest


def read_shapes(directory: Path) -> list[tuple[int, ...]]:
    """Returns the shapes of a model's own weights, from the header of their file."""
    try:
        with safetensors.safe_open(directory / WEIGHTS, "numpy") as file:
            return [tuple(file.get_slice(name).get_shape()) for name in file.keys()]  # noqa: SIM118
    except (OSError, safetensors.SafetensorError) as error:
        raise ModelError(f"the file is damaged ({error})", RESTORE, directory / WEIGHTS) from error


def read_arrays(directory: Path, manifest: Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Returns a model's weights as they are stored, with those that it borrows."""
    return safetensors.numpy.load_file(directory / WEIGHTS) | read_borrowed(directory, manifest)


def read_borrowed(directory: Path, manifest: Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Returns the weights that a model takes from the folder beside it."""
    if not (record := manifest.get("borrows")):
        return {}
    path = directory.resolve().parent / Path(record["folder"]).name / WEIGHTS
    if not (path.is_file() and checksum(path) == record["checksum"]):
        cause = f"the model shares weights with {path.parent}, which is missing or changed"
        raise ModelError(cause, "Copy the two folders together.", directory)
    with safetensors.safe_open(path, "numpy") as file:
        return {name: file.get_tensor(name) for name in record["arrays"]}
