"""Semantic role labeling: who did what to whom.

Importing this package is cheap. TensorFlow is imported when a model or a layer is first needed.
"""

from typing import TYPE_CHECKING

from lisa_tf.errors import LisaError

if TYPE_CHECKING:
    from lisa_tf.labeler import Labeler
    from lisa_tf.loading import Models

__all__ = ["LisaError", "connect", "load"]


def load(model: "Models" = "bundled", parser: "Models | None" = None) -> "Labeler":
    """Opens "bundled", "bundled-fast", a training directory, a saved model or an export.

    Args:
        model: One folder, or a list of them for an ensemble.
        parser: A parser to put in front.

    Raises:
        LisaError: The model is missing or damaged.
    """
    from lisa_tf.startup import import_tensorflow_quietly

    import_tensorflow_quietly()
    from lisa_tf.loading import load_labeler

    return load_labeler(model, parser)


def connect(url: str, timeout: float = 60, retries: int = 3, requests: int = 4) -> "Labeler":
    """Returns a labeler that calls an export in TF Serving. It does not import TensorFlow.

    Args:
        url: Such as `http://localhost:8501/v1/models/lisa`, with any `/versions/N`.
        timeout: The seconds to wait for one answer.
        retries: How often to ask again after a lost connection, a timeout or a busy server.
        requests: How many are under way at a time.

    Raises:
        LisaError: The server cannot be reached, or has no such model.
    """
    from lisa_tf.client import ServerBackend
    from lisa_tf.labeler.backend import MAX_REQUEST_ITEMS
    from lisa_tf.labeler.labeler import Labeler

    if timeout <= 0 or retries < 0 or requests < 1:
        raise LisaError("a setting is too low", "Use timeout > 0, retries >= 0 and requests >= 1.")
    backend = ServerBackend(url, timeout, retries, requests)
    return Labeler(backend, batch_sentences=MAX_REQUEST_ITEMS, batches_at_once=requests)
