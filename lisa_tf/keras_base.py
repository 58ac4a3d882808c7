"""What all of our layers share: registration with Keras, and an automatic `get_config`."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields
from typing import Any, Self, TypeVar

import keras
import numpy as np

from lisa_tf.errors import ModelError

Shape = tuple[int | None, ...]
T = TypeVar("T")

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

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        layer = super().__new__(cls, *args, **kwargs)
        vars(layer)["_argument_names"] = _argument_names(cls, len(args), kwargs)
        return layer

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
        own = {name: _freeze(getattr(self, name)) for name in self._argument_names}
        return {**super().get_config(), **own}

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


def run_as_call(function: Callable[[], T], training: bool) -> T:
    """Runs a method that is not named `call` as if it were.

    Within a layer's `call`, Keras passes `training` on to every sublayer, and keeps all that
    they pass to `add_loss`. Outside one it does neither.
    """
    return _Caller(name="step", autocast=False, dtype="float32")(
        function=function, training=training
    )


class _Caller(keras.layers.Layer):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.built = True

    def call(self, function: Callable[[], Any], training: bool) -> Any:
        return function()


def _argument_names(kind: type, positional: int, keywords: Mapping[str, Any]) -> list[str]:
    """Returns the constructor's named arguments, and those that it passes on to a base class."""
    names: list[str] = []
    constructors = [vars(c)["__init__"] for c in kind.__mro__ if "__init__" in vars(c)]
    for depth, constructor in enumerate(constructors[: constructors.index(Layer.__init__)]):
        parameters = list(inspect.signature(constructor).parameters.values())[1:]
        for parameter in parameters:
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            if parameter.name in names:
                continue
            is_by_position = positional > 0 and parameter.kind is not parameter.KEYWORD_ONLY
            positional -= is_by_position
            if depth == 0 or is_by_position or parameter.name in keywords:
                names.append(parameter.name)
    return names


def _freeze(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_freeze(item) for item in value]
    if isinstance(value, dict):
        return {key: _freeze(item) for key, item in value.items()}
    if hasattr(value, "get_config"):
        return keras.saving.serialize_keras_object(value)
    return value


def _revive(value: Any) -> Any:
    if isinstance(value, list):
        return [_revive(item) for item in value]
    if isinstance(value, dict) and "class_name" in value:
        return keras.saving.deserialize_keras_object(value)
    if isinstance(value, dict):
        return {key: _revive(item) for key, item in value.items()}
    return value
