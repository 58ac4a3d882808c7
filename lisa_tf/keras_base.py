"""What all of our layers share: registration with Keras, and a config that writes itself."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields
from typing import Any, Self

import keras
import numpy as np

from lisa_tf.errors import ModelError

Shape = tuple[int | None, ...]

register = keras.saving.register_keras_serializable(package="lisa_tf")

_saved_shapes: ContextVar[set[Shape] | None] = ContextVar("saved_shapes", default=None)


@contextmanager
def blank_weights(shapes: Iterable[Shape]) -> Iterator[None]:
    """For layers that are about to be loaded: weights start at zero, which is quicker.

    Each must have one of the saved `shapes`, so that a wrong size is refused, not allocated.
    """
    token = _saved_shapes.set(set(shapes))
    try:
        yield
    finally:
        _saved_shapes.reset(token)


class Layer(keras.layers.Layer):
    """A Keras layer that passes masks on, and whose config is its constructor's arguments.

    A subclass keeps each argument in an attribute of the same name. Saved weights are named by
    attribute too, so renaming an attribute changes the saved format.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_masking = True

    def add_weight(
        self, shape: Any = None, initializer: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        """Adds a weight as Keras does, unless within `blank_weights`."""
        if (saved := _saved_shapes.get()) is not None:
            if tuple(shape or ()) not in saved:
                raise ModelError(
                    f"it asks for a weight of shape {tuple(shape)}, and none was saved"
                )
            initializer = "zeros"
        return super().add_weight(shape, initializer, *args, **kwargs)

    def get_config(self) -> dict[str, Any]:
        """Returns the base layer's config and the arguments of the subclass's constructor."""
        parameters = list(inspect.signature(type(self).__init__).parameters.values())[1:]
        names = [p.name for p in parameters if p.kind is not p.VAR_KEYWORD]
        return {**super().get_config(), **{name: _freeze(getattr(self, name)) for name in names}}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Reverses `get_config`."""
        return cls(**{name: _revive(value) for name, value in config.items()})

    def resources(self) -> list[Any]:
        """Returns what an export must track for this layer, besides its weights."""
        return []


class Settings:
    """Lets a dataclass be the argument of a layer."""

    def get_config(self: Any) -> dict[str, Any]:
        """Returns the fields, for Keras."""
        return {field.name: _freeze(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Reverses `get_config`."""
        return cls(**config)


def overrides(layer: Layer, method: str, *modules: str) -> bool:
    """Returns whether the layer's class has a `method` that was written outside these modules."""
    function = getattr(type(layer), method, None)
    return function is not None and function.__module__ not in modules


def _freeze(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_freeze(item) for item in value]
    if hasattr(value, "get_config"):
        return keras.saving.serialize_keras_object(value)
    return value


def _revive(value: Any) -> Any:
    if isinstance(value, list):
        return [_revive(item) for item in value]
    if isinstance(value, dict) and "class_name" in value:
        return keras.saving.deserialize_keras_object(value)
    return value
