"""The signatures that `lisa_tf.connect` calls, in the JSON of TF Serving's REST API."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, model_validator

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.errors import LisaError
from lisa_tf.features.batch import FRAME, WORD, output_name
from lisa_tf.features.linker_inputs import (
    ATTRIBUTE_VALUES,
    ATTRIBUTES,
    CANDIDATES,
    PAIR_BYTES,
    LinkerInputs,
)
from lisa_tf.labeler.backends.protocol import MAX_REQUEST_ITEMS, OK
from lisa_tf.labeler.linkers.served import from_base64, to_base64

_MAX_CELLS = 5000  # Outputs are padded, and so grow with the square of the width.


class Texts(BaseModel):
    """The inputs of `describe` and `find_words`."""

    text: list[str] = Field(max_length=MAX_REQUEST_ITEMS)


class Annotated(BaseModel):
    """The inputs of `annotated` and `with_vectors`."""

    words: list[list[str]] = Field(min_length=1, max_length=MAX_REQUEST_ITEMS)
    lengths: list[int]
    predicates: list[list[int]]
    heads: list[list[int]]
    relations: list[list[str]]
    use_predicates: list[bool]
    use_parse: list[bool]

    @model_validator(mode="after")
    def _check_shapes(self) -> "Annotated":
        if len({len(values) for _, values in self}) > 1:
            raise ValueError("all inputs must have as many rows")
        if len(self.words) * max(map(len, self.words)) > _MAX_CELLS:
            raise ValueError(f"a batch may have {_MAX_CELLS:,} words, padding included")
        return self

    def sentences(self) -> list[Sentence]:
        """Returns the rows as requests."""
        sentences = []
        for row, length in enumerate(self.lengths):
            flags, relations = self.predicates[row][:length], tuple(self.relations[row][:length])
            frames = tuple(Frame(word) for word, flag in enumerate(flags) if flag > 0)
            sentence = Sentence(
                tuple(self.words[row][:length]),
                frames=frames if self.use_predicates[row] else None,
                heads=tuple(self.heads[row][:length]) if self.use_parse[row] else None,
                relations=relations if self.use_parse[row] and any(relations) else None,
            )
            sentences.append(sentence)
        return sentences


class Window(BaseModel):
    """The inputs of `link`, for one window of a document."""

    vectors: tuple[list[str]]
    attributes: tuple[list[list[int]]]
    candidates: tuple[list[list[int]]]
    pairs: tuple[list[str]]
    lengths: tuple[int]

    def to_inputs(self, vector_width: int) -> LinkerInputs:
        """Returns the arrays. Raises a `LisaError` if a shape or a value is wrong."""
        [count] = self.lengths
        try:
            inputs = LinkerInputs(
                from_base64(self.vectors[0], np.int8).reshape(count, vector_width),
                np.array(self.attributes[0], np.int32).reshape(count, ATTRIBUTES),
                np.array(self.candidates[0], np.int32).reshape(count, CANDIDATES),
                from_base64(self.pairs[0], np.uint8).reshape(count, CANDIDATES, PAIR_BYTES),
            )
            is_known = (inputs.attributes >= 0) & (inputs.attributes < ATTRIBUTE_VALUES)
            if not is_known.all() or not -1 <= inputs.candidates.max() < count:
                raise ValueError("an attribute or a candidate is out of range")
        except (ValueError, OverflowError) as error:
            cure = "Send what lisa_tf.connect does, from the same version as the server's."
            raise LisaError(f"these are not the inputs of link ({error})", cure) from error
        return inputs


def vectors_of(answers: Sequence[Sentence]) -> list[list[str]]:
    """Returns the padded output that `with_vectors` adds to those of `annotated`."""
    width = max(map(len, answers))
    rows = ([] if answer.vectors is None else to_base64(answer.vectors) for answer in answers)
    return [row + [""] * (width - len(row)) for row in rows]


def to_outputs(answers: Sequence[Sentence], labels_roles: bool) -> dict[str, Any]:
    """Returns the padded outputs of `annotated`, as docs/export.md lists them."""
    width = max(map(len, answers))
    slots = max(len(answer.frames or ()) for answer in answers)

    def padded(values: Sequence[Any] | None, filler: Any) -> list[Any]:
        return [*(values or ()), *[filler] * width][:width]

    outputs: dict[str, Any] = {"status": [answer.error or OK for answer in answers]}
    for name, filler in (("pos", ""), ("heads", -1), ("relations", "")):
        if any(getattr(answer, name) for answer in answers):
            outputs[name] = [padded(getattr(answer, name), filler) for answer in answers]
    for task in {task for answer in answers for task in answer.extras or ()}:
        labels = ((answer.extras or {}).get(task) for answer in answers)
        outputs[output_name(WORD, task)] = [padded(own, "") for own in labels]
    if not labels_roles:
        return outputs
    rows = [[*(answer.frames or ()), *[Frame(-1)] * slots][:slots] for answer in answers]
    outputs["predicates"] = [[frame.predicate for frame in row] for row in rows]
    outputs["predicate_scores"] = [[frame.score or 0.0 for frame in row] for row in rows]
    outputs["tags"] = [[padded(frame.tags, "") for frame in row] for row in rows]
    outputs["confidences"] = [[padded(frame.confidences, 0.0) for frame in row] for row in rows]
    if any(frame.roleset for row in rows for frame in row):
        outputs["rolesets"] = [[frame.roleset or "" for frame in row] for row in rows]
    for task in {task for row in rows for frame in row for task in frame.extras or ()}:
        outputs[output_name(FRAME, task)] = [
            [(frame.extras or {}).get(task, "") for frame in row] for row in rows
        ]
    return outputs
