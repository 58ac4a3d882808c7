"""One stage of a network, on ONNX Runtime."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

# Since 1.32 it reports its use to its makers on every system, unless told before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime


class Network:
    """A graph, with the `weights` that it names but does not hold.

    It runs on the calling thread alone. Several batches at once use the cores better than a pool
    within each would, and with no threads of its own it survives `fork`.
    """

    def __init__(self, graph: bytes, weights: Mapping[str, np.ndarray]) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        options.log_severity_level = 3
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def __call__(self, known: Mapping[str, np.ndarray], features: Any = None) -> dict[str, Any]:
        """Takes each input from `known`, or else from the attribute of `features` of its name."""
        inputs = {n: known[n] if n in known else getattr(features, n) for n in self._inputs}
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))
