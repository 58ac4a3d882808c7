"""The ONNX versions of TensorFlow's operations on shapes, slices and indices.

Each function takes the tracer, the TensorFlow operation, and the values of its inputs.
"""

import numpy as np
import tensorflow as tf

from lisa_tf.export.onnx.tracing import Tracer, converts
from lisa_tf.export.onnx.values import Value, concat, constant, op, ops, where

_END = np.iinfo(np.int64).max


def _count_up(limit: Value) -> Value:
    return op("Range", limit.like(0), limit, limit.like(1))


@converts("Shape", "Size")
def _shape(t: Tracer, operation: tf.Operation, inputs: Value) -> Value:
    known = tf.get_static_value(operation.outputs[0])
    return op(operation.type, inputs) if known is None else constant(np.asarray(known, np.int64))


@converts("Reshape")
def _reshape(t: Tracer, operation: tf.Operation, inputs: Value, shape: Value) -> Value:
    return op("Reshape", inputs, shape, allowzero=1)


@converts("ExpandDims")
def _expand_dims(t: Tracer, operation: tf.Operation, inputs: Value, _: Value) -> Value:
    return inputs.expand(t.static(operation, 1))


@converts("Squeeze")
def _squeeze(t: Tracer, operation: tf.Operation, inputs: Value) -> Value:
    return op("Squeeze", inputs, operation.get_attr("squeeze_dims") or None)


@converts("Transpose")
def _transpose(t: Tracer, operation: tf.Operation, inputs: Value, _: Value) -> Value:
    return inputs.transpose(*t.static(operation, 1))


@converts("BroadcastTo")
def _broadcast(t: Tracer, operation: tf.Operation, inputs: Value, shape: Value) -> Value:
    return op("Expand", inputs, shape)


@converts("Fill")
def _fill(t: Tracer, operation: tf.Operation, shape: Value, filler: Value) -> Value:
    return op("Expand", filler, shape)


@converts("OnesLike", "ZerosLike")
def _fill_like(t: Tracer, operation: tf.Operation, inputs: Value) -> Value:
    return op("Expand", inputs.like(operation.type == "OnesLike"), op("Shape", inputs))


@converts("Range")
def _range(t: Tracer, operation: tf.Operation, *bounds: Value) -> Value:
    return op("Range", *bounds)


@converts("Pack")
def _stack(t: Tracer, operation: tf.Operation, *inputs: Value) -> Value:
    axis = operation.get_attr("axis")
    return concat([value.expand(axis) for value in inputs], axis)


@converts("Unpack")
def _unstack(t: Tracer, operation: tf.Operation, inputs: Value) -> list[Value]:
    return [inputs.take(n, operation.get_attr("axis")) for n in range(len(operation.outputs))]


@converts("ConcatV2")
def _concat(t: Tracer, operation: tf.Operation, *inputs: Value) -> Value:
    return concat(list(inputs[:-1]), t.static(operation, len(inputs) - 1))


@converts("Split")
def _split_evenly(t: Tracer, operation: tf.Operation, _: Value, inputs: Value) -> list[Value]:
    count, axis = len(operation.outputs), t.static(operation, 0)
    return ops("Split", [inputs.dtype] * count, inputs, axis=axis, num_outputs=count)


@converts("SplitV")
def _split(
    t: Tracer, operation: tf.Operation, inputs: Value, sizes: Value, _: Value
) -> list[Value]:
    axis = t.static(operation, 2)
    # One size may be -1, for the rest.
    rest = op("Shape", inputs).take(axis) - op("Max", sizes, 0).reduce("Sum", 0)
    sizes = where(op("Less", sizes, 0), rest, sizes)
    return ops("Split", [inputs.dtype] * len(operation.outputs), inputs, sizes, axis=axis)


@converts("Pad", "PadV2")
def _pad(t: Tracer, operation: tf.Operation, inputs: Value, pairs: Value, *filler: Value) -> Value:
    return op("Pad", inputs, pairs.transpose(1, 0).reshape(-1), *filler)


@converts("ReverseV2")
def _reverse(t: Tracer, operation: tf.Operation, inputs: Value, axes: Value) -> Value:
    count = len(t.static(operation, 1))
    return op("Slice", inputs, [-1] * count, [-_END] * count, axes, [-1] * count)


@converts("Slice")
def _slice(t: Tracer, operation: tf.Operation, inputs: Value, starts: Value, sizes: Value) -> Value:
    return op(
        "Slice", inputs, starts, where(op("Less", sizes, 0), sizes.like(_END), starts + sizes)
    )


