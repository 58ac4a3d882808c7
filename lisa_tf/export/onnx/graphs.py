"""Writes expressions as ONNX graphs: one for each stage, and one for the body of each loop."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper

from lisa_tf.export.onnx.values import Node, Stage, Value, op, ops

# ONNX Runtime 1.23, the last release for Intel Macs, can read these versions.
_OPSETS, _IR_VERSION = {"": 21, "com.microsoft": 1}, 10
_MICROSOFTS = ("FusedMatMul", "MatMulIntegerToFloat")


class _Body(NamedTuple):
    inputs: list[Value]
    outputs: list[Value]
    rank: int


def scan(
    step: Callable[..., Sequence[Value]], states: Sequence[Value], sequence: Value, rank: int
) -> tuple[list[Value], Value]:
    """Runs `step(*states, item)`, which returns new states, along the first axis of `sequence`.

    Args:
        rank: How many axes each state has.

    Returns:
        The last states, and the first of the states at every step.
    """
    inputs = [Value(value.dtype, Stage.LOOP) for value in (*states, sequence)]
    new = step(*inputs)
    body = _Body(inputs, [op("Identity", value) for value in (*new, new[0])], rank)
    _, needed = _walk(body.outputs, [Stage.LOOP])
    dtypes = [value.dtype for value in body.outputs]
    results = ops("Scan", dtypes, *states, sequence, body=body, num_scan_inputs=1)
    node: Any = results[0].node
    node.captured = [value for value in needed if value.stage != Stage.LOOP]
    for result in results:
        result.stage = max(value.stage for value in (result, *node.captured))
    return results[:-1], results[-1]


def write_stages(outputs: Mapping[str, Value]) -> dict[str, tuple[bytes, list[str]]]:
    """Returns each stage's graph, and the names of the saved weights that it needs."""
    numbers, stages = count(), {}
    names: dict[Value, str] = defaultdict(lambda: f"_{next(numbers)}")
    wanted = [op("Identity", value) for value in outputs.values()]
    names.update(zip(wanted, outputs, strict=True))
    # The last stage is written first, since what it reads must become outputs of the earlier ones.
    for stage in (Stage.FRAMES, Stage.TREES, Stage.WORDS):
        own = list(dict.fromkeys(value for value in wanted if value.stage == stage))
        if not own:
            continue
        nodes, needed = _walk(own, [stage, Stage.CONSTANT])
        names.update((value, value.name) for value in needed if value.name)
        wanted += [value for value in needed if value.node]
        inputs = [value for value in needed if value.array is None]
        graph = _graph(nodes, inputs, own, names)
        graph.initializer.extend(_tensor(v, names[v]) for v in needed if v.array is not None)
        opsets = [helper.make_opsetid(*pair) for pair in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        weights = [value.name for value in needed if value.name and value.array is not None]
        stages[stage.name.lower()] = model.SerializeToString(), weights
    return stages


def _walk(outputs: Iterable[Value], stages: Sequence[Stage]) -> tuple[list[Node], list[Value]]:
    """Returns in order the nodes of `stages` that lead to `outputs`, and what they start from."""
    sources: dict[Node, list[Node]] = {}
    needed: dict[Value, None] = {}  # A set that keeps its order.
    pending = list(outputs)
    while pending:
        value = pending.pop()
        if not (value.node and value.stage in stages):
            needed[value] = None
        elif value.node not in sources:
            inputs = [*filter(None, value.node.inputs), *value.node.captured]
            sources[value.node] = [x.node for x in inputs if x.node and x.stage in stages]
            pending += inputs
    return list(TopologicalSorter(sources).static_order()), list(needed)


def _graph(
    nodes: list[Node], inputs: list[Value], outputs: list[Value], names: dict[Value, str]
) -> onnx.GraphProto:
    def attribute(value: Any) -> Any:
        if isinstance(value, _Body):
            within, _ = _walk(value.outputs, [Stage.LOOP])
            body = _graph(within, value.inputs, value.outputs, names)
            for output in body.output:
                output.CopyFrom(
                    helper.make_tensor_value_info(
                        output.name, onnx.TensorProto.FLOAT, [None] * value.rank
                    )
                )
            return body
        return helper.np_dtype_to_tensor_dtype(value) if isinstance(value, np.dtype) else value

    def declare(value: Value) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(names[value], attribute(np.dtype(value.dtype)), None)

    written = [
        helper.make_node(
            node.operator,
            [names[value] if value else "" for value in node.inputs],
            [names[value] for value in node.outputs],
            domain="com.microsoft" if node.operator in _MICROSOFTS else "",
            **{name: attribute(value) for name, value in node.attributes.items()},
        )
        for node in nodes
    ]
    return helper.make_graph(written, "lisa", [*map(declare, inputs)], [*map(declare, outputs)])


def _tensor(value: Value, name: str) -> onnx.TensorProto:
    """A saved weight is only declared; the runtime supplies it from the model's own file."""
    tensor = onnx.numpy_helper.from_array(np.asarray(value.array), name)
    if value.name:
        onnx.external_data_helper.set_external_data(tensor, "weights")
        tensor.ClearField("raw_data")
    return tensor
