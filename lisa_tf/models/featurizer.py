"""From a batch of strings to the integers that a network reads, and that its losses need."""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf

from lisa_tf.features.batch import NOT_GIVEN, Batch, SoftLabels
from lisa_tf.features.graph.rolesets import FromLexicon, FromRules
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.labels import Labels
from lisa_tf.features.rules.spelling import STRAIGHT_QUOTES
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.models.heads.base import Head
from lisa_tf.models.records import Example, Inputs, Targets


class Featurizer:
    """Holds a model's vocabularies. It uses no weights, so it can run in the input pipeline."""

    def __init__(
        self,
        labels: Labels,
        embedder: Embedder,
        rolesets: FromLexicon | FromRules | None,
        heads: Mapping[str, Head],
    ) -> None:
        self.pos, self.relations, self.tags = map(
            Vocabulary, (labels.pos, labels.relations, labels.tags)
        )
        self.rolesets = rolesets
        self._embedder = embedder
        self._heads = heads

    def words(self, batch: Batch) -> Any:
        """Returns the embedder's features."""
        return self._embedder.find_features(batch.words, batch.lengths, batch.cached)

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
        frames = tf.cast(tf.where(batch.predicates == 1), tf.int32)
        rolesets: Any = ()
        if self.rolesets:
            rolesets = self.rolesets.targets(tf.gather_nd(batch.words, frames), batch.rolesets)
        extras = tuple(head.targets(batch.extras[task]) for task, head in self._heads.items())
        runners_up = batch.runners_up and self._to_ids(batch.runners_up)
        tags = self.tags.to_ids(batch.tags)
        return Targets(frames, tags, rolesets, batch.totals, extras, runners_up)

    def _to_ids(self, soft: SoftLabels) -> SoftLabels:
        """Only a model with a lexicon learns from the rolesets."""
        heads, tags, rolesets = soft
        ids = tf.fill(tf.shape(rolesets.labels), -1)
        if isinstance(self.rolesets, FromLexicon):
            ids = self.rolesets.targets(None, rolesets.labels)
        tags = tags._replace(labels=self.tags.to_ids(tags.labels))
        return SoftLabels(heads, tags, rolesets._replace(labels=ids))

    def example(self, batch: Batch) -> Example:
        """Returns all that a training step reads."""
        return Example(self.words(batch), self.inputs(batch, with_pos=True), self.targets(batch))


def token_mask(batch: Batch) -> tf.Tensor:
    """Returns bool `[batch, tokens]`, false at padding."""
    return tf.sequence_mask(batch.lengths, tf.shape(batch.words)[1])


def straighten_quotes(words: tf.Tensor) -> tf.Tensor:
    """Returns words with the quotes that English treebanks have."""
    for pattern, straight in STRAIGHT_QUOTES:
        words = tf.strings.regex_replace(words, pattern, straight)
    return words
