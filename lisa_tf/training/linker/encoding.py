"""Runs the frozen model over annotated texts once, and keeps the states that the linker reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lisa_tf.corpus.coreference import CoreferenceText
from lisa_tf.documents.document import Document
from lisa_tf.errors import ModelError
from lisa_tf.events.entities.linking import Candidates
from lisa_tf.events.entities.words import Kind
from lisa_tf.features.batch import Batch
from lisa_tf.features.linker_inputs import LinkerInputs, Links, Thresholds
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.backends.protocol import Backend
from lisa_tf.labeler.entities import split_texts
from lisa_tf.labeler.loading import load_with_states
from lisa_tf.progress import progress_bar
from lisa_tf.training.linker.examples import Example, make_examples

_CURE = "Choose a single model that tags, parses and finds predicates, such as bundled."


def open_encoder(model: Path) -> Labeler:
    """Returns a labeler whose sentences' `vectors` are the encoder's states themselves."""
    labeler = load_with_states(model)
    if not labeler.abilities.parses or labeler.abilities.needs_predicates:
        raise ModelError("a linker cannot be trained on this model", _CURE, model)
    labeler.linker = _States(model)
    return labeler


def encode(
    encoder: Labeler, texts: Sequence[CoreferenceText], name: str, with_frames: bool = True
) -> Iterator[Document]:
    """Yields each text as a labelled document, with the states of its words."""

    def prepare(document: Document) -> Document:
        # Saying that there are no predicates spares the model their roles.
        bare = tuple(replace(sentence, frames=()) for sentence in document.sentences or ())
        return document if with_frames else replace(document, sentences=bare)

    documents = encoder.annotate_sentences_of(map(prepare, split_texts(encoder, texts)), True)
    with progress_bar(f"encode {name}", len(texts), "document") as bar:
        for document in documents:
            yield document
            bar.update()


def encode_examples(encoder: Labeler, texts: Sequence[CoreferenceText], name: str) -> list[Example]:
    """Returns the training examples of some texts."""
    examples: list[Example] = []
    for text, document in zip(texts, encode(encoder, texts, name, False), strict=True):
        found = Candidates.of(document)
        if any(phrase.kind != Kind.SPEAKER for phrase in found.phrases):
            examples += make_examples(text, found, found.vectors())
    return examples


class _States:
    """Stands in for a linker, and passes the states on without projecting them."""

    thresholds, vector_width = Thresholds(), 0

    def __init__(self, model: Path) -> None:
        self._model = model

    def annotate(self, backend: Backend, batch: Batch) -> dict[str, np.ndarray]:
        outputs = backend(batch)
        if not {"word_states", "pos", "relations"} <= outputs.keys():
            raise ModelError("a linker cannot be trained on this model", _CURE, self._model)
        return outputs | {"vectors": outputs["word_states"].astype(np.float16)}

    def link(self, inputs: LinkerInputs) -> Links:
        raise NotImplementedError("only the encoder has run")
