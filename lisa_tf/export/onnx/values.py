"""Expressions over tensors, from which ONNX graphs are written.

The light runtime runs a network in stages, and searches for trees and predicates between them.
Each value belongs to the latest stage of any of its inputs. So a whole model is one expression,
and the stages' graphs follow from it.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np


class Stage(IntEnum):
    """When a value can be computed. `LOOP` is within one step of a loop."""

    CONSTANT, WORDS, TREES, FRAMES, LOOP = range(5)


# Any other operator's result has the type of its first input.
_TYPES = {
    **dict.fromkeys(("Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual"), np.bool_),
    **dict.fromkeys(("ArgMax", "ArgMin", "NonZero", "Shape", "Size"), np.int64),
    "IsNaN": np.bool_,
    "MatMulIntegerToFloat": np.float32,
    "QuantizeLinear": np.uint8,
}


@dataclass(eq=False)
class Node:
    """An operator, its inputs (`None` for one left out) and its attributes.

    Attributes:
        captured: The values that a loop's body reads from outside it.
    """

    operator: str
    inputs: list["Value | None"]
    attributes: dict[str, Any]
    outputs: list["Value"] = field(default_factory=list)
    captured: list["Value"] = field(default_factory=list)


@dataclass(eq=False)
class Value:
    """A tensor in an ONNX graph.

    It is the result of a `node`; or an input, which has a `name`; or a constant, which has an
    `array`; or a saved weight, which has both a name and an array.
    """

    dtype: Any
    stage: Stage
    node: Node | None = None
    name: str | None = None
    array: np.ndarray | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of a constant or a saved weight."""
        return np.shape(self.array)  # type: ignore[arg-type]

    def __add__(self, other: Any) -> "Value":
        return op("Add", self, self.like(other))

    def __sub__(self, other: Any) -> "Value":
        return op("Sub", self, self.like(other))

    def __mul__(self, other: Any) -> "Value":
        return op("Mul", self, self.like(other))

    def __matmul__(self, other: Any) -> "Value":
        return op("MatMul", self, self.like(other))

    def like(self, other: Any) -> "Value":
        """Returns `other` as a value; numbers get this one's type."""
        return other if isinstance(other, Value) else constant(np.asarray(other, self.dtype))

    def cast(self, dtype: Any = np.float32) -> "Value":
        """Converts it to another type."""
        if np.dtype(dtype) == self.dtype:
            return self
        return ops("Cast", [dtype], self, to=np.dtype(dtype))[0]

    def reshape(self, *shape: int) -> "Value":
        """In `shape`, 0 keeps an axis's size and -1 takes the rest."""
        return op("Reshape", self, shape)

    def transpose(self, *order: int) -> "Value":
        """Puts its axes in `order`."""
        return op("Transpose", self, perm=order)

    def expand(self, axis: int) -> "Value":
        """Adds an axis of size 1."""
        return op("Unsqueeze", self, [axis])

    def reduce(self, how: str, axis: int, keep: bool = False) -> "Value":
        """Reduces an axis by "Sum", "Max" or the like."""
        return op(f"Reduce{how}", self, [axis], keepdims=int(keep))

    def take(self, ids: Any, axis: int = 0) -> "Value":
        """As `numpy.take`."""
        return op("Gather", self, ids, axis=axis)

    def pick(self, ids: "Value", axis: int = -1) -> "Value":
        """As `numpy.take_along_axis`."""
        return op("GatherElements", self, ids, axis=axis)

    def clip(self, low: float, high: float) -> "Value":
        """As `numpy.clip`."""
        return op("Clip", self, self.like(low), self.like(high))

    def split(self, *sizes: int, axis: int = -1) -> list["Value"]:
        """Cuts an axis into parts of these sizes."""
        return ops("Split", [self.dtype] * len(sizes), self, sizes, axis=axis)


def constant(array: Any) -> Value:
    """Returns a value that the graph itself holds."""
    return Value(np.asarray(array).dtype, Stage.CONSTANT, array=np.asarray(array))


def op(operator: str, *inputs: Any, **attributes: Any) -> Value:
    """Returns the result of an ONNX operator. Arrays and numbers become constants."""
    return ops(operator, [_TYPES.get(operator) or inputs[0].dtype], *inputs, **attributes)[0]


def ops(operator: str, dtypes: list[Any], *inputs: Any, **attributes: Any) -> list[Value]:
    """Returns the several results of an operator, which have `dtypes`."""
    values = [x if x is None or isinstance(x, Value) else constant(x) for x in inputs]
    node = Node(operator, values, attributes)
    stage = max(value.stage for value in values if value)
    node.outputs = [Value(dtype, stage, node) for dtype in dtypes]
    return node.outputs


def where(condition: Value, chosen: Value, otherwise: Any) -> Value:
    """As `numpy.where`."""
    return ops("Where", [chosen.dtype], condition, chosen, chosen.like(otherwise))[0]


def concat(values: list[Value], axis: int = -1) -> Value:
    """As `numpy.concatenate`."""
    return op("Concat", *values, axis=axis)
