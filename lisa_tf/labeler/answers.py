"""Reads a backend's arrays back into sentences."""

import sys
from array import array
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lisa_tf.corpus.sentence import Frame, Sentence, split_roleset
from lisa_tf.features.batch import FRAME, WORD, output_name
from lisa_tf.labeler.backends.protocol import OK


def failed(request: Sentence, error: str) -> Sentence:
    """Returns a request with an error in place of any labels."""
    return replace(
        request, pos=None, heads=None, relations=None, frames=None, extras=None, error=error
    )


def read_answer(request: Sentence, outputs: dict[str, np.ndarray], row: int) -> Sentence:
    """Returns a request with the labels in one row of `outputs`."""
    if "status" in outputs and (status := outputs["status"][row].decode()) != OK:
        return failed(request, f"the model refused the sentence ({status})")
    length = len(request)
    extras = {task: _strings(own[row, :length]) for task, own in _extras(outputs, WORD).items()}
    found: dict[str, Any] = {"pos": None, "frames": None, "extras": extras or None}
    if "pos" in outputs:
        found["pos"] = _strings(outputs["pos"][row, :length])
    if "vectors" in outputs:
        # A copy, so that the sentence does not keep its whole batch in memory.
        found["vectors"] = outputs["vectors"][row, :length].copy()
    if "runners_up" in outputs:
        found["runners_up"] = outputs["runners_up"][row]
    if request.heads is None and "heads" in outputs:
        found["heads"] = tuple(outputs["heads"][row, :length].tolist())
        relations = outputs.get("relations")
        found["relations"] = None if relations is None else _strings(relations[row, :length])
    if "tags" in outputs:
        found["frames"] = tuple(_frames(outputs, row, length))
    return replace(request, undecided=(), **found)


def _frames(outputs: dict[str, np.ndarray], row: int, length: int) -> Iterator[Frame]:
    extras = _extras(outputs, FRAME)
    for slot, predicate in enumerate(outputs["predicates"][row].tolist()):
        if predicate < 0:
            break
        roleset = outputs["rolesets"][row, slot].decode() if "rolesets" in outputs else None
        lemma, sense = split_roleset(roleset)
        yield Frame(
            predicate,
            _strings(outputs["tags"][row, slot, :length]),
            lemma,
            sense,
            score=outputs["predicate_scores"][row, slot].item(),
            # An array takes an eighth of the memory of a tuple of floats.
            confidences=array("f", outputs["confidences"][row, slot, :length].tolist()),
            extras={task: labels[row, slot].decode() for task, labels in extras.items()} or None,
        )


def _strings(values: np.ndarray) -> tuple[str, ...]:
    # The same few labels recur. Sharing one copy of each saves memory.
    return tuple(map(sys.intern, map(bytes.decode, values.tolist())))


def _extras(outputs: dict[str, np.ndarray], level: str) -> dict[str, np.ndarray]:
    """Returns the labels of each further task of a level, by the task's name."""
    prefix = output_name(level, "")
    names = sorted(name for name in outputs if name.startswith(prefix))
    return {name.removeprefix(prefix): outputs[name] for name in names}
