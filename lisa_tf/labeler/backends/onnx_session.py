"""One stage of a network, on ONNX Runtime."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

# Since 1.32, ONNX Runtime sends telemetry on every system, unless this is set before its import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime


class Network:
    """A graph, with the `weights` that it names but does not hold.

    It runs on the calling thread alone. Running several batches at once uses the cores better
    than a thread pool within each would, and a session with no threads of its own survives `fork`.
    """

    def __init__(self, graph: bytes, weights: Mapping[str, np.ndarray]) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        _share_one_arena()
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.log_severity_level = 3
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def __call__(self, known: Mapping[str, np.ndarray], *features: Any) -> dict[str, Any]:
        """Takes each input from `known`, or else from one of the `features`' attributes."""
        inputs = {n: known[n] if n in known else _attribute(n, features) for n in self._inputs}
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))


@cache
def _share_one_arena() -> None:
    """Lets each graph reuse the memory that another has freed. By default each keeps its own."""
    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def _attribute(name: str, owners: tuple[Any, ...]) -> Any:
    # Most are computed on demand, so `hasattr` on the owner itself would compute them twice.
    owner = next(owner for owner in owners if name in vars(owner) or hasattr(type(owner), name))
    return getattr(owner, name)
