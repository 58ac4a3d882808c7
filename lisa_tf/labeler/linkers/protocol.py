"""What a labeler needs from whatever runs the entity linker."""

from typing import Protocol

import numpy as np

from lisa_tf.features.batch import Batch
from lisa_tf.features.linker_inputs import LinkerInputs, Links, Thresholds
from lisa_tf.labeler.backends.protocol import Backend


class LinkerBackend(Protocol):
    """The two steps of `lisa_tf.models.linker.Linker`, wherever they run."""

    thresholds: Thresholds
    vector_width: int

    def annotate(self, backend: Backend, batch: Batch) -> dict[str, np.ndarray]:
        """Returns what the model's `backend` does, and int8 `vectors` `[batch, tokens, width]`."""

    def link(self, inputs: LinkerInputs) -> Links:
        """Scores one window of a document's phrases."""
