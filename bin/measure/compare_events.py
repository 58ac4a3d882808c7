"""Prints how many of TensorFlow's rows of events the light runtime gives too, on the same weights.

Usage: python bin/measure/compare_events.py gum-dev.jsonl MODEL...

The light runtime runs twice: as it ships, and with its products in float32. The second tells a
difference in logic from one in rounding.
"""

import sys
from pathlib import Path

import lisa_tf
from lisa_tf.events.entities.cells import ENTITY_COLUMNS
from lisa_tf.export.onnx.network import make_light_form
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.backends.light import LightBackend
from lisa_tf.labeler.loading import light_labeler, saved_model_of
from lisa_tf.models import load_model
from lisa_tf.storage.saved import read_arrays, read_manifest

# A score's last digit may round either way, and one more row would renumber all later ones.
IGNORED = ("score", "event", "within")


def in_float32(model: str) -> Labeler:
    """Returns a labeler on the light runtime that does not round its inputs to 8 bits."""
    folder = saved_model_of(model)
    arrays = read_arrays(folder, read_manifest(folder))
    form = make_light_form(load_model(folder), arrays, int8_products=False)
    labeler = light_labeler(LightBackend(folder, form))
    labeler.linker = lisa_tf.load(model, runtime="light").linker
    return labeler


def count_equal(rows: list[dict], expected: list[dict], ignored: tuple[str, ...]) -> int:
    """Returns how many rows are in both lists, if some columns are left out."""
    first, second = (
        {tuple(cell for name, cell in row.items() if name not in ignored) for row in table}
        for table in (rows, expected)
    )
    return len(first & second)


def main(path: str, *models: str) -> None:
    """Prints two rows of a table for each model."""
    print("| Model | Products | Rows | TensorFlow's | Equal but for entities | Wholly equal |")
    for model in models:
        expected = lisa_tf.load(model, runtime="tensorflow").events(Path(path))
        labelers = {"8 bits": lisa_tf.load(model, runtime="light"), "float32": in_float32(model)}
        for products, labeler in labelers.items():
            rows = labeler.events(Path(path))
            equal = [count_equal(rows, expected, IGNORED + more) for more in (ENTITY_COLUMNS, ())]
            counts = " | ".join(f"{count:,}" for count in (len(rows), len(expected), *equal))
            print(f"| `{model}` | {products} | {counts} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
