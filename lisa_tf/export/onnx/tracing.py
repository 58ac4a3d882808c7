"""Runs Keras code on symbolic tensors, and turns the graph that it builds into ONNX values."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import keras
import numpy as np
import tensorflow as tf

from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.values import Stage, Value, constant, op
from lisa_tf.models.naming import named_parts, named_variables
from lisa_tf.ops import replacing
from lisa_tf.storage.saved import SCALE, WIDE

F = TypeVar("F", bound=Callable[..., Any])

CURE = "docs/export.md lists what has one."

_OPERATIONS: dict[str, Callable[..., Any]] = {}
_KERNELS: dict[Any, Callable[..., Any]] = {}
_LARGE_TABLE = 100_000  # A smaller one is converted to floats once, when the model is loaded.
_ZERO_POINT = np.uint8(128)


def converts(*types: str) -> Callable[[F], F]:
    """Registers a function of a `Tracer`, an operation of these types, and its inputs' values."""

    def register(function: F) -> F:
        _OPERATIONS.update(dict.fromkeys(types, function))
        return function

    return register


def replaces(original: Callable[..., Any]) -> Callable[[F], F]:
    """Registers a function to run in place of a `replaceable` one. It gets the `Tracer` first."""

    def register(function: F) -> F:
        _KERNELS[original] = function
        return function

    return register


def trace(
    function: Callable[["Tracer"], Mapping[str, tf.Tensor]],
    layer: keras.Layer,
    arrays: Mapping[str, np.ndarray],
    int8_products: bool = True,
) -> dict[str, Value]:
    """Returns the outputs of `function` as values, which `write_stages` turns into ONNX graphs.

    Args:
        function: Gets its inputs from `Tracer.input`, and calls any part of `layer` on them.
        layer: Holds the weights.
        arrays: Those weights as they were saved. The graphs name them, and do not copy them.
        int8_products: Multiply by large int8 matrices in 8 bits, and not in float32.

    Raises:
        ModelError: An operation that the outputs depend on has no ONNX version.
    """
    with tf.__internal__.FuncGraph("light").as_default() as graph:
        tracer = Tracer(graph, layer, arrays, int8_products)
        with replacing({name: partial(kernel, tracer) for name, kernel in _KERNELS.items()}):
            try:
                outputs = function(tracer)
            except ModelError as error:
                # Keras makes a new error in each enclosing layer, with that layer's arguments.
                while isinstance(error.__context__, ModelError):
                    error = error.__context__
                raise error from None
        return {name: tracer.value(tensor) for name, tensor in outputs.items()}


