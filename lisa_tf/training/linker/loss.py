"""The linker's loss."""

import tensorflow as tf

from lisa_tf.models.linker import NEVER, LinkerScores
from lisa_tf.training.linker.examples import Targets

_PRONOUN_WEIGHT = 2.0
_FIRST_PASS_WEIGHT = 0.3
_NOUN_CHOICE_WEIGHT = 1.0
_TYPE_WEIGHT = 1.0
_GENDER_WEIGHT = 0.3
_TYPE_SMOOTHING = 0.05


def linker_loss(scores: LinkerScores, targets: Targets) -> tf.Tensor:
    """Returns the sum of all tasks' losses, averaged over a batch's phrases."""
    is_pronoun = tf.cast(targets.is_pronoun, tf.float32)
    weights = 1 + (_PRONOUN_WEIGHT - 1) * is_pronoun
    links = _ranking_loss(scores.links, targets.right, targets.known)
    links += _FIRST_PASS_WEIGHT * _ranking_loss(scores.first_links, targets.right, targets.known)
    # A pronoun can nearly always link to another pronoun, which teaches little about who it is.
    # So it is also asked to choose among the nouns alone.
    nouns = _ranking_loss(scores.links, targets.right, targets.known & targets.is_noun)

    one_hot = tf.one_hot(targets.types, scores.types.shape[-1])  # All zeros where unknown.
    smooth = one_hot + _TYPE_SMOOTHING * (tf.reduce_mean(one_hot, 1, keepdims=True) - one_hot)
    types = -tf.reduce_sum(smooth * tf.nn.log_softmax(scores.types), 1)
    is_feminine = tf.cast(targets.feminine == 1, tf.float32)
    genders = tf.nn.sigmoid_cross_entropy_with_logits(is_feminine, scores.feminine)
    return tf.reduce_mean(
        weights * links
        + _NOUN_CHOICE_WEIGHT * is_pronoun * nouns
        + _TYPE_WEIGHT * types
        + _GENDER_WEIGHT * tf.where(targets.feminine >= 0, genders, 0.0)
    )


def _ranking_loss(logits: tf.Tensor, right: tf.Tensor, allowed: tf.Tensor) -> tf.Tensor:
    """Returns `[phrases]`: minus the log of the right links' summed probability.

    The softmax is over the `allowed` links only. Where none of them is right, the loss is 0.
    """
    right &= allowed
    everything = tf.reduce_logsumexp(tf.where(allowed, logits, NEVER), 1)
    good = tf.reduce_logsumexp(tf.where(right, logits, NEVER), 1)
    return tf.where(tf.reduce_any(right, 1), everything - good, 0.0)