@converts("StridedSlice")
def _subscript(
    t: Tracer, operation: tf.Operation, inputs: Value, begins: Value, ends: Value, _: Value
) -> Value:
    """Python's `x[...]`. A bit in one of five masks says what kind each subscript is."""

    def is_set(kind: str, place: int) -> bool:
        return bool(operation.get_attr(f"{kind}_mask") >> place & 1)

    strides, rank = t.static(operation, 3), t.rank(operation, 0)
    subscripted = sum(not is_set("new_axis", place) for place in range(len(strides)))
    axis = 0  # Where the next subscript applies, in the result so far.
    for place, stride in enumerate(strides):
        if is_set("ellipsis", place):
            axis += rank - subscripted + 1
        elif is_set("shrink_axis", place):
            inputs = inputs.take(begins.take(place), axis)
        elif is_set("new_axis", place):
            inputs, axis = inputs.expand(axis), axis + 1
        else:
            if not (is_set("begin", place) and is_set("end", place) and stride == 1):
                first, last = (0, _END) if stride > 0 else (-1, -_END)
                begin = [first] if is_set("begin", place) else begins.take([place])
                end = [last] if is_set("end", place) else ends.take([place])
                inputs = op("Slice", inputs, begin, end, [axis], [stride])
            axis += 1
    return inputs


@converts("GatherV2", "ResourceGather")
def _gather(
    t: Tracer, operation: tf.Operation, table: Value, ids: Value, *has_axis: Value
) -> Value:
    rank, batch_dims = t.rank(operation, 0), operation.get_attr("batch_dims")
    batch_dims += t.rank(operation, 1) if batch_dims < 0 else 0
    axis = t.static(operation, 2) % rank if has_axis else batch_dims
    if not batch_dims:
        return table.take(ids, axis) if axis else t.take_rows(table, ids)
    if axis != batch_dims:
        raise t.refusal(operation)
    if rank == t.rank(operation, 1) == axis + 1:
        return table.pick(ids)
    return op("GatherND", table, ids.expand(-1), batch_dims=batch_dims)


@converts("GatherNd", "ResourceGatherNd")
def _gather_nd(t: Tracer, operation: tf.Operation, table: Value, places: Value) -> Value:
    return op("GatherND", table, places)


@converts("Where")
def _find(t: Tracer, operation: tf.Operation, condition: Value) -> Value:
    return op("NonZero", condition).transpose(1, 0)


@converts("OneHot")
def _one_hot(
    t: Tracer, operation: tf.Operation, ids: Value, depth: Value, on: Value, off: Value
) -> Value:
    """ONNX's own would count an id of -1 from the end, where TensorFlow gives a row of `off`."""
    if operation.get_attr("axis") not in (-1, t.rank(operation, 0)):
        raise t.refusal(operation)
    is_on = op("Equal", ids.expand(-1), _count_up(depth))
    if (t.static(operation, 2), t.static(operation, 3)) == (1, 0):
        return is_on.cast(on.dtype)
    return where(is_on, on, off)


@converts("MatrixDiagV3")
def _diagonal(t: Tracer, operation: tf.Operation, diagonal: Value, *_: Value) -> Value:
    """The square matrices of `tf.eye` and `tf.linalg.diag`."""
    if [t.static(operation, n) for n in (1, 2, 3, 4)] != [0, -1, -1, 0]:
        raise t.refusal(operation)
    places = _count_up(op("Shape", diagonal).take(-1))
    return diagonal.expand(-1) * op("Equal", places.expand(1), places).cast(diagonal.dtype)


@converts("ScatterNd")
def _scatter(t: Tracer, operation: tf.Operation, places: Value, rows: Value, shape: Value) -> Value:
    return op("ScatterND", op("Expand", rows.like(0), shape), places, rows, reduction="add")


@converts("TensorScatterUpdate", "TensorScatterAdd")
def _scatter_into(t: Tracer, operation: tf.Operation, *inputs: Value) -> Value:
    return op("ScatterND", *inputs, reduction="add" if operation.type.endswith("Add") else "none")


@converts("UnsortedSegmentSum")
def _segment_sum(
    t: Tracer, operation: tf.Operation, rows: Value, ids: Value, count: Value
) -> Value:
    # TensorFlow drops the rows of negative segments. Here they go to an extra first one.
    row_shape = op("Shape", rows, start=t.rank(operation, 1))
    zeros = op("Expand", rows.like(0), concat([count.expand(0) + 1, row_shape]))
    sums = op("ScatterND", zeros, op("Max", ids + 1, 0).expand(-1), rows, reduction="add")
    return op("Slice", sums, [1], [_END])
