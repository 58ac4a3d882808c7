"""The light form of a model: the folder `light/`, beside the weights that it shares.

description.json.gz   Its features, labels and decoding, and the weights that each stage needs.
words.onnx            The part of the network that needs only the words.
trees.onnx            The part that needs each sentence's tree, if there is one.
frames.onnx           The part that runs once for each predicate.

It is derived from the saved model, so a release that cannot read it can still use TensorFlow.
"""

import gzip
import json
from pathlib import Path
from typing import Any, NamedTuple

from lisa_tf.errors import ModelError
from lisa_tf.storage.migrations import upgrade_light_form
from lisa_tf.storage.saved import LIGHT

VERSION = 2
STAGES = ("words", "trees", "frames")

_DESCRIPTION = "description.json.gz"


class LightForm(NamedTuple):
    """The description, and each stage's ONNX graph by the stage's name."""

    description: dict[str, Any]
    graphs: dict[str, bytes]


def has_light_form(directory: Path) -> bool:
    """Whether a saved model has one."""
    return (directory / LIGHT / _DESCRIPTION).is_file()


def write_form(directory: Path, form: LightForm) -> None:
    """Writes the light form into a saved model's folder."""
    (directory / LIGHT).mkdir(exist_ok=True)
    description = {"version": VERSION, **form.description}
    text = json.dumps(description, separators=(",", ":"), allow_nan=False)
    (directory / LIGHT / _DESCRIPTION).write_bytes(gzip.compress(text.encode(), mtime=0))
    for stage, graph in form.graphs.items():
        (directory / LIGHT / f"{stage}.onnx").write_bytes(graph)


def read_form(directory: Path) -> LightForm:
    """Reverses `write_form`."""
    path = directory / LIGHT / _DESCRIPTION
    description = json.loads(gzip.decompress(path.read_bytes()))
    if description["version"] > VERSION:
        cause = f"the light form has version {description['version']}; this release reads {VERSION}"
        raise ModelError(cause, "Upgrade lisa_tf, or pass --runtime tensorflow.", path)
    stages = [stage for stage in STAGES if stage in description["weights"]]
    graphs = {stage: (directory / LIGHT / f"{stage}.onnx").read_bytes() for stage in stages}
    return LightForm(upgrade_light_form(description), graphs)
