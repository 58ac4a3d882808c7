"""From a batch of strings to the integers that a network reads, and that its losses need."""

from typing import Any, NamedTuple

import tensorflow as tf

from lisa_tf.features.batch import NOT_GIVEN, Batch, Totals
from lisa_tf.features.graph.rolesets import FromLexicon, FromRules
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.labels import Labels
from lisa_tf.features.rules.spelling import STRAIGHT_QUOTES
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.embedders.on_strings import features_of
from lisa_tf.models.model import predicates_of, token_mask
from lisa_tf.models.network import Inputs


class Targets(NamedTuple):
    """The gold ids that `Inputs` does not hold.

    Attributes:
        frames: `[frames, 2]`: a sentence, and a predicate's position in it.
        tags: `[frames, tokens]`.
        rolesets: What the `targets` of `FromLexicon` or `FromRules` returns.
    """

    frames: tf.Tensor
    tags: tf.Tensor
    rolesets: Any
    totals: Totals


class Example(NamedTuple):
    """All that a training step reads. `words` holds the features of the embedder."""

    words: Any
    inputs: Inputs
    targets: Targets


class Featurizer:
    """It has no weights, so it can run in the input pipeline. Its vocabularies name results."""

    def __init__(
        self, labels: Labels, embedder: Embedder, rolesets: FromLexicon | FromRules | None
    ) -> None:
        self.pos, self.relations, self.tags = map(
            Vocabulary, (labels.pos, labels.relations, labels.tags)
        )
        self.rolesets = rolesets
        self._embedder = embedder

    def inputs(self, batch: Batch, with_pos: bool = False) -> Inputs:
        """Returns what a network reads besides the embedder's vectors."""
        mask, relations = token_mask(batch), self.relations.to_ids(batch.relations)
        return Inputs(
            batch.lengths,
            mask,
            batch.predicates,
            batch.heads,
            tf.where(batch.relations == "", NOT_GIVEN, relations),
            self.pos.to_ids(batch.pos) if with_pos else tf.fill(tf.shape(mask), -1),
            self.rolesets.entries(batch.words, mask) if self.rolesets else (),
        )

    def targets(self, batch: Batch) -> Targets:
        """Returns the gold ids of a training batch's frames."""
        frames = predicates_of(batch)
        rolesets: Any = ()
        if self.rolesets:
            rolesets = self.rolesets.targets(tf.gather_nd(batch.words, frames), batch.rolesets)
        return Targets(frames, self.tags.to_ids(batch.tags), rolesets, batch.totals)

    def example(self, batch: Batch) -> Example:
        """Returns all that a training step reads."""
        words = features_of(self._embedder, batch.words, batch.lengths, batch.cached)
        return Example(words, self.inputs(batch, with_pos=True), self.targets(batch))


def straighten_quotes(words: tf.Tensor) -> tf.Tensor:
    """Returns words with the quotes that English treebanks have."""
    for pattern, straight in STRAIGHT_QUOTES:
        words = tf.strings.regex_replace(words, pattern, straight)
    return words
