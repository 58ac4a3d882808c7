"""Gives a saved model its light form."""

from pathlib import Path
from typing import Any

import numpy as np

# Importing these registers their translations.
from lisa_tf.export.onnx import embedders, encoders, families, splitters, syntax  # noqa: F401
from lisa_tf.export.onnx.graphs import write_stages
from lisa_tf.export.onnx.translator import Translator
from lisa_tf.files import CHECKSUMS, write_checksums
from lisa_tf.models import load_model
from lisa_tf.storage.light_form import write_form
from lisa_tf.storage.saved import read_arrays, read_manifest


def add_light_form(directory: Path) -> None:
    """Writes `light/` into the folder of a saved model, whose weights it then shares.

    Raises:
        ModelError: A part of the model has no translation. The folder is then unchanged.
    """
    model = load_model(directory)
    translator = Translator(model, read_arrays(directory, read_manifest(directory)))
    stages = write_stages(translator(model))
    description = {
        **translator.description,
        "weights": {stage: weights for stage, (_, weights) in stages.items()},
        "pos": list(model.labels.pos),
        "relations": list(model.labels.relations),
        "decoder": describe_decoder(model.decoder),
    }
    write_form(directory, description, {stage: graph for stage, (graph, _) in stages.items()})
    (directory / CHECKSUMS).unlink()
    write_checksums(directory)


def describe_decoder(decoder: Any) -> dict[str, Any]:
    """Returns the arguments of the `light.roles.RoleDecoder` that decodes as `decoder` does."""
    settings = ("temperature", "min_confidence", "unique_roles")
    arrays = (part.numpy() for part in decoder.potentials())
    return {
        "tags": list(decoder.labels.tags),
        "predicate_tags": list(decoder.labels.predicate_tags),
        # JSON has no infinity.
        "potentials": [np.where(np.isfinite(x), x, np.array(None)).tolist() for x in arrays],
        **{name: getattr(decoder.decoding, name) for name in settings},
    }
