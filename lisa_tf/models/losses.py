"""The losses: functions of a network's scores and the gold ids. Unknown labels cost nothing.

An update may span several batches and replicas, whose losses are summed. So each batch's loss is
divided by the count of words or frames in the whole update.
"""

from collections.abc import Iterable
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.decoding.graph.trees import to_positions
from lisa_tf.features.batch import WORD, RunnersUp, Totals
from lisa_tf.features.graph.rolesets import Offer
from lisa_tf.layers.crf import crf_loss
from lisa_tf.models.heads.base import Head
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.models.heads.words import WordTagger
from lisa_tf.models.records import Encoding, Example, Inputs
from lisa_tf.ops import NEVER, cross_entropy, log_mass

Losses = dict[str, tf.Tensor]


def role_loss(
    decoder: RoleDecoder,
    logits: tf.Tensor,
    tags: tf.Tensor,
    mask: tf.Tensor,
    totals: Totals,
    runners_up: RunnersUp | None = None,
) -> tf.Tensor:
    """Takes `[frames, tokens, tags]` logits, and `[frames, tokens]` ids and mask."""
    decoding = decoder.decoding
    count = totals.frames if decoding.per_frame else totals.pairs
    if decoding.crf:
        potentials = decoder.potentials()
        if runners_up:
            # Soft labels say nothing of pairs of tags. If the transitions still followed the best
            # tags, they would pull against the logits for ever, so such a batch leaves them alone.
            is_soft = tf.size(runners_up.rows) > 0
            potentials = tuple(tf.where(is_soft, tf.stop_gradient(p), p) for p in potentials)
        losses = _sequence_losses(logits, potentials, tags, mask)
    else:
        losses = cross_entropy(logits, tags, decoding.label_smoothing)
    loss = share(losses, decoder.weight, count)
    if runners_up:
        loss += share(_softening(logits, tags, runners_up), decoder.weight, count)
    return loss


def soft_arc_loss(arcs: tf.Tensor, heads: tf.Tensor, runners_up: RunnersUp) -> tf.Tensor:
    """Returns what soft labels add to the loss of `[batch, dependent, head]` logits."""
    positions = tf.where(runners_up.labels == 0, runners_up.words, runners_up.labels - 1)
    return _softening(arcs, to_positions(heads), runners_up._replace(labels=positions))


def soft_roleset_loss(offer: Offer, gold: tf.Tensor, runners_up: RunnersUp) -> tf.Tensor:
    """Returns what soft labels add to the loss of a lexicon's candidates."""
    slots = _slots_of(tf.gather(offer.rolesets, runners_up.rows), runners_up.labels)
    # A frame has one roleset, so it counts as a sequence of one word.
    runners_up = runners_up._replace(words=0 * runners_up.words, labels=slots)
    return _softening(offer.logits[:, None], _slots_of(offer.rolesets, gold)[:, None], runners_up)


def _softening(logits: tf.Tensor, best: tf.Tensor, runners_up: RunnersUp) -> tf.Tensor:
    """Returns the terms that turn the loss of the `best` labels into that of soft labels.

    Cross-entropy is log Z minus the target's logit. Moving a probability p from the best label to
    a runner-up thus adds p * (the best label's logit - the runner-up's), and log Z is not touched.

    Args:
        logits: `[rows, words, classes]`.
        best: `[rows, words]` ids, with -1 where unknown.
    """
    places = tf.stack([runners_up.rows, runners_up.words], 1)
    own, best = tf.cast(tf.gather_nd(logits, places), tf.float32), tf.gather_nd(best, places)
    chosen, other = (
        tf.gather(own, tf.maximum(ids, 0), batch_dims=1) for ids in (best, runners_up.labels)
    )
    is_known = (best >= 0) & (runners_up.labels >= 0)
    return tf.where(is_known, runners_up.probabilities * (chosen - other), 0.0)


def _slots_of(candidates: tf.Tensor, wanted: tf.Tensor) -> tf.Tensor:
    """Returns where each of `[rows]` rolesets is among `[rows, candidates]`, or -1."""
    is_wanted = (candidates == wanted[:, None]) & (candidates >= 0)
    return tf.where(tf.reduce_any(is_wanted, 1), tf.argmax(is_wanted, 1, tf.int32), -1)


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
        slots = _slots_of(scores.rolesets, gold)
        return share(cross_entropy(scores.logits, slots), weight, totals.frames)
    losses = [
        cross_entropy(tf.where(choice.is_possible, logits, NEVER), choice.gold)
        for logits, choice in zip(scores, gold, strict=True)
    ]
    return share(tf.add_n(losses), weight, totals.frames)


def head_loss(
    head: Head, logits: tf.Tensor, targets: Any, mask: tf.Tensor, totals: Totals
) -> tf.Tensor:
    """Returns the loss of a further task."""
    count = totals.words if head.level == WORD else totals.frames
    return share(head.loss(logits, targets, mask), head.weight, count)


def weight_penalties(weights: Iterable[keras.Variable]) -> list[tf.Tensor]:
    """Returns the value of each weight's regularizer."""
    return [weight.regularizer(weight) for weight in weights if weight.regularizer]


def regularization_loss(penalties: Iterable[tf.Tensor], example: Example) -> tf.Tensor:
    """Weights the sum of `penalties` by this batch's share of the update's words.

    The shares add up to 1. So a weight's regularizer counts once in an update, however that is
    split, and a loss from `add_loss` is averaged over its batches.
    """
    words = tf.cast(tf.reduce_sum(example.inputs.lengths), tf.float32)
    sums = tf.stack([tf.reduce_sum(tf.cast(penalty, tf.float32)) for penalty in penalties])
    # A batch may have no predicates, and then a layer's mean over its frames is NaN.
    sums = tf.where(tf.math.is_nan(sums) & (tf.size(example.targets.frames) == 0), 0.0, sums)
    return share(sums, words, example.targets.totals.words)


def share(losses: tf.Tensor, weight: float | tf.Tensor, count: tf.Tensor) -> tf.Tensor:
    """Returns the weighted sum of `losses`, divided by a `count` over the whole update."""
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
    # A word's tag or its predicate flag may be unknown. So this is the marginal likelihood of all
    # the classes that agree with what is known.
    tags, flags = inputs.pos[..., None], inputs.predicates[..., None]
    agrees = (tags < 0) | (tags == tagger.class_tags) | (tagger.class_tags < 0)
    agrees &= (flags < 0) | (flags == tagger.class_flags)
    losses = tf.reduce_logsumexp(logits, -1) - log_mass(logits, agrees)
    return tf.where(inputs.mask & tf.reduce_any(agrees, -1), losses, 0.0)
