"""The parts of a SavedModel that serve its entity linker. docs/export.md lists their tensors.

Bytes travel as base64, which is a third of the size of a JSON list of their numbers.
"""

import base64
from typing import Any

import tensorflow as tf

from lisa_tf.features.linker_inputs import (
    ATTRIBUTE_VALUES,
    ATTRIBUTES,
    CANDIDATES,
    PAIR_BYTES,
    LinkerInputs,
)
from lisa_tf.labeler.backends.protocol import OK
from lisa_tf.models.linker import Linker

_INPUTS = [
    tf.TensorSpec([None, None], tf.string, "vectors"),
    tf.TensorSpec([None, None, None], tf.int32, "attributes"),
    tf.TensorSpec([None, None, None], tf.int32, "candidates"),
    tf.TensorSpec([None, None], tf.string, "pairs"),
    tf.TensorSpec([None], tf.int32, "lengths"),
]


def encode_vectors(linker: Linker, word_states: tf.Tensor) -> tf.Tensor:
    """Returns string `[batch, tokens]`: the linker's vector of each word."""
    unsigned = tf.cast(linker.project(word_states), tf.int32) % 256
    characters = tf.gather(tf.constant([bytes([value]) for value in range(256)]), unsigned)
    return tf.io.encode_base64(tf.strings.reduce_join(characters, -1), pad=True)


def make_link_signature(linker: Linker) -> Any:
    """Returns the function `link`. Each item of its batch is a window of one document."""

    @tf.function(input_signature=_INPUTS, autograph=False)
    def link(
        vectors: tf.Tensor,
        attributes: tf.Tensor,
        candidates: tf.Tensor,
        pairs: tf.Tensor,
        lengths: tf.Tensor,
    ) -> dict[str, tf.Tensor]:
        # A server may batch several clients' requests, so no item may make the whole call fail.
        widths = [tf.shape(tensor)[1] for tensor in (vectors, attributes, candidates, pairs)]
        width, count = tf.reduce_min(widths), tf.shape(lengths)[0]
        numbers, vectors_fit = _decode(vectors[:, :width], linker.vector_width, tf.int8)
        bits, pairs_fit = _decode(pairs[:, :width], CANDIDATES * PAIR_BYTES, tf.uint8)
        is_padding = ~tf.sequence_mask(lengths, width)
        is_ok = tf.reduce_all((vectors_fit & pairs_fit) | is_padding, 1) & (lengths <= width)

        # The linker reads the windows end to end, so each one's rows start further on.
        starts = (tf.range(count) * width)[:, None, None]
        candidates = _with_columns(candidates[:, :width], CANDIDATES)
        exists = (candidates >= 0) & (candidates < tf.minimum(lengths, width)[:, None, None])
        attributes = _with_columns(attributes[:, :width], ATTRIBUTES)
        attributes = tf.clip_by_value(attributes, 0, ATTRIBUTE_VALUES - 1)
        inputs = LinkerInputs(
            tf.reshape(numbers, [-1, linker.vector_width]),
            tf.reshape(attributes, [-1, ATTRIBUTES]),
            tf.reshape(tf.where(exists, candidates + starts, -1), [-1, CANDIDATES]),
            tf.reshape(bits, [-1, CANDIDATES, PAIR_BYTES]),
        )
        outputs = {
            name: tf.reshape(values, [count, width, *values.shape[1:]])
            for name, values in linker.link(inputs)._asdict().items()
        }
        rows = outputs["antecedents"]
        outputs["antecedents"] = tf.where(rows < 0, -1, rows - starts)
        return {**outputs, "status": tf.where(is_ok, OK, "malformed")}

    return link


def _with_columns(values: tf.Tensor, count: int) -> tf.Tensor:
    """Cuts or pads the last axis. One item that is too wide widens its whole batch."""
    return tf.pad(values, [[0, 0], [0, 0], [0, count]], constant_values=-1)[..., :count]


def _decode(texts: tf.Tensor, size: int, dtype: tf.DType) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the `size` bytes in each string, and whether it had them. If not, they are zeros."""
    zeros = base64.urlsafe_b64encode(bytes(size))
    padding = zeros.count(b"=")
    fits = tf.strings.length(texts) == len(zeros)
    # The bits that are left over in the last character must be zero.
    last = ("[-_A-Za-z0-9]", "[AEIMQUYcgkosw048]=", "[AQgw]==")[padding]
    fits &= tf.strings.regex_full_match(texts, "[-_A-Za-z0-9]*" + last)
    data = tf.io.decode_base64(tf.where(fits, texts, zeros))
    return tf.io.decode_raw(data, dtype, fixed_length=size), fits
