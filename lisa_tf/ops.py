"""Small tensor functions that several layers need, and two hooks into a running network."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import tensorflow as tf

NEVER = -1e9
"""A float32 logit that gets no probability."""

F = TypeVar("F", bound=Callable[..., Any])

_replacements: ContextVar[Mapping[Any, Callable[..., Any]] | None] = ContextVar(
    "replacements", default=None
)
_recordings: ContextVar[Mapping[str, list[Any]] | None] = ContextVar("recordings", default=None)


def replaceable(function: F) -> F:
    """Marks a function that has a hand-written ONNX version, in `lisa_tf.export.onnx`.

    The light form of a model is traced from its Keras code. These are the exceptions: loops,
    searches, and operations for which ONNX Runtime has a faster kernel.
    """

    @functools.wraps(function)
    def dispatch(*args: Any, **kwargs: Any) -> Any:
        return (_replacements.get() or {}).get(dispatch, function)(*args, **kwargs)

    return cast(F, dispatch)


@contextmanager
def replacing(replacements: Mapping[Any, Callable[..., Any]]) -> Iterator[None]:
    """Within this context, each `replaceable` function among the keys runs as its value."""
    token = _replacements.set(replacements)
    try:
        yield
    finally:
        _replacements.reset(token)


def record(name: str, value: Any) -> None:
    """Hands an intermediate result to an enclosing `recording` of that name, if there is one."""
    (_recordings.get() or {}).get(name, []).append(value)


@contextmanager
def recording(name: str) -> Iterator[list[Any]]:
    """Yields a list that receives, in order, all that is passed to `record` under `name`."""
    values: list[Any] = []
    token = _recordings.set({**(_recordings.get() or {}), name: values})
    try:
        yield values
    finally:
        _recordings.reset(token)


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


@replaceable
def project(inputs: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor | None = None) -> tf.Tensor:
    """Multiplies the last axis by a matrix. One flat product is faster than a batched one."""
    outputs = tf.matmul(tf.reshape(inputs, [-1, kernel.shape[0]]), kernel)
    if bias is not None:
        outputs = tf.nn.bias_add(outputs, bias)
    outputs = tf.reshape(outputs, tf.concat([tf.shape(inputs)[:-1], [kernel.shape[1]]], 0))
    outputs.set_shape([*inputs.shape[:-1], kernel.shape[1]])
    return outputs


@replaceable
def running_maximum(values: tf.Tensor) -> tf.Tensor:
    """Returns the maximum so far, at each step along the first axis."""
    return tf.scan(tf.maximum, values)


def append_one(inputs: tf.Tensor) -> tf.Tensor:
    """Returns [x; 1] along the last axis."""
    return tf.concat([inputs, tf.ones_like(inputs[..., :1])], -1)


def position_rates(width: int) -> tf.Tensor:
    """Returns `[width // 2]`: the angular frequency of each sinusoid."""
    half = width // 2
    return tf.exp(tf.range(half, dtype=tf.float32) * (-math.log(10_000) / max(half - 1, 1)))


def position_signal(length: tf.Tensor, width: int) -> tf.Tensor:
    """Returns `[length, width]` sinusoids: all the sines, then all the cosines."""
    angles = tf.cast(tf.range(length), tf.float32)[:, None] * position_rates(width)
    return tf.pad(tf.concat([tf.sin(angles), tf.cos(angles)], 1), [[0, 0], [0, width % 2]])


def log_mass(logits: tf.Tensor, chosen: Any) -> tf.Tensor:
    """Returns the log-sum-exp of the `chosen` classes' logits, along the last axis."""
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
