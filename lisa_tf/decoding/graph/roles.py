"""Decodes role scores into legal tags with their confidences, in the graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.decoding.graph.chain import span_probabilities, viterbi
from lisa_tf.decoding.rules import RoleRules


def decode_roles(
    logits: tf.Tensor,
    predicates: tf.Tensor,
    mask: tf.Tensor,
    rules: RoleRules,
    potentials: Sequence[tf.Tensor],
    *,
    temperature: float,
    min_confidence: float,
    unique_roles: bool,
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns `[frames, tokens]` tag ids, and the probability of the span that each word is in.

    The keyword arguments are the fields of `lisa_tf.models.Decoding`.

    Args:
        logits: float `[frames, tokens, tags]`.
        predicates: int32 `[frames]`: the position of each frame's predicate.
        mask: bool `[frames, tokens]`, false at padding.
        potentials: The scores of transitions, first tags and last tags.
    """
    # A predicate's own word may only get a tag that such words had in training.
    own = tf.stack([tf.range(tf.shape(predicates)[0]), predicates], 1)
    logits = tf.cast(logits, tf.float32)
    own_logits = tf.where(rules.is_barred, -np.inf, tf.gather_nd(logits, own))
    logits = tf.tensor_scatter_nd_update(logits, own, own_logits)
    tags = viterbi(logits, mask, *potentials)
    scores, *scaled = (part / temperature for part in (logits, *potentials))
    confidences = span_probabilities(scores, tags, scaled, rules.continuations)
    if not (min_confidence or unique_roles):
        return tags, confidences
    is_dropped = _of_tags(rules.is_argument, tags, False) & (confidences < min_confidence)
    if unique_roles:
        is_dropped |= _repeats(tags, confidences, rules)
    tags = tf.where(is_dropped, rules.outside, tags)
    return tags, tf.where(is_dropped, 1 - confidences, confidences)


def _repeats(tags: tf.Tensor, confidences: tf.Tensor, rules: RoleRules) -> tf.Tensor:
    """Marks the words of every span of a numbered role, except its most probable one."""
    numbers = _of_tags(rules.numbers, tags, -1)
    spans = tf.cumsum(tf.cast(_of_tags(rules.is_start, tags, False), tf.int32), 1)
    # [frames, tokens, numbers]. Adding 1 ranks even a confidence of 0 above other words.
    strengths = tf.one_hot(numbers, 10) * (1 + confidences[..., None])
    strongest = tf.gather(spans, tf.argmax(strengths, 1), batch_dims=1)
    kept = tf.gather(strongest, tf.maximum(numbers, 0), batch_dims=1)
    return (numbers >= 0) & (spans != kept)


def _of_tags(table: np.ndarray, tags: tf.Tensor, at_padding: Any) -> tf.Tensor:
    return tf.gather(np.insert(table, 0, at_padding), tags + 1)
