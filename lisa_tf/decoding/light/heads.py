"""Decodes the output of a further task, as `lisa_tf.models.Head` does with TensorFlow."""

from collections.abc import Sequence

import numpy as np

from lisa_tf.decoding.light.chain import Chain
from lisa_tf.decoding.transitions import bio_transitions
from lisa_tf.features.batch import output_name


class HeadDecoder:
    """Made from a head's entry in a model's description.

    Args:
        is_bio: The network gives logits of BIO tags. Otherwise it gives ids, already decoded.

    Attributes:
        name: That of the network's output, and of the backend's.
    """

    def __init__(self, task: str, level: str, classes: Sequence[str], is_bio: bool) -> None:
        self.name = output_name(level, task)
        self.level = level
        self.classes = classes
        self._chain = None
        if is_bio:
            allowed = (*bio_transitions(classes), np.ones(len(classes), bool))
            self._chain = Chain(*(np.where(a, 0, -np.inf).astype(np.float32) for a in allowed))

    def decode(self, output: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Returns `[batch, tokens]` ids, with -1 at padding."""
        return self._chain.best_tags(output, mask) if self._chain else np.where(mask, output, -1)
