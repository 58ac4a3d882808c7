"""The parsing task on a `Reading`, for ensembles and for models that implement `read`."""

from collections.abc import Callable

import tensorflow as tf

from lisa_tf.decoding.graph.trees import best_trees, to_positions
from lisa_tf.features.batch import Batch
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.models.model import Reading
from lisa_tf.models.network import choose_heads
from lisa_tf.ops import cross_entropy


def read_arcs(
    logits: tf.Tensor, batch: Batch, reading: Reading, weight: float = 1.0, training: bool = False
) -> None:
    """Sets `reading.heads` from `[batch, dependent, head]` logits, unless the batch has heads."""
    if training:
        losses = cross_entropy(logits, to_positions(batch.heads))
        reading.losses["arcs"] = weight * tf.reduce_sum(losses) / batch.totals.parsed
    reading.arcs = logits
    reading.heads = choose_heads(logits, batch.heads, batch.lengths, best_trees)


def read_relations(
    scorer: Callable[[tf.Tensor], tf.Tensor],
    vocabulary: Vocabulary,
    batch: Batch,
    reading: Reading,
    weight: float = 1.0,
    training: bool = False,
) -> tf.Tensor:
    """Sets the relations to `reading.heads`, and returns their probabilities, one-hot if given."""
    reading.score_relations = scorer
    logits = scorer(reading.heads)
    given = vocabulary.to_ids(batch.relations)
    if training:
        losses = cross_entropy(logits, given)
        reading.losses["relations"] = weight * tf.reduce_sum(losses) / batch.totals.parsed
    own = vocabulary.to_strings(tf.argmax(logits, -1, tf.int32))
    reading.relations = tf.where(batch.relations != "", batch.relations, own)
    one_hot = tf.one_hot(given, len(vocabulary), dtype=logits.dtype)
    return tf.where(given[..., None] >= 0, one_hot, tf.nn.softmax(logits))
