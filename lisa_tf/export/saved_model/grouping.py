"""Labels a batch in groups of similar length, within the graph.

TF Serving merges all waiting requests into one batch. Without groups, one long sentence would pad
all the others to its length, and memory would grow with the batch.
"""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from lisa_tf.export.saved_model.guards import count_characters
from lisa_tf.features.batch import Batch
from lisa_tf.features.batching import CHARACTERS_PER_TOKEN
from lisa_tf.labeler.backends.live import batch_spec

Outputs = dict[str, tf.Tensor]

FILLERS = {tf.string: "", tf.int32: -1, tf.float32: 0.0}
_GROUP_TOKENS = 1000


def in_groups(annotate: Callable[[Batch], Outputs], batch: Batch) -> Outputs:
    """Returns `annotate(batch)`, with no more padding than the longest sentence needs."""
    compiled = tf.function(annotate, input_signature=[batch_spec()], autograph=False)
    examples = compiled.get_concrete_function().structured_outputs
    sizes = tf.maximum(batch.lengths, count_characters(batch.words) // CHARACTERS_PER_TOKEN)
    order = tf.argsort(sizes, direction="DESCENDING", stable=True)

    def label_group(start: tf.Tensor, collected: dict[str, Any]) -> Any:
        count = tf.maximum(_GROUP_TOKENS // tf.maximum(sizes[order[start]], 1), 1)
        rows = order[start : start + count]
        lengths = tf.gather(batch.lengths, rows)
        width = tf.maximum(tf.reduce_max(lengths), 1)
        columns = ("words", "predicates", "heads", "relations")
        group = {name: tf.gather(getattr(batch, name), rows)[:, :width] for name in columns}
        outputs = compiled(Batch(lengths=lengths, **group))
        return start + count, {name: _append(collected[name], outputs[name]) for name in outputs}

    start = 0, {name: _new_lists(example) for name, example in examples.items()}
    _, collected = tf.while_loop(
        lambda start, _: start < tf.size(order), label_group, start, parallel_iterations=1
    )
    places = tf.math.invert_permutation(order)
    return {name: tf.gather(_padded(*lists), places) for name, lists in collected.items()}


def _new_lists(example: tf.Tensor) -> tuple[tf.TensorArray, ...]:
    """Returns empty lists to collect an output in, as a ragged tensor.

    The groups' outputs differ in shape. So one list holds the flat values, and the others hold
    the row lengths along each inner axis.
    """
    types = [example.dtype] + [tf.int32] * (example.shape.rank - 1)
    options = {"dynamic_size": True, "infer_shape": False, "element_shape": [None]}
    return tuple(tf.TensorArray(t, 1, **options).write(0, tf.zeros([0], t)) for t in types)


def _append(lists: tuple[tf.TensorArray, ...], values: tf.Tensor) -> tuple[tf.TensorArray, ...]:
    shape = tf.shape(values)
    parts = [values, *(tf.fill(shape[:axis], shape[axis]) for axis in range(1, len(lists)))]
    pairs = zip(lists, parts, strict=True)
    return tuple(array.write(array.size(), tf.reshape(part, [-1])) for array, part in pairs)


def _padded(values: tf.TensorArray, *lengths: tf.TensorArray) -> tf.Tensor:
    nested = [array.concat() for array in lengths]
    ragged = tf.RaggedTensor.from_nested_row_lengths(values.concat(), nested, validate=False)
    return ragged.to_tensor(FILLERS[values.dtype]) if nested else ragged
