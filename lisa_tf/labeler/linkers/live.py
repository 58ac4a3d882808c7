"""Runs a Keras linker in this process."""

from pathlib import Path

import numpy as np
import tensorflow as tf

from lisa_tf.features.batch import Batch
from lisa_tf.features.linker_inputs import LinkerInputs, Links
from lisa_tf.labeler.backends.protocol import Backend
from lisa_tf.models.linker import load_linker
from lisa_tf.storage.linker_files import read_linker_manifest


class LiveLinker:
    """The linker in `folder`, on top of a backend whose outputs include `word_states`."""

    def __init__(self, folder: Path) -> None:
        linker = load_linker(folder)
        self.thresholds = read_linker_manifest(folder).thresholds
        self.vector_width = linker.vector_width
        states = tf.TensorSpec([None, None, linker.state_width])
        self._project = tf.function(linker.project, input_signature=[states], autograph=False)
        self._link = tf.function(
            linker.link, input_signature=[linker.link_specs()], autograph=False
        )

    def annotate(self, backend: Backend, batch: Batch) -> dict[str, np.ndarray]:
        outputs = backend(batch)
        return outputs | {"vectors": self._project(outputs["word_states"]).numpy()}

    def link(self, inputs: LinkerInputs) -> Links:
        return Links(*(values.numpy() for values in self._link(inputs)))
