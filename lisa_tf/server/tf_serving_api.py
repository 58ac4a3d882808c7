"""The three signatures that `lisa_tf.connect` calls, in the JSON of TF Serving's REST API."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, model_validator

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.features.batch import FRAME, WORD, output_name
from lisa_tf.labeler.backends.protocol import MAX_REQUEST_ITEMS, OK

_MAX_CELLS = 5000  # Outputs are padded, and so grow with the square of the width.


class Texts(BaseModel):
    """The inputs of `describe` and `find_words`."""

    text: list[str] = Field(max_length=MAX_REQUEST_ITEMS)


class Annotated(BaseModel):
    """The inputs of `annotated`."""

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
