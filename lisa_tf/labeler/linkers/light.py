"""Runs a linker's light form, on ONNX Runtime."""

from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.numpy

from lisa_tf.features.batch import Batch
from lisa_tf.features.linker_inputs import LinkerInputs, Links
from lisa_tf.labeler.backends.onnx_session import Network
from lisa_tf.labeler.backends.protocol import Backend
from lisa_tf.storage.linker_files import read_linker_manifest
from lisa_tf.storage.saved import WEIGHTS


class LightLinker:
    """The linker in `folder`, on top of a backend whose outputs include `word_states`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._manifest = read_linker_manifest(folder)
        self.thresholds = self._manifest.thresholds
        self.vector_width = self._manifest.config["vector_width"]

    @cached_property
    def _networks(self) -> dict[str, Network]:
        """Opened at their first use, so that labelling sentences alone does not pay for them."""
        arrays = safetensors.numpy.load_file(self._folder / WEIGHTS)
        return {
            graph: Network(
                (self._folder / f"{graph}.onnx").read_bytes(), {n: arrays[n] for n in names}
            )
            for graph, names in self._manifest.graph_weights.items()
        }

    def annotate(self, backend: Backend, batch: Batch) -> dict[str, np.ndarray]:
        outputs = backend(batch)
        return outputs | {"vectors": self._networks["project"](outputs)["vectors"].astype(np.int8)}

    def link(self, inputs: LinkerInputs) -> Links:
        return Links(**self._networks["link"](inputs._asdict()))