class Tracer:
    """Maps the tensors of a TensorFlow graph to ONNX values, and back.

    In ONNX all integers are int64, which its indices and shapes must be, and all floats float32.
    """

    def __init__(
        self, graph: Any, layer: keras.Layer, arrays: Mapping[str, np.ndarray], int8_products: bool
    ) -> None:
        self._graph = graph
        self._layer = layer
        self._int8_products = int8_products
        self._values: dict[str, Value] = {}  # By the tensor's name.
        self._inputs: dict[str, Value] = {}
        self._constants: dict[Any, Value] = {}
        self._weights: dict[int, Value] = {}  # As floats, by the id of the variable's handle.
        self._quantized: dict[Value, tuple[Value, Value]] = {}  # Their int8 values and scales.
        self._rounded: dict[Value, tuple[Value, Value]] = {}
        saved = {n: Value(a.dtype, Stage.CONSTANT, None, n, a) for n, a in arrays.items()}
        for name, variable in named_variables(layer).items():
            weight = saved[name].cast(onnx_type(variable.value.dtype))
            if scale := saved.get(name + SCALE):
                weight = weight * scale
                self._quantized[weight] = saved[name], scale
            self._weights[id(variable.value.handle)] = weight

    def input(
        self, stage: Stage, name: str, shape: Sequence[int | None], dtype: tf.DType = tf.int32
    ) -> tf.Tensor:
        """Returns a tensor for what the runtime supplies under `name` when it reaches `stage`."""
        return self.tensor(self.input_value(stage, name, onnx_type(dtype)), shape, dtype)

    def input_value(self, stage: Stage, name: str, dtype: Any = np.int64) -> Value:
        """Returns the same as a value, of exactly the type that the runtime supplies."""
        return self._inputs.setdefault(name, Value(dtype, stage, name=name))

    def tensor(self, value: Value, shape: Any, dtype: tf.DType = tf.float32) -> tf.Tensor:
        """Returns a tensor that stands for `value`, for Keras code to go on with."""
        tensor = tf.raw_ops.Placeholder(dtype=dtype, shape=tf.TensorShape(shape))
        self._values[tensor.name] = value
        return tensor

    def value(self, tensor: Any) -> Value:
        """Returns the value of a tensor or a variable, converting whatever leads to it."""
        tensor = tf.convert_to_tensor(tensor)
        pending = [tensor]  # A stack, since a network is too deep for recursion.
        while pending:
            top = pending[-1]
            if top.name in self._values:
                pending.pop()
            elif known := self._known_value(top):
                self._values[top.name] = known
            elif top.op.type not in _OPERATIONS:
                raise self.refusal(top.op)
            elif missing := [x for x in top.op.inputs if x.name not in self._values]:
                pending += missing
            else:
                inputs = [self._values[x.name] for x in top.op.inputs]
                results = _OPERATIONS[top.op.type](self, top.op, *inputs)
                results = results if isinstance(results, list) else [results]
                self._values.update(zip((x.name for x in top.op.outputs), results, strict=True))
        return self._values[tensor.name]

    def static(self, operation: tf.Operation, number: int) -> Any:
        """Returns an input that must be a constant, such as an axis, as a number or a list."""
        array = self.value(operation.inputs[number]).array
        if array is None:
            array = tf.get_static_value(operation.inputs[number])
        if array is None:
            raise self.refusal(operation)
        return array.tolist()

    def rank(self, operation: tf.Operation, number: int) -> int:
        """Returns how many axes an input has, which must be known."""
        if (rank := operation.inputs[number].shape.rank) is None:
            raise self.refusal(operation)
        return rank

    def refusal(self, operation: tf.Operation) -> ModelError:
        """Returns the error for an operation that cannot be converted, naming its layer."""
        layers = (part for _, part in named_parts(self._layer) if isinstance(part, keras.Layer))
        kinds = {layer.name: type(layer).__name__ for layer in layers}
        owners = [kinds[scope] for scope in operation.name.split("/")[:-1] if scope in kinds]
        owner = owners[-1] if owners else type(self._layer).__name__
        return ModelError(f"the operation {operation.type} in {owner} has no light form", CURE)

    def multiply(self, inputs: Value, matrix: Value) -> Value:
        """Multiplies the last axis by a matrix: in 8 bits, if that is a wide int8 weight."""
        weights, scale = self._quantized.get(matrix, (matrix, None))
        if not (self._int8_products and scale and scale.shape[0] == 1 and weights.shape[0] >= WIDE):
            return inputs @ matrix
        if inputs not in self._rounded:
            self._rounded[inputs] = _round(inputs)
        rounded, steps = self._rounded[inputs]
        return op("MatMulIntegerToFloat", rounded, weights, steps, scale.reshape(-1), _ZERO_POINT)

    def take_rows(self, table: Value, ids: Value) -> Value:
        """Gathers rows. A large int8 table stays int8, and only those rows become floats."""
        rows, scale = self._quantized.get(table, (table, None))
        if not (scale and scale.shape[1] == 1 and np.prod(rows.shape) >= _LARGE_TABLE):
            return table.take(ids)
        return rows.take(ids).cast() * scale.take(ids)

    def _known_value(self, tensor: tf.Tensor) -> Value | None:
        """Returns the value of a constant or a variable, and `None` for anything computed."""
        if tensor.op.type == "Const":
            return self._constant(tf.get_static_value(tensor), tensor)
        if tensor.op.type == "Placeholder":
            for outer, inner in self._graph.captures:
                if inner is tensor and tensor.dtype == tf.resource:
                    return self._weights.get(id(outer))
                if inner is tensor:
                    return self._constant(outer.numpy(), tensor)
        return None

    def _constant(self, array: Any, tensor: tf.Tensor) -> Value:
        if tensor.dtype == tf.string:
            raise self.refusal(tensor.op)
        array = np.asarray(array, onnx_type(tensor.dtype))
        key = array.dtype, array.shape, array.tobytes()
        if key not in self._constants:
            # A large table of small numbers, such as a lexicon's, is written as bytes.
            is_compact = array.size > 1000 and np.array_equal(array, array.astype(np.int8))
            compact = is_compact and constant(array.astype(np.int8)).cast(array.dtype)
            self._constants[key] = compact or constant(array)
        return self._constants[key]


def onnx_type(dtype: tf.DType) -> Any:
    """Returns the NumPy type that stands for a TensorFlow type in the light form."""
    return np.bool_ if dtype.is_bool else np.int64 if dtype.is_integer else np.float32


def _round(inputs: Value) -> tuple[Value, Value]:
    """Quantizes each row to uint8, and also returns the size of each row's steps.

    ONNX Runtime's own dynamic quantization has one scale for the whole batch. That is coarser,
    and would make a sentence's labels depend on the others in its batch.
    """
    highest, lowest = (inputs.reduce(how, -1, keep=True) for how in ("Max", "Min"))
    steps = op("Max", highest, op("Neg", lowest), inputs.like(1e-12)) * (1 / 127)
    scaled = inputs * op("Reciprocal", steps)
    return op("QuantizeLinear", scaled, np.float32(1), _ZERO_POINT), steps
