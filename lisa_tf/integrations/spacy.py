"""A spaCy component: `nlp.add_pipe("lisa_tf")`. It sets `Doc._.frames` and `Doc._.entities`."""

import logging
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

import lisa_tf
from lisa_tf.corpus.results import FrameResult, to_result
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.blocks import find_blocks
from lisa_tf.documents.document import Document
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.filters import frame_filter

__all__ = ["RoleLabeler"]

logger = logging.getLogger(__name__)


class RoleLabeler:
    """Labels a `Doc`'s own tokens and sentences. A `Doc` with no boundaries is one sentence.

    Args:
        kinds, drop_empty: As in `Labeler.label`.
        entities: Set `Doc._.entities`, and `Token._.entity` on the head of each mention.
    """

    def __init__(
        self,
        labeler: Labeler,
        kinds: Collection[str] | None = None,
        drop_empty: bool = False,
        entities: bool = True,
    ) -> None:
        self.labeler = labeler
        self.entities = entities
        self._select = frame_filter(kinds, drop_empty)
        for owner, name in ((Doc, "frames"), (Doc, "entities"), (Token, "entity")):
            if not owner.has_extension(name):
                owner.set_extension(name, default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Yields each `Doc` with its frames and entities."""
        for docs in minibatch(stream, batch_size):
            split = list(map(_sentences, docs))
            documents = map(_to_document, docs, split)
            labelled = self.labeler.annotate_documents(documents, self.entities)
            for doc, sentences, document in zip(docs, split, labelled, strict=True):
                doc._.frames = []
                for tokens, sentence in zip(sentences, document.sentences or (), strict=True):
                    if sentence.error:
                        message = "Not labelled from token %d: %s."
                        logger.warning(message, tokens[0].i, sentence.error)
                    frames = to_result(self._select(sentence)).get("frames", [])
                    doc._.frames += [_within(tokens, frame) for frame in frames]
                if document.entities is not None:
                    _set_entities(doc, sentences, document)
            yield from docs


@Language.factory(
    "lisa_tf",
    default_config={"model": "bundled", "kinds": None, "drop_empty": False, "entities": True},
    assigns=["doc._.frames", "doc._.entities", "token._.entity"],
)
def make_labeler(
    nlp: Language, name: str, model: str, kinds: list[str] | None, drop_empty: bool, entities: bool
) -> RoleLabeler:
    """Opens a model for a pipeline."""
    return RoleLabeler(lisa_tf.load(model), kinds, drop_empty, entities)


def _to_document(doc: Doc, sentences: list[list[Token]]) -> Document:
    text, own = doc.text, []
    for tokens in sentences:
        start = tokens[0].idx
        offsets = tuple((token.idx - start, token.idx + len(token) - start) for token in tokens)
        words = tuple(token.text for token in tokens)
        end = start + offsets[-1][1]
        own.append(Sentence(words, text=text[start:end], offsets=offsets, start=start))
    return Document(None, text, tuple(find_blocks(text)), sentences=tuple(own))


def _set_entities(doc: Doc, sentences: list[list[Token]], document: Document) -> None:
    """Sets plain data, with positions in the whole `Doc`, so that it survives `DocBin`."""
    doc._.entities, mentions = [], document.mentions or ()
    for entity in document.entities or ():
        spans = []
        for mention in (mentions[index] for index in entity.mentions):
            tokens = sentences[mention.sentence]
            span, head = (
                doc[tokens[mention.start].i : tokens[mention.end - 1].i + 1],
                tokens[mention.head],
            )
            spans.append({"start": span.start, "end": span.end, "head": head.i, "text": span.text})
            head._.entity = entity.name
        doc._.entities.append({"name": entity.name, "type": entity.type, "mentions": spans})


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
