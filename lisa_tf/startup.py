"""Starts TensorFlow: without its start-up messages, and tuned for batches of many shapes."""

import ctypes
import importlib.util
import os
import platform
import sys
from pathlib import Path

from lisa_tf.errors import LisaError

INTRA_OP_THREADS = "TF_NUM_INTRAOP_THREADS"
FULL_INSTALL = (
    "Install all of lisa_tf: run `pip install .` in a clone, on Linux (WSL too) or Apple Silicon."
)
_STDERR = 2
_MALLOC_SETTINGS = (
    (-1, 1 << 30),  # M_TRIM_THRESHOLD
    (-2, 1 << 26),  # M_TOP_PAD
    (-4, 0),  # M_MMAP_MAX: no block gets its own mmap, since freeing one unmaps it at once.
    (-8, 1),  # M_ARENA_MAX: one heap for all threads, or each would hold on to its peak use.
)


def import_tensorflow_quietly(for_training: bool = False) -> None:
    """Imports TensorFlow. Set TF_CPP_MIN_LOG_LEVEL=0 beforehand to see all that it says."""
    if "tensorflow" not in sys.modules and not importlib.util.find_spec("tensorflow"):
        raise LisaError("this needs TensorFlow, which is not installed", FULL_INSTALL)
    configure_onednn(for_training)
    if "tensorflow" in sys.modules or os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "0":
        return
    # The first lines come from C++ before its logging is set up, so no log level hides them.
    sys.stderr.flush()
    original = os.dup(_STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        tensorflow = importlib.import_module("tensorflow")
        tensorflow.config.list_physical_devices()
    finally:
        os.dup2(original, _STDERR)
        os.close(original)
    tensorflow.get_logger().setLevel("ERROR")
    importlib.import_module("absl.logging").set_verbosity("error")


def configure_onednn(for_training: bool) -> None:
    """Sets oneDNN's environment variables, which TensorFlow reads when it is imported."""
    if sys.platform == "linux" and platform.machine() == "x86_64":
        # Without oneDNN training is half as fast, and labelling a little slower. But it keeps a
        # kernel for each shape of batch, which on a long stream of text comes to gigabytes.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", str(int(for_training)))
    # By default it keeps too few kernels for all the batch shapes of an epoch.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")


def count_cores() -> int:
    """Returns how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def reuse_freed_memory() -> None:
    """Tells glibc to keep freed memory, and not return it to the system.

    Otherwise each training step spends about a tenth of its time on page faults. Call this after
    importing TensorFlow, which calls `mallopt` too.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting in _MALLOC_SETTINGS:
            ctypes.CDLL(None).mallopt(*setting)


def share_cores_between_two_batches() -> None:
    """Sets TensorFlow's threads for a process that runs two batches at a time.

    It must come before TensorFlow's first operation. TF_NUM_INTRAOP_THREADS overrides it.
    """
    # Both batches share TensorFlow's intra-op thread pool. With exactly two cores it is faster to
    # run each operation on one thread, so that each batch has a core to itself.
    if count_cores() == 2:
        os.environ.setdefault(INTRA_OP_THREADS, "1")
