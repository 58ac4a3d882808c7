"""Semantic role labeling: who did what to whom.

Importing this package is cheap. TensorFlow is imported when a model or a layer is first needed.
"""

from typing import TYPE_CHECKING

from lisa_tf.errors import LisaError

if TYPE_CHECKING:
    from lisa_tf.labeler import Labeler
    from lisa_tf.loading import Models

__all__ = ["LisaError", "load"]


def load(model: "Models", parser: "Models | None" = None) -> "Labeler":
    """Opens a training directory, a saved model or an export for labelling.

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
