"""Runs a linker through the signatures of an export, in this process or on a server."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from lisa_tf.errors import ModelError
from lisa_tf.features.batch import Batch
from lisa_tf.features.linker_inputs import LinkerInputs, Links, Thresholds
from lisa_tf.labeler.backends.protocol import OK, Backend, to_inputs

Arrays = dict[str, np.ndarray]


class ServedLinker:
    """Calls the signatures `with_vectors` and `link`.

    Args:
        call: From a signature's name and its inputs to its outputs, with strings as bytes.
        description: What `describe_linker` returned.
    """

    def __init__(
        self, call: Callable[[str, Arrays], Arrays], description: Mapping[str, Any]
    ) -> None:
        self._call = call
        self.thresholds = Thresholds(**description["thresholds"])
        self.vector_width = description["vector_width"]

    def annotate(self, backend: Backend, batch: Batch) -> Arrays:
        """The states never leave the graph, so its own signature takes the backend's place."""
        outputs = self._call("with_vectors", to_inputs(batch))
        # Padding, and the words of a sentence that was refused, have empty strings.
        texts = outputs["vectors"]
        is_word = texts != b""
        vectors = np.zeros((*texts.shape, self.vector_width), np.int8)
        if is_word.any():
            vectors[is_word] = from_base64(texts[is_word].tolist(), np.int8)
        return outputs | {"vectors": vectors}

    def link(self, inputs: LinkerInputs) -> Links:
        outputs = self._call("link", to_link_inputs(inputs))
        if (status := outputs["status"][0].decode()) != OK:
            cure = "If the served model has just been replaced, connect again."
            raise ModelError(f"the linker refused a document ({status})", cure)
        # A server that batches requests pads each to the longest.
        return Links(*(outputs[name][0, : len(inputs.vectors)] for name in Links._fields))


def describe_linker(thresholds: Thresholds, vector_width: int) -> dict[str, Any]:
    """Returns what the signature `describe` tells a client of a linker."""
    return {"thresholds": asdict(thresholds), "vector_width": vector_width}


def to_link_inputs(inputs: LinkerInputs) -> Arrays:
    """Returns the inputs of the `link` signature, as a batch of one window."""
    texts = {name: np.array(to_base64(getattr(inputs, name))) for name in ("vectors", "pairs")}
    fields: Mapping[str, Any] = {**inputs._asdict(), **texts}
    lengths = np.array([len(inputs.vectors)], np.int32)
    return {**{name: values[None] for name, values in fields.items()}, "lengths": lengths}


def to_base64(rows: np.ndarray) -> list[str]:
    """Returns the bytes of each row as a string."""
    return [base64.urlsafe_b64encode(row.tobytes()).decode() for row in rows]


def from_base64(texts: Sequence[str | bytes], dtype: Any) -> np.ndarray:
    """Reverses `to_base64`, with each row flat. It raises a `ValueError` if their sizes differ."""
    return np.stack([np.frombuffer(base64.urlsafe_b64decode(text), dtype) for text in texts])
