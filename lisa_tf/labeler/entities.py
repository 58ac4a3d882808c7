"""Scores a labeler's entities against texts that are annotated with coreference."""

from collections.abc import Iterator, Sequence

from lisa_tf.corpus.coreference import CoreferenceText
from lisa_tf.documents.document import Document
from lisa_tf.documents.parts import PART_CHARACTERS
from lisa_tf.errors import CorpusError, ModelError
from lisa_tf.labeler.labeler import NO_LINKER_CURE, Labeler
from lisa_tf.scoring.entities.scores import EntityScores, score_entities


def evaluate_entities(labeler: Labeler, texts: Sequence[CoreferenceText]) -> EntityScores:
    """Labels the raw texts, and compares their entities with the annotation."""
    if not labeler.linker:
        raise ModelError("this model has no entity linker", NO_LINKER_CURE)
    return score_entities(texts, labeler.annotate_documents(split_texts(labeler, texts)))


def split_texts(labeler: Labeler, texts: Sequence[CoreferenceText]) -> Iterator[Document]:
    """Yields one document for each text, split into sentences by the labeler."""
    for text in texts:
        if len(text.text) > PART_CHARACTERS:
            cause = f"the document {text.id} is past the limit of {PART_CHARACTERS:,} characters"
            raise CorpusError(cause, "Mark where each document starts, or divide this one.")
    return labeler.split(Document(text.id, text.text) for text in texts)
