"""The result for one sentence: plain data, as `--format jsonl` writes it."""

from typing import Any, TypedDict

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import VERB, to_spans


class ArgumentResult(TypedDict):
    """A role, over words `start` up to but not including `end`."""

    role: str
    start: int
    end: int
    text: str


class FrameResult(TypedDict):
    """A predicate's position, a tag for each word, and the arguments that those tags mark."""

    predicate: int
    tags: list[str]
    arguments: list[ArgumentResult]


class Result(TypedDict, total=False):
    """A labelled sentence. A field that the model cannot fill is absent."""

    id: Any
    text: str
    words: list[str]
    offsets: list[list[int]]
    pos: list[str]
    heads: list[int]
    relations: list[str]
    frames: list[FrameResult]
    error: str


def to_result(sentence: Sentence) -> Result:
    """Returns a labelled sentence as plain data."""
    offsets, frames = sentence.offsets, sentence.frames
    fields = {
        "id": sentence.id,
        "text": sentence.text,
        "words": sentence.words,
        "offsets": None if offsets is None else [list(pair) for pair in offsets],
        "pos": sentence.pos,
        "heads": sentence.heads,
        "relations": sentence.relations,
        "frames": None if frames is None else [_frame_result(sentence, f) for f in frames],
        "error": sentence.error,
    }
    result: Any = {
        name: list(value) if isinstance(value, tuple) and name != "id" else value
        for name, value in fields.items()
        if value is not None
    }
    return result


def _frame_result(sentence: Sentence, frame: Frame) -> FrameResult:
    arguments = [
        ArgumentResult(role=role, start=start, end=end, text=_text_of(sentence, start, end))
        for role, start, end in to_spans(frame.tags)
        if role.removeprefix("C-") != VERB
    ]
    return FrameResult(predicate=frame.predicate, tags=list(frame.tags), arguments=arguments)


def _text_of(sentence: Sentence, start: int, end: int) -> str:
    if sentence.text is None or sentence.offsets is None:
        return " ".join(sentence.words[start:end])
    return sentence.text[sentence.offsets[start][0] : sentence.offsets[end - 1][1]]
