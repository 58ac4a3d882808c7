"""Gives a trained model more labels, and keeps all that it has learned."""

from pathlib import Path
from typing import Any

import keras
import numpy as np

from lisa_tf.errors import ModelError
from lisa_tf.features.labels import Labels
from lisa_tf.files import StrPath
from lisa_tf.layers.biaffine import Bilinear
from lisa_tf.models.model import Model
from lisa_tf.models.naming import named_parts
from lisa_tf.models.saving import build_model, load_model


def load_extended(directory: StrPath, labels: Labels) -> Model:
    """Returns a saved model with those of `labels` that it lacks, whose weights start afresh."""
    old = load_model(directory)
    if old.embedder is None:
        cure = "Go on training each of its parts by itself."
        raise ModelError("an ensemble or a pipeline cannot be trained", cure, directory)
    extended = keras.saving.serialize_keras_object(old.labels.extended(labels))
    config = _with_labels(keras.saving.serialize_keras_object(old), extended)
    new = build_model(config, Path(directory))
    new.base_models = old.base_models
    sources, targets = dict(named_parts(old)), dict(named_parts(new))
    for name, source in sources.items():
        if isinstance(source, keras.Variable):
            owner = name.rpartition(".")[0]
            values = np.array(targets[name].numpy())
            learned = _by_class(source.numpy(), sources[owner])
            # New labels come last, so the old weights fill the start of each axis.
            _by_class(values, targets[owner])[tuple(map(slice, learned.shape))] = learned
            targets[name].assign(values)
    return new


def _by_class(weights: np.ndarray, layer: keras.Layer) -> np.ndarray:
    """Returns a view whose last axis is the label. A `Bilinear` merges that axis with another."""
    is_interleaved = isinstance(layer, Bilinear)
    return weights.reshape(len(weights), -1, layer.classes) if is_interleaved else weights


def _with_labels(config: Any, labels: dict[str, Any]) -> Any:
    if isinstance(config, list):
        return [_with_labels(item, labels) for item in config]
    if not isinstance(config, dict):
        return config
    if config.get("registered_name") == labels["registered_name"]:
        return labels
    return {key: _with_labels(value, labels) for key, value in config.items()}
