"""Reads a backend's arrays back into sentences."""

import sys
from array import array
from dataclasses import replace

import numpy as np

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.features.batch import FRAME, WORD, output_name
from lisa_tf.labeler.backends.protocol import OK


def failed(request: Sentence, error: str) -> Sentence:
    """Returns a request with an error in place of any labels."""
    return replace(
        request, pos=None, heads=None, relations=None, frames=None, extras=None, error=error
    )


def read_answer(request: Sentence, outputs: dict[str, np.ndarray], row: int) -> Sentence:
    """Returns a request with the labels in one row of `outputs`."""

    def strings(values: np.ndarray) -> tuple[str, ...]:
        # The same few labels recur. Sharing one copy of each saves memory.
        return tuple(map(sys.intern, map(bytes.decode, values[: len(request)].tolist())))

    if "status" in outputs and (status := outputs["status"][row].decode()) != OK:
        return failed(request, f"the model refused the sentence ({status})")
    pos = strings(outputs["pos"][row]) if "pos" in outputs else None
    extras = {task: strings(labels[row]) for task, labels in _extras(outputs, WORD).items()}
    answer = replace(request, pos=pos, undecided=(), extras=extras or None)
    if "vectors" in outputs:
        # A copy, so that the sentence does not keep its whole batch in memory.
        answer = replace(answer, vectors=outputs["vectors"][row, : len(request)].copy())
    if "runners_up" in outputs:
        answer = replace(answer, runners_up=outputs["runners_up"][row])
    if request.heads is None and "heads" in outputs:
        relations = strings(outputs["relations"][row]) if "relations" in outputs else None
        heads = tuple(outputs["heads"][row, : len(request)].tolist())
        answer = replace(answer, heads=heads, relations=relations)
    if "tags" not in outputs:
        return replace(answer, frames=None)
    frames, frame_extras = [], _extras(outputs, FRAME)
    for slot, predicate in enumerate(outputs["predicates"][row].tolist()):
        if predicate < 0:
            break
        own = {task: labels[row, slot].decode() for task, labels in frame_extras.items()}
        frame = Frame(
            predicate,
            strings(outputs["tags"][row, slot]),
            score=outputs["predicate_scores"][row, slot].item(),
            # An array takes an eighth of the memory of a tuple of floats.
            confidences=array("f", outputs["confidences"][row, slot, : len(request)].tolist()),
            extras=own or None,
        )
        if "rolesets" in outputs:
            frame = frame.with_roleset(outputs["rolesets"][row, slot].decode())
        frames.append(frame)
    return replace(answer, frames=tuple(frames))


def _extras(outputs: dict[str, np.ndarray], level: str) -> dict[str, np.ndarray]:
    """Returns the labels of each further task of a level, by the task's name."""
    prefix = output_name(level, "")
    names = sorted(name for name in outputs if name.startswith(prefix))
    return {name.removeprefix(prefix): outputs[name] for name in names}
