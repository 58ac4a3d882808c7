"""Leaves out the frames that a caller does not want."""

from collections.abc import Callable, Collection
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import argument_spans
from lisa_tf.errors import LisaError, ModelError

# How the tags of the Penn Treebank and of Universal Dependencies begin.
_TAGS = {
    "verb": ("VB", "MD", "VERB", "AUX"),
    "noun": ("NN", "NOUN", "PROPN"),
    "adjective": ("JJ", "ADJ"),
}
KINDS = (*_TAGS, "other")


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


def kind_of(tag: str) -> str:
    """Returns which of `KINDS` a predicate with this POS tag is."""
    return next((kind for kind, starts in _TAGS.items() if tag.startswith(starts)), "other")
