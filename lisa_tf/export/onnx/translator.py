"""What every layer's translation works with: the saved weights, inputs by name, and the others."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import keras
import numpy as np

from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.values import Stage, Value, op
from lisa_tf.models.model import Model
from lisa_tf.models.saving import named_variables
from lisa_tf.storage.saved import SCALE

F = TypeVar("F", bound=Callable[..., Any])

_TRANSLATIONS: dict[type, Callable[..., Any]] = {}
_WIDE = 128  # Rounding a narrower input costs more time than 8-bit arithmetic saves.
# Without VNNI a pair of large products can overflow. On dev that does less harm than giving up a
# bit of the weights or of the inputs to prevent it.
_TOP, _ZERO = 127, np.uint8(128)


def translates(kind: type) -> Callable[[F], F]:
    """Registers a function of a `Translator`, a layer of exactly this class, and its inputs."""

    def register(function: F) -> F:
        _TRANSLATIONS[kind] = function
        return function

    return register


class Translator:
    """Calling it on a layer and values returns the values that the layer would.

    Args:
        arrays: The model's weights as they were saved.

    Attributes:
        description: What the light runtime must know besides the graphs. Translations add to it.
    """

    def __init__(self, model: Model, arrays: Mapping[str, np.ndarray]) -> None:
        self.labels = model.labels
        self.description: dict[str, Any] = {"repairs": [], "features": [], "rolesets": None}
        self._names = {id(variable): name for name, variable in named_variables(model).items()}
        self._saved = {n: Value(a.dtype, Stage.CONSTANT, None, n, a) for n, a in arrays.items()}
        self._inputs: dict[str, Value] = {}
        self._rounded: dict[Value, tuple[Value, Value]] = {}

    def __call__(self, layer: Any, *inputs: Any) -> Any:
        # A subclass may compute anything, so its parent's translation will not do.
        if type(layer) not in _TRANSLATIONS:
            cure = "The flagship, LISA and BiLSTM have one, on words, spelling and transformers."
            raise ModelError(f"{type(layer).__name__} has no light form", cure)
        return _TRANSLATIONS[type(layer)](self, layer, *inputs)

    def input(self, stage: Stage, name: str, dtype: Any = np.int64) -> Value:
        """Returns what the runtime supplies under `name`, once it has come to `stage`."""
        return self._inputs.setdefault(name, Value(dtype, stage, name=name))

    @property
    def mask(self) -> Value:
        """Bool `[batch, tokens]`, false at padding."""
        return self.input(Stage.WORDS, "mask", bool)

    def of_frames(self, name: str, dtype: Any = np.int64) -> Value:
        """Returns an attribute of `light.paths.Frames`."""
        return self.input(Stage.FRAMES, name, dtype)

    def feature(self, kind: type, **settings: Any) -> Callable[..., Value]:
        """Asks for a class of `light.words`, and returns a function from a name to its array."""
        number = len(self.description["features"])
        self.description["features"].append({"kind": kind.__name__, "settings": settings})
        return lambda name, dtype=np.int64: self.input(Stage.WORDS, f"{number}.{name}", dtype)

    def stored(self, variable: keras.Variable) -> tuple[Value, Value | None]:
        """Returns a weight as it was saved, and its scale if it is int8."""
        name = self._names[id(variable)]
        return self._saved[name], self._saved.get(name + SCALE)

    def weight(self, variable: keras.Variable) -> Value:
        """Returns a weight as floats. The runtime works that out once, on loading."""
        array, scale = self.stored(variable)
        return array.cast() * scale if scale else array

    def project(self, inputs: Value, kernel: keras.Variable, bias: Any = None) -> Value:
        """Multiplies the last axis by a matrix, in 8 bits if it is large."""
        matrix, scale = self.stored(kernel)
        if scale and kernel.shape[0] >= _WIDE:
            if inputs not in self._rounded:
                self._rounded[inputs] = _round(inputs)
            rounded, steps = self._rounded[inputs]
            outputs = op("MatMulIntegerToFloat", rounded, matrix, steps, scale.reshape(-1), _ZERO)
        else:
            outputs = inputs @ self.weight(kernel)
        return outputs if bias is None else outputs + self.weight(bias)


def _round(inputs: Value) -> tuple[Value, Value]:
    """Returns uint8 values, and the size of a step in each row.

    The runtime's own rounding has one size for the whole batch, which is coarser, and would make a
    sentence's roles depend on its neighbours.
    """
    highest, lowest = (inputs.reduce(how, -1, keep=True) for how in ("Max", "Min"))
    steps = op("Max", highest, op("Neg", lowest), inputs.like(1e-12)) * (1 / _TOP)
    return op("QuantizeLinear", inputs * op("Reciprocal", steps), np.float32(1), _ZERO), steps
