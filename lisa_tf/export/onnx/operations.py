"""The ONNX versions of TensorFlow's arithmetic, reductions and products.

Each function takes the tracer, the TensorFlow operation, and the values of its inputs.
"""

import numpy as np
import tensorflow as tf

from lisa_tf.export.onnx.tracing import Tracer, converts, onnx_type
from lisa_tf.export.onnx.values import Value, op, where

_SAME_NAME = (
    *("Abs", "Add", "Ceil", "Cos", "Elu", "Equal", "Erf", "Exp", "Floor", "Greater", "Less", "Log"),
    *("LogSoftmax", "Mul", "Neg", "Pow", "Reciprocal", "Relu", "Selu", "Sigmoid", "Sign", "Sin"),
    *("Softmax", "Softplus", "Softsign", "Sqrt", "Sub", "Round", "Tanh", "Tile"),
)
_RENAMED = {
    "AddN": "Sum",
    "AddV2": "Add",
    "BiasAdd": "Add",
    "ClipByValue": "Clip",
    "FloorMod": "Mod",
    "GreaterEqual": "GreaterOrEqual",
    "IsNan": "IsNaN",
    "LessEqual": "LessOrEqual",
    "LogicalAnd": "And",
    "LogicalNot": "Not",
    "LogicalOr": "Or",
    "Maximum": "Max",
    "Minimum": "Min",
    "RealDiv": "Div",
}
_COMPOSED = {
    "DivNoNan": lambda a, b: where(op("Equal", b, b.like(0)), a.like(0), op("Div", a, b)),
    "Erfc": lambda x: x.like(1) - op("Erf", x),
    # ONNX rounds a quotient of integers toward zero, and TensorFlow rounds it down.
    "FloorDiv": lambda a, b: op("Div", a - op("Mod", a, b), b),
    "IsFinite": lambda x: op("Less", op("Abs", x), x.like(np.inf)),
    "NotEqual": lambda a, b: op("Not", op("Equal", a, b)),
    "Relu6": lambda x: x.clip(0, 6),
    "Rsqrt": lambda x: op("Reciprocal", op("Sqrt", x)),
    "Square": lambda x: x * x,
    "SquaredDifference": lambda a, b: (a - b) * (a - b),
}


@converts(*_SAME_NAME, *_RENAMED)
def _direct(t: Tracer, operation: tf.Operation, *inputs: Value) -> Value:
    return op(_RENAMED.get(operation.type, operation.type), *inputs)


@converts(*_COMPOSED)
def _composed(t: Tracer, operation: tf.Operation, *inputs: Value) -> Value:
    return _COMPOSED[operation.type](*inputs)  # type: ignore[operator]


@converts("CheckNumerics", "EnsureShape", "Identity", "IdentityN", "ReadVariableOp", "StopGradient")
def _identity(t: Tracer, operation: tf.Operation, *inputs: Value) -> list[Value]:
    return list(inputs)


@converts("Cast")
def _cast(t: Tracer, operation: tf.Operation, inputs: Value) -> Value:
    return inputs.cast(onnx_type(operation.outputs[0].dtype))


@converts("LeakyRelu")
def _leaky_relu(t: Tracer, operation: tf.Operation, inputs: Value) -> Value:
    return op("LeakyRelu", inputs, alpha=operation.get_attr("alpha"))


@converts("SelectV2")
def _select(t: Tracer, operation: tf.Operation, condition: Value, yes: Value, no: Value) -> Value:
    if yes.dtype == np.bool_:  # ONNX Runtime's `Where` takes no booleans.
        return op("Or", op("And", condition, yes), op("And", op("Not", condition), no))
    return where(condition, yes, no)


@converts("Max", "Mean", "Min", "Prod", "Sum", "Any", "All")
def _reduce(t: Tracer, operation: tf.Operation, inputs: Value, axes: Value) -> Value:
    how = {"Any": "Max", "All": "Min"}.get(operation.type, operation.type)
    numbers = inputs.cast(np.int32) if inputs.dtype == np.bool_ else inputs
    axes = axes.like(np.ravel(t.static(operation, 1)))
    options = {"keepdims": int(operation.get_attr("keep_dims")), "noop_with_empty_axes": 1}
    return op(f"Reduce{how}", numbers, axes, **options).cast(inputs.dtype)


@converts("ArgMax", "ArgMin")
def _arg_extreme(t: Tracer, operation: tf.Operation, inputs: Value, _: Value) -> Value:
    return op(operation.type, inputs.cast(), axis=t.static(operation, 1), keepdims=0)


@converts("Cumsum")
def _cumsum(t: Tracer, operation: tf.Operation, inputs: Value, axis: Value) -> Value:
    options = {name: int(operation.get_attr(name)) for name in ("exclusive", "reverse")}
    return op("CumSum", inputs, axis, **options)


@converts("MatMul", "BatchMatMulV2", "BatchMatMulV3")
def _matmul(t: Tracer, operation: tf.Operation, *inputs: Value) -> Value:
    flags = ("transpose_a", "transpose_b") if operation.type == "MatMul" else ("adj_x", "adj_y")
    sides = []
    for number, (value, flag) in enumerate(zip(inputs, flags, strict=True)):
        *batch, rows, columns = range(t.rank(operation, number))
        sides.append(value.transpose(*batch, columns, rows) if operation.get_attr(flag) else value)
    return t.multiply(*sides)


@converts("Einsum")
def _einsum(t: Tracer, operation: tf.Operation, *inputs: Value) -> Value:
    return op("Einsum", *inputs, equation=operation.get_attr("equation").decode())


@converts("Conv2D")
def _convolve(t: Tracer, operation: tf.Operation, inputs: Value, filters: Value) -> Value:
    """Keras's `Conv1D` runs as this too. TensorFlow has the channels last, and ONNX second."""
    padding = {b"SAME": "SAME_UPPER", b"VALID": "VALID"}.get(operation.get_attr("padding"))
    if not padding or operation.get_attr("data_format") != b"NHWC":
        raise t.refusal(operation)
    options = {name: operation.get_attr(name)[1:3] for name in ("strides", "dilations")}
    inputs, filters = inputs.transpose(0, 3, 1, 2), filters.transpose(3, 2, 0, 1)
    return op("Conv", inputs, filters, auto_pad=padding, **options).transpose(0, 2, 3, 1)
