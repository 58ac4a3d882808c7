"""The graph's tokenizer, for a labeler in this process."""

from collections.abc import Sequence

import tensorflow as tf

from lisa_tf.corpus.sentence import Offsets
from lisa_tf.features.graph.tokenizer import tokenize
from lisa_tf.labeler.backends.tensorflow_threads import refuse_fork


def find_words(texts: Sequence[str]) -> list[Offsets]:
    """Returns the start and end of each word of each text."""
    refuse_fork()
    pairs, bounds = (part.numpy().tolist() for part in _offsets(tf.constant(texts, tf.string)))
    return [tuple(map(tuple, pairs[bounds[n] : bounds[n + 1]])) for n in range(len(texts))]


@tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
def _offsets(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    _, starts, ends = tokenize(texts)
    return tf.stack([starts.values, ends.values], 1), starts.row_splits
