"""Labels sentences with any backend, and without importing TensorFlow."""

from lisa_tf.labeler.backend import Abilities, Backend
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.labeler.results import Result

__all__ = ["Abilities", "Backend", "Labeler", "Result"]
