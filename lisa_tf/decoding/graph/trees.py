"""Finds dependency trees in arc scores, and converts between heads and attention.

Heads count from 1, with 0 for a root and -1 where unknown. In attention a root attends to itself.
"""

from collections.abc import Callable
from typing import Any

import tensorflow as tf
import tensorflow_text as tf_text

from lisa_tf.ops import replaceable


def to_positions(heads: tf.Tensor) -> tf.Tensor:
    """Returns the position, from 0, that each word attends to; -1 stays -1."""
    own = tf.range(tf.shape(heads)[1])
    return tf.where(heads == 0, own, tf.maximum(heads - 1, -1))


def to_heads(positions: tf.Tensor) -> tf.Tensor:
    """Reverses `to_positions`."""
    own = tf.range(tf.shape(positions)[1])
    return tf.where(positions == own, 0, tf.where(positions < 0, -1, positions + 1))


def to_attention(heads: tf.Tensor, dtype: tf.DType = tf.float32) -> tf.Tensor:
    """Returns one-hot `[batch, dependent, head]`, with a row of zeros for an unknown head."""
    return tf.one_hot(to_positions(tf.cast(heads, tf.int32)), tf.shape(heads)[1], dtype=dtype)


def best_trees(logits: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """Returns the heads of the best tree with one root for `[batch, dependent, head]` logits."""
    scores = tf.nn.log_softmax(tf.cast(tf.stop_gradient(logits), tf.float32))
    # The solver treats an arc that is not finite as absent, and fails if no tree remains.
    scores = tf.where(tf.math.is_finite(scores), scores, -1e9)
    _, positions = tf_text.max_spanning_tree(tf.maximum(lengths, 1), scores)
    return tf.where(tf.sequence_mask(lengths, tf.shape(logits)[1]), to_heads(positions), -1)


@replaceable
def choose_heads(
    arcs: tf.Tensor,
    given: tf.Tensor,
    lengths: tf.Tensor,
    search: Callable[[tf.Tensor, tf.Tensor], tf.Tensor],
) -> tf.Tensor:
    """Returns the `given` heads of each sentence that has them all, and searches for the rest."""
    is_padding = ~tf.sequence_mask(lengths, tf.shape(given)[1])
    is_given = tf.reduce_all((given >= 0) | is_padding, 1) & (lengths > 0)
    # A sentence with a parse of its own counts as empty, so that no tree is searched for it.
    return tf.where(is_given[:, None], given, search(arcs, tf.where(is_given, 0, lengths)))


def likeliest_heads(logits: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """Returns each word's best head, with the first word of each cycle made a root.

    Training uses it in place of `best_trees`, which cannot run on a GPU.
    """
    positions = tf.argmax(logits, -1, tf.int32)
    tokens = tf.shape(positions)[1]
    own = tf.broadcast_to(tf.range(tokens), tf.shape(positions))

    # `ahead` is `reach` steps up from each word, and `first` the first of the words on the way.
    def double(reach: tf.Tensor, ahead: tf.Tensor, first: tf.Tensor) -> Any:
        further, beyond = (tf.gather(part, ahead, batch_dims=1) for part in (ahead, first))
        return 2 * reach, further, tf.minimum(first, beyond)

    _, ahead, first = tf.while_loop(lambda reach, *_: reach < tokens, double, (1, positions, own))
    # By now every path has reached a cycle. A root is a cycle of one word.
    is_root = tf.gather(first, ahead, batch_dims=1) == own
    return tf.where(tf.sequence_mask(lengths, tokens), tf.where(is_root, 0, positions + 1), -1)
