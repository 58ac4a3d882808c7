"""The losses: functions of a network's scores and the gold ids. What is not known costs nothing.

Each is one batch's share of an update, so it is divided by a count over that whole update.
"""

from typing import Any

import tensorflow as tf

from lisa_tf.decoding.graph.trees import to_positions
from lisa_tf.features.batch import Totals
from lisa_tf.features.graph.rolesets import Offer
from lisa_tf.layers.crf import crf_loss
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.models.heads.words import WordTagger
from lisa_tf.models.network import Encoding, Inputs
from lisa_tf.ops import NEVER, cross_entropy, log_mass

Losses = dict[str, tf.Tensor]


def role_loss(
    decoder: RoleDecoder, logits: tf.Tensor, tags: tf.Tensor, mask: tf.Tensor, totals: Totals
) -> tf.Tensor:
    """Takes `[frames, tokens, tags]` logits, and `[frames, tokens]` ids and mask."""
    decoding = decoder.decoding
    if decoding.crf:
        losses = _sequence_losses(logits, decoder.potentials(), tags, mask)
    else:
        losses = cross_entropy(logits, tags, decoding.label_smoothing)
    return share(losses, decoder.weight, totals.frames if decoding.per_frame else totals.pairs)


def sentence_losses(network: Any, inputs: Inputs, encoding: Encoding, totals: Totals) -> Losses:
    """Returns the loss of each task that `encoding` has scores for."""
    weights, losses = network.loss_weights, {}
    if encoding.word_logits is not None:
        smoothing = network.decoding.label_smoothing
        each = _word_losses(network.tagger, encoding.word_logits, inputs, smoothing)
        losses["words"] = share(each, weights.words, totals.words)
    elif encoding.predicate_odds is not None:
        logits = tf.pad(encoding.predicate_odds[..., None], [[0, 0], [0, 0], [1, 0]])
        each = cross_entropy(logits, inputs.predicates)
        losses["predicates"] = share(each, weights.words, totals.words)
    if encoding.pos_lattice is not None:
        each = _sequence_losses(*encoding.pos_lattice, inputs.pos, inputs.mask)
        losses["words"] = share(each, weights.words, totals.words)
    if encoding.arcs is not None:
        each = cross_entropy(encoding.arcs, to_positions(inputs.heads))
        losses["arcs"] = share(each, weights.arcs, totals.parsed)
    if encoding.relation_logits is not None:
        each = cross_entropy(encoding.relation_logits, inputs.relations)
        losses["relations"] = share(each, weights.relations, totals.parsed)
    return losses


def roleset_loss(scores: Any, gold: Any, weight: float, totals: Totals) -> tf.Tensor:
    """Takes an `Offer` and ids, or `RuleScores` and a `Choice` for each of its fields."""
    if isinstance(scores, Offer):
        is_gold = (scores.rolesets == gold[:, None]) & (scores.rolesets >= 0)
        slots = tf.where(tf.reduce_any(is_gold, 1), tf.argmax(is_gold, 1, tf.int32), -1)
        return share(cross_entropy(scores.logits, slots), weight, totals.frames)
    losses = [
        cross_entropy(tf.where(choice.is_possible, logits, NEVER), choice.gold)
        for logits, choice in zip(scores, gold, strict=True)
    ]
    return share(tf.add_n(losses), weight, totals.frames)


def share(losses: tf.Tensor, weight: float, count: tf.Tensor) -> tf.Tensor:
    """Returns the weighted sum of `losses`, over the `count` of a whole update."""
    return weight * tf.reduce_sum(losses) / count


def _sequence_losses(
    scores: tf.Tensor, potentials: tuple[tf.Tensor, ...], tags: tf.Tensor, mask: tf.Tensor
) -> tf.Tensor:
    is_known = tf.reduce_all((tags >= 0) | ~mask, 1, keepdims=True)
    return crf_loss(scores, tags, mask & is_known, *potentials)


def _word_losses(
    tagger: WordTagger, logits: tf.Tensor, inputs: Inputs, smoothing: float
) -> tf.Tensor:
    if not tagger.joint:
        return cross_entropy(logits, inputs.pos, smoothing)
    # The likelihood of all the classes that agree with as much as is known of a word.
    tags, flags = inputs.pos[..., None], inputs.predicates[..., None]
    agrees = (tags < 0) | (tags == tagger.class_tags) | (tagger.class_tags < 0)
    agrees &= (flags < 0) | (flags == tagger.class_flags)
    losses = tf.reduce_logsumexp(logits, -1) - log_mass(logits, agrees)
    return tf.where(inputs.mask & tf.reduce_any(agrees, -1), losses, 0.0)
