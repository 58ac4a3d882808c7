"""Decodes a model's `Reading` into the padded outputs that docs/export.md lists."""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf

from lisa_tf.features.batch import WORD, Batch, output_name
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.models.featurizer import token_mask
from lisa_tf.models.heads.base import Head
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.models.records import Reading


def decode_reading(
    reading: Reading,
    batch: Batch,
    decoder: RoleDecoder | None,
    heads: Mapping[str, Head],
    with_scores: bool = False,
) -> dict[str, tf.Tensor]:
    """Returns each output by name. Its first axis is the batch."""
    mask = token_mask(batch)
    of_words = {name: getattr(reading, name) for name in ("pos", "heads", "relations")}
    of_predicates: dict[str, tf.Tensor] = {}
    for task, head in heads.items():
        names = head.vocabulary.to_strings(head.decode(reading.extras[task], mask))
        (of_words if head.level == WORD else of_predicates)[output_name(head.level, task)] = names
    outputs = {
        name: tf.where(mask, values, "" if values.dtype == tf.string else -1)
        for name, values in of_words.items()
        if values is not None
    }
    if with_scores and reading.arcs is not None:
        outputs["arcs"] = reading.arcs
    if not (reading.score_roles and decoder):
        return outputs

    is_predicate = (choose_predicates(batch, reading.predicate_odds) == 1) & mask
    frames = tf.cast(tf.where(is_predicate), tf.int32)
    logits = reading.score_roles(frames)
    tags, confidences = decoder.decode(logits, frames[:, 1], tf.gather(mask, frames[:, 0]))
    chances = tf.ones_like(mask, tf.float32)  # A predicate that was supplied is certain.
    if reading.predicate_odds is not None:
        chances = tf.where(batch.predicates < 0, tf.sigmoid(reading.predicate_odds), chances)

    # `rows`, `[batch, slots]`, says which frame fills each slot of a sentence. An empty slot
    # points one past the last frame, where `by_sentence` puts the padding.
    counts = tf.reduce_sum(tf.cast(is_predicate, tf.int32), 1)
    slots = tf.range(tf.maximum(tf.reduce_max(counts), 0))
    rows = tf.cumsum(counts, exclusive=True)[:, None] + slots
    rows = tf.where(slots < counts[:, None], rows, tf.shape(frames)[0])

    def by_sentence(values: tf.Tensor, filler: Any) -> tf.Tensor:
        padding = [[0, 1], [0, 0], [0, 0]][: values.shape.rank]
        return tf.gather(tf.pad(values, padding, constant_values=filler), rows)

    outputs["predicates"] = by_sentence(frames[:, 1], -1)
    outputs["predicate_scores"] = by_sentence(tf.gather_nd(chances, frames), 0.0)
    outputs["tags"] = Vocabulary(decoder.labels.tags).to_strings(by_sentence(tags, -1))
    outputs["confidences"] = by_sentence(confidences, 0.0)
    if reading.name_rolesets:
        outputs["rolesets"] = by_sentence(reading.name_rolesets(frames), "")
    for name, names in of_predicates.items():
        outputs[name] = by_sentence(tf.gather_nd(names, frames), "")
    if with_scores:
        outputs["role_scores"] = by_sentence(logits, 0.0)
    if with_scores and reading.offer_rolesets:
        candidates, scores = reading.offer_rolesets(frames)
        outputs["roleset_candidates"] = by_sentence(candidates, "")
        outputs["roleset_scores"] = by_sentence(scores, 0.0)
    return outputs


def choose_predicates(batch: Batch, odds: tf.Tensor | None) -> tf.Tensor:
    """Returns the batch's predicate flags, with the unknown ones decided by `odds`."""
    if odds is None:
        return batch.predicates
    return tf.where(batch.predicates >= 0, batch.predicates, tf.cast(odds > 0, tf.int32))


def with_parse(batch: Batch, reading: Reading) -> Batch:
    """Returns `batch` with as much of a parse as `reading` has."""
    parse = {name: getattr(reading, name) for name in ("heads", "relations")}
    return batch._replace(**{name: values for name, values in parse.items() if values is not None})
