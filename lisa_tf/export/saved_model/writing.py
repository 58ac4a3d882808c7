"""Writes the numbered versions of an export."""

from pathlib import Path

import tensorflow as tf
from filelock import FileLock

from lisa_tf.checksums import write_checksums
from lisa_tf.corpus.formats.bio import Columns
from lisa_tf.export.saved_model.serving_files import write_configs, write_warmup
from lisa_tf.export.saved_model.signatures import make_signatures
from lisa_tf.files import StrPath, atomic_directory, remove_partial_directories
from lisa_tf.keras_base import Layer
from lisa_tf.models.linker import load_linker
from lisa_tf.models.model import Model
from lisa_tf.models.naming import named_parts
from lisa_tf.models.saving import save_model
from lisa_tf.storage.finding import newest_version
from lisa_tf.storage.linker_files import install_linker, read_linker_manifest
from lisa_tf.storage.local import refuse_url
from lisa_tf.storage.saved import GRAPH_CHECKSUMS, SAVED


def export_model(
    model: Model, export_dir: StrPath, columns: Columns | None = None, linker: Path | None = None
) -> Path:
    """Writes the next version under `export_dir`, whole or not at all, and returns its path.

    Args:
        linker: The folder of an entity linker that was trained on this model.
    """
    refuse_url(export_dir)
    export_dir = Path(export_dir)
    # With the Keras model itself attached, TensorFlow's C++ loader would not find the variables.
    root = tf.Module()
    root.weights = [weight.value for weight in model.weights]
    layers = [part for _, part in named_parts(model) if isinstance(part, Layer)]
    root.resources = [resource for layer in layers for resource in layer.resources()]
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    if linker:
        network, thresholds = load_linker(linker), read_linker_manifest(linker).thresholds
        root.linker_weights = [weight.value for weight in network.weights]
        signatures = make_signatures(model, columns, network, thresholds)
    else:
        signatures = make_signatures(model, columns)
    export_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(export_dir / ".lock"):
        remove_partial_directories(export_dir)
        write_configs(export_dir)
        newest = newest_version(export_dir)
        target = export_dir / str(int(newest.name) + 1 if newest else 1)
        with atomic_directory(target) as partial:
            tf.saved_model.save(root, str(partial), signatures, options)
            (partial / SAVED).parent.mkdir()
            write_checksums(partial, GRAPH_CHECKSUMS)
            save_model(model, partial / SAVED, columns)
            if linker:
                install_linker(linker, partial / SAVED)
            write_warmup(signatures, partial)
    return target
