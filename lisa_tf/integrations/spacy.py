"""A spaCy component: `nlp.add_pipe("lisa_tf")`. It sets `Doc._.frames`."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

import lisa_tf
from lisa_tf.corpus.results import FrameResult
from lisa_tf.labeler import Labeler

__all__ = ["RoleLabeler"]

logger = logging.getLogger(__name__)


class RoleLabeler:
    """Labels a `Doc`'s own tokens and sentences. A `Doc` with no boundaries is one sentence.

    Args:
        options: Those of `Labeler.pipe`.
    """

    def __init__(self, labeler: Labeler, **options: Any) -> None:
        self.labeler = labeler
        self.options = options
        if not Doc.has_extension("frames"):
            Doc.set_extension("frames", default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Yields each `Doc` with its frames."""
        for docs in minibatch(stream, batch_size):
            sentences = [tokens for doc in docs for tokens in _sentences(doc)]
            words = ([token.text for token in tokens] for tokens in sentences)
            results = self.labeler.pipe(words, **self.options)
            for doc in docs:
                doc._.frames = []
            for tokens, result in zip(sentences, results, strict=True):
                if "error" in result:
                    logger.warning("Not labelled from token %d: %s.", tokens[0].i, result["error"])
                tokens[0].doc._.frames += [_within(tokens, f) for f in result.get("frames", [])]
            yield from docs


@Language.factory(
    "lisa_tf",
    default_config={"model": "bundled", "kinds": None, "drop_empty": False},
    assigns=["doc._.frames"],
)
def make_labeler(
    nlp: Language, name: str, model: str, kinds: list[str] | None, drop_empty: bool
) -> RoleLabeler:
    """Opens a model for a pipeline."""
    return RoleLabeler(lisa_tf.load(model), kinds=kinds, drop_empty=drop_empty)


def _sentences(doc: Doc) -> list[list[Token]]:
    spans = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    sentences = ([token for token in span if not token.is_space] for span in spans)
    return [tokens for tokens in sentences if tokens]


def _within(tokens: list[Token], frame: FrameResult) -> dict[str, Any]:
    """Returns a frame without its tags, and with positions in the whole `Doc`."""
    arguments = []
    for argument in frame["arguments"]:
        span = tokens[0].doc[tokens[argument["start"]].i : tokens[argument["end"] - 1].i + 1]
        arguments.append({**argument, "start": span.start, "end": span.end, "text": span.text})
    kept = {name: value for name, value in frame.items() if name != "tags"}
    return {**kept, "predicate": tokens[frame["predicate"]].i, "arguments": arguments}
