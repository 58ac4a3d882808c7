"""The entity linker of a saved model: the folder `linker/` within it.

linker.json           Its Keras config, its thresholds, and which encoder it was trained on.
weights.safetensors   Its variables, in float32.
project.onnx          The light form of `Linker.project`. It shares those weights.
link.onnx             The light form of `Linker.link`.

The model's own `checksums.json` covers these files.
"""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from lisa_tf.checksums import CHECKSUMS, update_checksums
from lisa_tf.errors import ModelError
from lisa_tf.features.linker_inputs import Thresholds
from lisa_tf.files import read_json
from lisa_tf.storage.saved import RESTORE, WEIGHTS

LINKER = "linker"
GRAPHS = ("project", "link")

_MANIFEST = "linker.json"
_FORMAT = 1


class LinkerManifest(NamedTuple):
    """What `linker.json` holds.

    Attributes:
        config: The arguments of `Linker`.
        graph_weights: For each of `GRAPHS`, the names of the weights that it reads.
    """

    config: dict[str, Any]
    thresholds: Thresholds
    graph_weights: dict[str, list[str]]


def find_linker(model: Path) -> Path | None:
    """Returns the folder of a saved model's linker, if it has one."""
    return model / LINKER if (model / LINKER / _MANIFEST).is_file() else None


def write_linker_manifest(folder: Path, manifest: LinkerManifest, encoder: str = "") -> None:
    """Writes `linker.json`. `encoder` is the checksum of the weights of the model that it is in."""
    fields = manifest._asdict() | {"thresholds": asdict(manifest.thresholds)}
    text = json.dumps({"format": _FORMAT, "encoder": encoder, **fields}, indent=1)
    (folder / _MANIFEST).write_text(text + "\n", encoding="utf-8")


def read_linker_manifest(folder: Path) -> LinkerManifest:
    """Reverses `write_linker_manifest`, and refuses a linker that is in the wrong model."""
    path = folder / _MANIFEST
    fields = read_json(path)
    if fields.get("format") != _FORMAT:
        cause = f"the linker has format {fields.get('format')}; this release reads {_FORMAT}"
        raise ModelError(cause, "Upgrade lisa_tf.", path)
    if fields.get("encoder") and fields["encoder"] != _encoder_in(folder.parent):
        cure = "Train one for this model with `lisa train linker --encoder MODEL`, or remove it."
        raise ModelError("the linker was trained on another model's encoder", cure, folder)
    try:
        thresholds = Thresholds(**fields["thresholds"])
        return LinkerManifest(dict(fields["config"]), thresholds, dict(fields["graph_weights"]))
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the file is damaged ({error!r})", RESTORE, path) from error


def install_linker(linker: Path, model: Path) -> None:
    """Copies a linker's folder into a saved model, in place of any that it has."""
    manifest, target = read_linker_manifest(linker), model / LINKER
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    for name in (WEIGHTS, *(f"{graph}.onnx" for graph in GRAPHS)):
        shutil.copyfile(linker / name, target / name)
    write_linker_manifest(target, manifest, _encoder_in(model))
    update_checksums(model, LINKER)


def _encoder_in(model: Path) -> str:
    return read_json(model / CHECKSUMS)[WEIGHTS]
