"""Reads a backend's arrays back into sentences."""

from dataclasses import replace

import numpy as np

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.labeler.backends.protocol import OK


def failed(request: Sentence, error: str) -> Sentence:
    """Returns a request with an error in place of any labels."""
    return replace(request, pos=None, heads=None, relations=None, frames=None, error=error)


def read_answer(request: Sentence, outputs: dict[str, np.ndarray], row: int) -> Sentence:
    """Returns a request with the labels in one row of `outputs`."""

    def strings(values: np.ndarray) -> tuple[str, ...]:
        return tuple(map(bytes.decode, values[: len(request)].tolist()))

    if "status" in outputs and (status := outputs["status"][row].decode()) != OK:
        return failed(request, f"the model refused the sentence ({status})")
    pos = strings(outputs["pos"][row]) if "pos" in outputs else None
    answer = replace(request, pos=pos, undecided=())
    if request.heads is None and "heads" in outputs:
        relations = strings(outputs["relations"][row]) if "relations" in outputs else None
        heads = tuple(outputs["heads"][row, : len(request)].tolist())
        answer = replace(answer, heads=heads, relations=relations)
    if "tags" not in outputs:
        return replace(answer, frames=None)
    frames = []
    for slot, predicate in enumerate(outputs["predicates"][row].tolist()):
        if predicate < 0:
            break
        frame = Frame(
            predicate,
            strings(outputs["tags"][row, slot]),
            score=outputs["predicate_scores"][row, slot].item(),
            confidences=tuple(outputs["confidences"][row, slot, : len(request)].tolist()),
        )
        if "rolesets" in outputs:
            frame = frame.with_roleset(outputs["rolesets"][row, slot].decode())
        frames.append(frame)
    return replace(answer, frames=tuple(frames))
