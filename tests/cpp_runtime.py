"""Runs an export with TensorFlow's C++ loader, as a model server does, without its Python side.

Arguments: site-packages, and the export. Each line of input is a JSON request, and gets one back.
"""

import ctypes
import json
import sys
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

import numpy as np

# The parts of tensorflow-text's `ops_lib`, which TF Serving links, that we allow ourselves.
LINKED = (
    "fast_wordpiece_tokenizer",
    "mst_ops",
    "normalize_ops",
    "regex_split_ops",
    "sentencepiece_tokenizer",
)
STRING, STRING_SIZE = 7, 24
TYPES = {1: np.float32, 3: np.int32, 10: np.bool_}

site = Path(sys.argv[1])
ctypes.CDLL(site / "tensorflow/libtensorflow_framework.so.2", ctypes.RTLD_GLOBAL)
library = ctypes.CDLL(site / "tensorflow/libtensorflow_cc.so.2", ctypes.RTLD_GLOBAL)


class Output(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


def call(name, *args, returns=c_void_p):
    function = getattr(library, f"TF_{name}")
    function.restype = returns
    return function(*(c_void_p(arg) if isinstance(arg, int) else arg for arg in args))


def checked(name, *args):
    result = call(name, *args, status)
    if call("GetCode", status, returns=c_int):
        raise RuntimeError(call("Message", status, returns=c_char_p).decode())
    return result


def find(names):
    pairs = (name.split(":") for name in names)
    outputs = [Output(call("GraphOperationByName", graph, n.encode()), int(i)) for n, i in pairs]
    return (Output * len(outputs))(*outputs)


def to_tensor(kind, values):
    array = np.array(values, TYPES.get(kind, object))
    size = array.size * STRING_SIZE if kind == STRING else array.nbytes
    shape = (c_int64 * array.ndim)(*array.shape)
    tensor = call("AllocateTensor", c_int(kind), shape, c_int(array.ndim), c_size_t(size))
    data = call("TensorData", tensor)
    if kind != STRING:
        ctypes.memmove(data, array.tobytes(), size)
    for number, text in enumerate(array.flat if kind == STRING else ()):
        raw = text.encode(errors="surrogateescape")
        call("StringInit", data + number * STRING_SIZE)
        call("StringCopy", data + number * STRING_SIZE, raw, c_size_t(len(raw)))
    return tensor


def to_lists(tensor):
    kind, data = call("TensorType", tensor, returns=c_int), call("TensorData", tensor)
    axes = range(call("NumDims", tensor, returns=c_int))
    shape = [call("Dim", tensor, c_int(axis), returns=c_int64) for axis in axes]
    size = call("TensorByteSize", tensor, returns=c_size_t)
    if kind != STRING:
        return np.frombuffer(ctypes.string_at(data, size), TYPES[kind]).reshape(shape).tolist()
    texts = [
        ctypes.string_at(
            call("StringGetDataPointer", data + at),
            call("StringGetSize", data + at, returns=c_size_t),
        ).decode()
        for at in range(0, size, STRING_SIZE)
    ]
    return np.array(texts, object).reshape(shape).tolist()


def run(feeds, fetches):
    tensors = (c_void_p * len(feeds))(*(to_tensor(*feed) for feed in feeds.values()))
    results = (c_void_p * len(fetches))()
    inputs = find(feeds), tensors, c_int(len(feeds))
    outputs = find(fetches), results, c_int(len(fetches))
    checked("SessionRun", session, None, *inputs, *outputs, None, c_int(0), None)
    return list(map(to_lists, results))


def has_kernel(operation):
    kernels = checked("GetRegisteredKernelsForOp", operation.encode())
    return ctypes.cast(kernels, POINTER(c_size_t))[1] > 0


status, graph = call("NewStatus"), call("NewGraph")
for name in LINKED:
    checked("LoadLibrary", bytes(site / f"tensorflow_text/python/ops/_{name}.so"))
tags = (c_char_p * 1)(b"serve")
arguments = call("NewSessionOptions"), None, sys.argv[2].encode(), tags, c_int(1), graph, None
session = checked("LoadSessionFromSavedModel", *arguments)
assert "tensorflow" not in sys.modules
for request in map(json.loads, sys.stdin):
    try:
        if "operations" in request:
            reply = {"result": [name for name in request["operations"] if not has_kernel(name)]}
        else:
            reply = {"result": run(request["feeds"], request["fetches"])}
    except RuntimeError as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
