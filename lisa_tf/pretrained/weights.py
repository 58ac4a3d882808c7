"""Checks weights from a file against the layers that they are meant for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lisa_tf.errors import ModelError


class Weights:
    """The arrays of the file `path`, whose sizes the file `description` gives."""

    def __init__(self, arrays: Mapping[str, Any], path: Path, description: str) -> None:
        self._arrays = arrays
        self._path = path
        self._description = description

    def take(self, name: str, *shape: int) -> np.ndarray:
        """Returns an array as float32, refusing it by name if it is absent or has another shape."""
        cure = f"Use the weights and the {self._description} of one and the same model."
        if name not in self._arrays:
            raise ModelError(f"{name} is missing", cure, self._path)
        found = tuple(self._arrays[name].shape)
        if found != shape:
            cause = f"{name} has shape {found}, but {self._description} calls for {shape}"
            raise ModelError(cause, cure, self._path)
        return np.asarray(self._arrays[name], np.float32)
