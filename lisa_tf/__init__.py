"""Semantic role labeling: who did what to whom.

Importing this package is cheap. TensorFlow is imported when a layer, or a model that has no light
form, is first needed.
"""

from functools import partial
from typing import TYPE_CHECKING

from lisa_tf.errors import LisaError

if TYPE_CHECKING:
    from lisa_tf.labeler import Labeler
    from lisa_tf.labeler.loading import Models

__all__ = ["LisaError", "connect", "load"]


def load(
    model: "Models" = "bundled",
    parser: "Models | None" = None,
    *,
    runtime: str = "auto",
    threads: int | None = None,
) -> "Labeler":
    """Opens "bundled", "bundled-fast", a run, a saved model, an export or "hf://OWNER/NAME".

    Args:
        model: One folder, or a list of them for an ensemble.
        parser: A parser to put in front.
        runtime: "light" (ONNX Runtime, in 8 bits) or "tensorflow". By default it is the first for
            a packed model, such as the bundled ones, and the second for all others.
        threads: How many cores to keep busy; by default all, up to eight.

    Raises:
        LisaError: The model is missing or damaged, or needs a TensorFlow that is not installed.
    """
    from lisa_tf.labeler.loading import load_labeler

    return load_labeler(model, parser, runtime, threads)


def connect(url: str, timeout: float = 60, retries: int = 3, requests: int = 4) -> "Labeler":
    """Returns a labeler that calls `lisa serve`, or an export in TF Serving.

    Args:
        url: Such as `http://localhost:8000`; or `http://localhost:8501/v1/models/lisa`, with any
            `/versions/N`.
        timeout: The seconds to wait for one answer.
        retries: How often to ask again after a lost connection, a timeout or a busy server.
        requests: How many are under way at a time.

    Raises:
        LisaError: The server cannot be reached, or has no such model.
    """
    from lisa_tf.labeler.backends.protocol import MAX_REQUEST_ITEMS
    from lisa_tf.labeler.backends.remote import ServerBackend
    from lisa_tf.labeler.labeler import Labeler

    if timeout <= 0 or retries < 0 or requests < 1:
        raise LisaError("a setting is too low", "Use timeout > 0, retries >= 0 and requests >= 1.")
    backend = ServerBackend(url, timeout, retries, requests)
    labeler = Labeler(backend, batch_sentences=MAX_REQUEST_ITEMS, batches_at_once=requests)
    labeler.reopen = partial(connect, url, timeout, retries, requests)
    return labeler
