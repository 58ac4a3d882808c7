"""Small tensor functions that several layers need."""

import math
from typing import Any

import tensorflow as tf

NEVER = -1e9
"""A float32 logit that gets no probability."""


def leaky_relu(inputs: tf.Tensor) -> tf.Tensor:
    """LISA's activation: max(0.1x, x)."""
    return tf.nn.leaky_relu(inputs, alpha=0.1)


def very_negative(dtype: tf.DType) -> tf.Tensor:
    """A logit that gets no probability, yet stays finite when a few are added up."""
    return tf.constant(max(NEVER, float(dtype.min) / 4), dtype)


def mask_or_all(mask: tf.Tensor | None, sequences: tf.Tensor) -> tf.Tensor:
    """Returns `mask` as bool `[batch, tokens]`; all true if there is none."""
    return tf.ones(tf.shape(sequences)[:2], tf.bool) if mask is None else tf.cast(mask, tf.bool)


def zero_padding(states: tf.Tensor, mask: tf.Tensor | None) -> tf.Tensor:
    """Zeroes `[batch, tokens, width]` where `mask` is false."""
    return states if mask is None else states * tf.cast(mask, states.dtype)[..., None]


def project(inputs: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor | None = None) -> tf.Tensor:
    """Multiplies the last axis by a matrix, as one product: much faster than a batched one."""
    outputs = tf.matmul(tf.reshape(inputs, [-1, kernel.shape[0]]), kernel)
    if bias is not None:
        outputs = tf.nn.bias_add(outputs, bias)
    outputs = tf.reshape(outputs, tf.concat([tf.shape(inputs)[:-1], [kernel.shape[1]]], 0))
    outputs.set_shape([*inputs.shape[:-1], kernel.shape[1]])
    return outputs


def append_one(inputs: tf.Tensor) -> tf.Tensor:
    """Returns [x; 1] along the last axis."""
    return tf.concat([inputs, tf.ones_like(inputs[..., :1])], -1)


def position_rates(width: int) -> tf.Tensor:
    """Returns `[width // 2]`: by what angle each sinusoid turns from one position to the next."""
    half = width // 2
    return tf.exp(tf.range(half, dtype=tf.float32) * (-math.log(10_000) / max(half - 1, 1)))


def position_signal(length: tf.Tensor, width: int) -> tf.Tensor:
    """Returns `[length, width]` sinusoids: all the sines, then all the cosines."""
    angles = tf.cast(tf.range(length), tf.float32)[:, None] * position_rates(width)
    return tf.pad(tf.concat([tf.sin(angles), tf.cos(angles)], 1), [[0, 0], [0, width % 2]])


def log_mass(logits: tf.Tensor, chosen: Any) -> tf.Tensor:
    """Returns the log of the total weight of the `chosen` classes, which are on the last axis."""
    return tf.reduce_logsumexp(tf.where(chosen, logits, NEVER), -1)


def cross_entropy(logits: tf.Tensor, targets: tf.Tensor, smoothing: float = 0.0) -> tf.Tensor:
    """Returns the loss at each position, and 0 where the target is -1."""
    logits = tf.cast(logits, tf.float32)
    known = tf.maximum(targets, 0)
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(known, logits)
    if smoothing:
        chosen = tf.gather(logits, known, batch_dims=known.shape.rank)
        losses += smoothing * (chosen - tf.reduce_mean(logits, -1))
    return tf.where(targets >= 0, losses, 0.0)
