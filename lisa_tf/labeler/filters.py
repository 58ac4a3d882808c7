"""Leaves out the frames that a caller does not want."""

from collections.abc import Callable, Collection
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import KINDS, argument_spans, kind_of
from lisa_tf.errors import LisaError, ModelError


def frame_filter(kinds: Collection[str] | None, drop_empty: bool) -> Callable[[Sentence], Sentence]:
    """Returns a function that keeps a sentence's wanted frames; see `Labeler.label`."""
    if kinds is not None and not set(kinds) <= set(KINDS):
        raise LisaError(f"the kinds of predicate are {kinds!r}", f"List any of {', '.join(KINDS)}.")

    def select(sentence: Sentence) -> Sentence:
        if not sentence.frames:
            return sentence
        frames = [f for f in sentence.frames if not drop_empty or argument_spans(f.tags)]
        if kinds is not None and set(kinds) != set(KINDS):
            if sentence.pos is None:
                cure = "Ask for all kinds, or put a parser with a tagger in front."
                raise ModelError("the model has no POS tags to tell kinds of predicate by", cure)
            frames = [frame for frame in frames if kind_of(sentence.pos[frame.predicate]) in kinds]
        return replace(sentence, frames=tuple(frames))

    return select
