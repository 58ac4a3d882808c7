"""Labels sentences with any backend, and without importing TensorFlow."""

from lisa_tf.corpus.results import Result
from lisa_tf.features.abilities import Abilities
from lisa_tf.labeler.backends.protocol import Backend
from lisa_tf.labeler.labeler import Labeler

__all__ = ["Abilities", "Backend", "Labeler", "Result"]
