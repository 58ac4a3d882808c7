"""The light form of a model: the folder `light/`, beside the weights that it shares.

description.json.gz   Its features, labels and decoding, and the weights that each stage needs.
words.onnx            The network as far as words alone take it.
trees.onnx            What follows once each sentence has a tree, if anything does.
frames.onnx           What runs once for each predicate.

It is derived from the saved model, so a release that cannot read it can still use TensorFlow.
"""

import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lisa_tf.errors import ModelError
from lisa_tf.storage.saved import LIGHT

VERSION = 1
STAGES = ("words", "trees", "frames")

_DESCRIPTION = "description.json.gz"


def has_light_form(directory: Path) -> bool:
    """Whether a saved model has one."""
    return (directory / LIGHT / _DESCRIPTION).is_file()


def write_form(
    directory: Path, description: Mapping[str, Any], graphs: Mapping[str, bytes]
) -> None:
    """Writes the light form into a saved model's folder."""
    (directory / LIGHT).mkdir(exist_ok=True)
    text = json.dumps({"version": VERSION, **description}, separators=(",", ":"), allow_nan=False)
    (directory / LIGHT / _DESCRIPTION).write_bytes(gzip.compress(text.encode(), mtime=0))
    for stage, graph in graphs.items():
        (directory / LIGHT / f"{stage}.onnx").write_bytes(graph)


def read_form(directory: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Reverses `write_form`."""
    path = directory / LIGHT / _DESCRIPTION
    description = json.loads(gzip.decompress(path.read_bytes()))
    if description["version"] > VERSION:
        cause = f"the light form has version {description['version']}; this release reads {VERSION}"
        raise ModelError(cause, "Upgrade lisa_tf, or pass --runtime tensorflow.", path)
    stages = [stage for stage in STAGES if stage in description["weights"]]
    return description, {s: (directory / LIGHT / f"{s}.onnx").read_bytes() for s in stages}
