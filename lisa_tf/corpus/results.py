"""The result for one sentence: plain data, as `--format jsonl` writes it."""

from typing import Any, NotRequired, TypedDict

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import argument_spans

_DIGITS = 3


class ArgumentResult(TypedDict):
    """A role, over words `start` up to but not including `end`."""

    role: str
    start: int
    end: int
    text: str
    score: NotRequired[float]


class FrameResult(TypedDict):
    """A predicate's position, a tag for each word, and the arguments that those tags mark."""

    predicate: int
    roleset: NotRequired[str]
    score: NotRequired[float]
    tags: list[str]
    arguments: list[ArgumentResult]
    extras: NotRequired[dict[str, str]]


class Result(TypedDict, total=False):
    """A labelled sentence. A field that the model cannot fill is absent."""

    id: Any
    text: str
    start: int
    words: list[str]
    offsets: list[list[int]]
    pos: list[str]
    heads: list[int]
    relations: list[str]
    frames: list[FrameResult]
    extras: dict[str, list[str]]
    undecided: list[int]
    error: str


def to_result(sentence: Sentence) -> Result:
    """Returns a labelled sentence as plain data."""
    offsets, frames = sentence.offsets, sentence.frames
    columns = {name: getattr(sentence, name) for name in ("pos", "heads", "relations")}
    return _known(
        id=sentence.id,
        text=sentence.text,
        start=sentence.start,
        words=list(sentence.words),
        offsets=None if offsets is None else [list(pair) for pair in offsets],
        **{name: list(values) for name, values in columns.items() if values is not None},
        frames=None if frames is None else [_frame_result(sentence, f) for f in frames],
        extras={task: list(own) for task, own in (sentence.extras or {}).items()} or None,
        undecided=list(sentence.undecided) or None,
        error=sentence.error,
    )


def _frame_result(sentence: Sentence, frame: Frame) -> FrameResult:
    arguments = [
        _known(
            role=role,
            start=start,
            end=end,
            text=sentence.text_of(start, end),
            score=round(frame.confidences[start], _DIGITS) if frame.confidences else None,
        )
        for role, start, end in argument_spans(frame.tags)
    ]
    return _known(
        predicate=frame.predicate,
        roleset=frame.roleset,
        score=None if frame.score is None else round(frame.score, _DIGITS),
        tags=list(frame.tags),
        arguments=arguments,
        extras=dict(frame.extras or {}) or None,
    )


def _known(**fields: Any) -> Any:
    return {name: value for name, value in fields.items() if value is not None}
