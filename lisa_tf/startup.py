"""Imports TensorFlow without its start-up chatter."""

import importlib
import os
import sys
from pathlib import Path

_STDERR = 2


def import_tensorflow_quietly() -> None:
    """Imports TensorFlow. Set TF_CPP_MIN_LOG_LEVEL=0 beforehand to see all that it says."""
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
