"""What a labeler needs from whatever runs the model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from lisa_tf.corpus.sentence import Offsets
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch

OK = "ok"
"""The status of an item that an export has labelled."""
MAX_REQUEST_ITEMS = 64
"""The most items in one request. TF Serving refuses more than its `max_batch_size`."""


class Backend(Protocol):
    """A light form, a live Keras model, an export or a server."""

    abilities: Abilities

    def find_words(self, texts: Sequence[str]) -> list[Offsets]:
        """Returns the start and end of each word of each text."""

    def __call__(self, batch: Batch) -> dict[str, np.ndarray]:
        """Returns the outputs of the `annotated` signature, with strings as bytes."""


def to_inputs(batch: Batch) -> dict[str, np.ndarray]:
    """Returns the inputs of the `annotated` signature."""
    names = ("words", "lengths", "predicates", "heads", "relations")
    return {
        **{name: getattr(batch, name) for name in names},
        "use_predicates": batch.predicates[:, 0] >= 0,
        "use_parse": batch.heads[:, 0] >= 0,
    }
