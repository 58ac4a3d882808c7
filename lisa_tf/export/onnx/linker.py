"""Saves an entity linker, with its light form."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import safetensors.numpy
import tensorflow as tf

# Importing these registers their conversions.
from lisa_tf.export.onnx import indexing, operations  # noqa: F401
from lisa_tf.export.onnx.graphs import write_stages
from lisa_tf.export.onnx.tracing import Tracer, converts, trace
from lisa_tf.export.onnx.values import Stage, Value, ops
from lisa_tf.features.linker_inputs import LinkerInputs, Thresholds
from lisa_tf.models.linker import Linker
from lisa_tf.models.naming import named_variables
from lisa_tf.models.saving import save_variables
from lisa_tf.storage.linker_files import LinkerManifest, write_linker_manifest
from lisa_tf.storage.saved import WEIGHTS


def save_linker(linker: Linker, thresholds: Thresholds, folder: Path) -> None:
    """Writes the files that `lisa_tf.storage.linker_files` describes into an empty folder."""
    save_variables(named_variables(linker), folder / WEIGHTS)
    arrays = safetensors.numpy.load_file(folder / WEIGHTS)

    def project(t: Tracer) -> dict[str, tf.Tensor]:
        states = t.input(Stage.WORDS, "word_states", [None, None, linker.state_width], tf.float32)
        return {"vectors": linker.project(states)}

    def link(t: Tracer) -> dict[str, tf.Tensor]:
        # The runtime supplies small integers, and the graph works in int64.
        inputs = (
            t.tensor(
                t.input_value(Stage.WORDS, name, spec.dtype.as_numpy_dtype).cast(np.int64),
                spec.shape,
                tf.int32,
            )
            for name, spec in linker.link_specs()._asdict().items()
        )
        return linker.link(LinkerInputs(*inputs))._asdict()

    functions: tuple[Callable[[Tracer], dict[str, tf.Tensor]], ...] = (project, link)
    graph_weights = {}
    for function in functions:
        [(graph, weights)] = write_stages(trace(function, linker, arrays)).values()
        (folder / f"{function.__name__}.onnx").write_bytes(graph)
        graph_weights[function.__name__] = weights
    write_linker_manifest(folder, LinkerManifest(linker.get_config(), thresholds, graph_weights))


@converts("TopKV2")
def _top_k(t: Tracer, operation: tf.Operation, values: Value, _count: Value) -> list[Value]:
    return ops("TopK", [np.float32, np.int64], values, [t.static(operation, 1)])
