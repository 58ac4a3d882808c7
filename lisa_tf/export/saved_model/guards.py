"""Finds the items of a request that must not reach the model, so that each fails alone."""

from typing import Any

import tensorflow as tf

from lisa_tf.corpus.sentence import COUNTED_CHARACTERS, MAX_CHARACTERS, MAX_TOKENS
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import UNKNOWN, Batch
from lisa_tf.labeler.backends.protocol import OK


def screen(
    request: Batch, use_predicates: tf.Tensor, use_parse: tf.Tensor, abilities: Abilities
) -> tuple[Batch, tf.Tensor]:
    """Returns a batch that is safe to label, and each item's status. A faulty item is left empty.

    TF Serving pads a batch with a tensor's first element, so only `lengths` tells what is padding.
    """
    lengths = request.lengths
    width = tf.clip_by_value(tf.shape(request.words)[1], 1, MAX_TOKENS)
    mask = tf.sequence_mask(lengths, width)

    def fit(values: tf.Tensor, keep: tf.Tensor, filler: Any) -> tf.Tensor:
        missing = tf.maximum(width - tf.shape(values)[1], 0)
        values = tf.pad(values[:, :width], [[0, 0], [0, missing]], constant_values=filler)
        return tf.where(keep, values, filler)

    def is_short(values: tf.Tensor) -> tf.Tensor:
        return lengths > tf.shape(values)[1]

    def as_text(values: tf.Tensor, keep: tf.Tensor) -> tf.Tensor:
        return tf.strings.unicode_transcode(fit(values, keep, ""), "UTF-8", "UTF-8")

    words, heads = as_text(request.words, mask), fit(request.heads, mask, 0)
    faults = {
        "too_long": (lengths > MAX_TOKENS) | (count_characters(words) > MAX_CHARACTERS),
        "bad_length": (lengths < 0)
        | is_short(request.words)
        | (use_predicates & is_short(request.predicates))
        | (use_parse & is_short(request.heads)),
        "bad_parse": use_parse & ~_is_forest(heads, lengths),
        "needs_predicates": (lengths > 0) & ~use_predicates & abilities.needs_predicates,
        "needs_parse": (lengths > 0) & ~use_parse & abilities.needs_parse,
    }
    status = tf.fill(tf.shape(lengths), OK)
    for name, is_faulty in reversed(faults.items()):
        status = tf.where(is_faulty, name, status)
    mask &= (status == OK)[:, None]
    flags = tf.cast(request.predicates > 0, tf.int32)
    batch = Batch(
        words=tf.where(mask, words, ""),
        lengths=tf.where(status == OK, lengths, 0),
        predicates=fit(flags, mask & use_predicates[:, None], UNKNOWN),
        heads=tf.where(mask & use_parse[:, None], heads, UNKNOWN),
        relations=as_text(request.relations, mask & use_parse[:, None]),
    )
    return batch, status


def count_characters(words: tf.Tensor) -> tf.Tensor:
    """Returns int32 `[batch]`: the size of each sentence, as `MAX_CHARACTERS` counts it."""
    return tf.reduce_sum(tf.minimum(tf.strings.length(words, "UTF8_CHAR"), COUNTED_CHARACTERS), 1)


def _is_forest(heads: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """Returns bool `[batch]`: whether the heads are in range and have no cycle.

    By pointer jumping, every word that is not in or below a cycle ends up above a root, at 0.
    """
    in_range = (heads >= 0) & (heads <= lengths[:, None]) & (heads <= tf.shape(heads)[1])
    above = tf.pad(tf.where(in_range, heads, 0), [[0, 0], [1, 0]])
    for _ in range(MAX_TOKENS.bit_length()):
        above = tf.gather(above, above, batch_dims=1)
    return tf.reduce_all(in_range & (above[:, 1:] == 0), 1)
