"""Sentences as padded arrays: what every model reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lisa_tf.corpus.sentence import Sentence

UNKNOWN = -1
NOT_GIVEN = -2
"""Among the ids of supplied relations, this asks the network to predict one. -1 is unknown."""

WORD, FRAME = "word", "frame"
"""The levels of a further task: it gives a label to each word, or to each frame."""


def output_name(level: str, task: str) -> str:
    """Returns the name of a further task's labels among a backend's outputs."""
    return f"{level}_extra_{task}"


class Totals(NamedTuple):
    """What losses are divided by: counts over a whole update, on all replicas, and at least 1.

    Attributes:
        words: Words.
        parsed: Words that have a head.
        frames: Predicates.
        pairs: Pairs of a predicate and a word of its sentence.
    """

    words: Any
    parsed: Any
    frames: Any
    pairs: Any

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Totals":
        """Returns the totals of `sentences`."""
        counts = [
            (len(s), _count_heads(s), len(s.frames or ()), len(s) * len(s.frames or ()))
            for s in sentences
        ]
        return cls(*np.maximum(np.sum(counts, axis=0), 1).astype(np.float32))


class RunnersUp(NamedTuple):
    """A batch's runners-up of one kind, all `[runners-up]`; see `corpus.sentence.RunnerUp`.

    Attributes:
        rows: For heads, the index of a sentence in the batch; and otherwise, that of a frame.
    """

    rows: Any
    words: Any
    labels: Any
    probabilities: Any


class SoftLabels(NamedTuple):
    """What a teacher found probable, besides the labels that it chose."""

    heads: RunnersUp
    tags: RunnersUp
    rolesets: RunnersUp


class Batch(NamedTuple):
    """Arrays or tensors, `[batch, tokens]` unless said otherwise.

    What is not known is -1 or "". A model predicts it, and in training takes no loss from it.

    Attributes:
        words: string.
        lengths: int32 `[batch]`.
        predicates: int32; 1 at predicates and 0 at other words.
        heads: int32, counted from 1, with 0 for a root.
        relations: string.
        pos: string; for training only.
        tags: string `[frames, tokens]`, ordered by sentence and predicate; for training only.
        totals: For training only.
        cached: The output of each frozen embedder, if it is already computed.
        rolesets: string `[frames]`, ordered like `tags`; for training only.
        extras: For each further task by name, string labels; a frame's stands at its predicate.
            For training only.
        runners_up: `SoftLabels`; for distillation only.
    """

    words: Any
    lengths: Any
    predicates: Any
    heads: Any
    relations: Any
    pos: Any = ()
    tags: Any = ()
    totals: Any = ()
    cached: tuple[Any, ...] = ()
    rolesets: Any = ()
    extras: Any = ()
    runners_up: Any = ()


def make_batch(sentences: Sequence[Sentence]) -> Batch:
    """Returns the words of `sentences`, with the predicates and parses that they have."""
    width = max(map(len, sentences))
    return Batch(
        words=_pad([s.words for s in sentences], width, ""),
        lengths=np.array([len(s) for s in sentences], np.int32),
        predicates=_pad([_predicate_flags(s) for s in sentences], width, UNKNOWN),
        heads=_pad([s.heads for s in sentences], width, UNKNOWN),
        relations=_pad([s.relations for s in sentences], width, ""),
    )


def make_training_batch(
    sentences: Sequence[Sentence], totals: Totals, tasks: Sequence[str] = ()
) -> Batch:
    """Returns `make_batch` with the targets added, among them those of the further `tasks`."""
    width = max(map(len, sentences))
    frames = [frame for sentence in sentences for frame in sentence.frames or ()]
    return make_batch(sentences)._replace(
        heads=_pad([s.heads or s.known_heads for s in sentences], width, UNKNOWN),
        pos=_pad([s.pos for s in sentences], width, ""),
        tags=_pad([frame.tags for frame in frames], width, ""),
        rolesets=np.array([frame.roleset or "" for frame in frames], object),
        totals=totals,
        extras={t: _pad([_extra_labels(s, t) for s in sentences], width, "") for t in tasks} or (),
    )


def soft_labels_of(sentences: Sequence[Sentence]) -> SoftLabels:
    """Returns the runners-up of a training batch's sentences."""
    found: dict[str, list[Any]] = {"head": [], "tag": [], "roleset": []}
    first_frame = 0
    for number, sentence in enumerate(sentences):
        for kind, frame, *rest in sentence.runners_up:
            found[kind].append((number if kind == "head" else first_frame + frame, *rest))
        first_frame += len(sentence.frames or ())

    def as_arrays(kind: str, label_type: type) -> RunnersUp:
        types = enumerate((np.int32, np.int32, label_type, np.float32))
        return RunnersUp(*(np.array([one[n] for one in found[kind]], dtype) for n, dtype in types))

    return SoftLabels(
        as_arrays("head", np.int32), as_arrays("tag", object), as_arrays("roleset", object)
    )


def _extra_labels(sentence: Sentence, task: str) -> Sequence[str]:
    if sentence.extras and task in sentence.extras:
        return sentence.extras[task]
    labels = [""] * len(sentence)
    for frame in sentence.frames or ():
        labels[frame.predicate] = (frame.extras or {}).get(task, "")
    return labels


def _count_heads(sentence: Sentence) -> int:
    return len(sentence.heads or ()) + sum(head != UNKNOWN for head in sentence.known_heads or ())


def _predicate_flags(sentence: Sentence) -> list[int] | None:
    if sentence.frames is None:
        return None
    flags = [0] * len(sentence)
    for position in sentence.undecided:
        flags[position] = UNKNOWN
    for frame in sentence.frames:
        flags[frame.predicate] = 1
    return flags


def _pad(rows: Sequence[Sequence[Any] | None], width: int, filler: str | int) -> np.ndarray:
    padded = np.full((len(rows), width), filler, object if isinstance(filler, str) else np.int32)
    for target, row in zip(padded, rows, strict=True):
        if row:
            target[: len(row)] = row
    return padded
