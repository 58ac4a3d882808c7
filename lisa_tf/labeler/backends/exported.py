"""A backend that runs an export's graph in this process."""

from pathlib import Path

import numpy as np
import tensorflow as tf
import tensorflow_text  # noqa: F401  (Registers the operations that the graph uses.)

from lisa_tf.checksums import verify_checksums
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch
from lisa_tf.labeler.backends.graph_tokenizer import find_words
from lisa_tf.labeler.backends.protocol import to_inputs
from lisa_tf.labeler.backends.tensorflow_threads import WarmUp
from lisa_tf.storage.saved import GRAPH_CHECKSUMS, SAVED, read_manifest


class ExportedBackend:
    """Calls the `annotated` signature of one version of an export."""

    find_words = staticmethod(find_words)

    def __init__(self, version: Path) -> None:
        self.abilities = Abilities(**read_manifest(version / SAVED)["abilities"])
        verify_checksums(version / SAVED)
        verify_checksums(version, GRAPH_CHECKSUMS)
        self._warm_up = WarmUp(1)
        self._loaded = tf.saved_model.load(str(version))

    def __call__(self, batch: Batch) -> dict[str, np.ndarray]:
        return self.call("annotated", to_inputs(batch))

    def call(self, signature: str, inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Returns the outputs of any signature."""
        with self._warm_up.turn():
            tensors = {name: tf.constant(values) for name, values in inputs.items()}
            outputs = self._loaded.signatures[signature](**tensors)
        return {name: values.numpy() for name, values in outputs.items()}
