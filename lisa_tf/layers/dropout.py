"""Dropout that is cheap on a CPU, differs between replicas, and can be seeded by the step."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.keras_base import Layer, Shape, register

_PATTERNS, _PATTERN_SIZE = 256, 64
_seeds: ContextVar[Iterator[tf.Tensor] | None] = ContextVar("seeds", default=None)


@contextmanager
def dropout_seed(seed: tf.Tensor) -> Iterator[None]:
    """Derives every dropout mask within from `seed`, int64 `[2]`, and not from the layers' state.

    A training step then depends only on its inputs. So two batches can run at the same time, and
    a resumed run draws the same masks.
    """
    token = _seeds.set(tf.add(seed, [0, number]) for number in itertools.count())
    try:
        yield
    finally:
        _seeds.reset(token)


def has_step_seed() -> bool:
    """Whether this code runs within `dropout_seed`."""
    return _seeds.get() is not None


def next_step_seed() -> tf.Tensor:
    """Within `dropout_seed`, returns a new int64 `[2]` seed, which differs between replicas."""
    seeds: Any = _seeds.get()
    return _for_this_replica(next(seeds))


def _for_this_replica(seed: tf.Tensor) -> tf.Tensor:
    context = tf.distribute.get_replica_context()
    replica = tf.cast(context.replica_id_in_sync_group if context else 0, tf.int64)
    return seed + tf.stack([0, replica * 2**48])


@register
class Dropout(Layer):
    """Drops units in training. On a CPU it is faster than Keras's own layer.

    Args:
        rate: The share of units to drop.
        shared_axes: Axes along which the mask is the same.
        rescale: Divide the kept units by `1 - rate`. Otherwise they pass unscaled.
    """

    def __init__(
        self, rate: float, shared_axes: Sequence[int] = (), rescale: bool = True, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if not 0 <= rate < 1:
            raise ValueError(f"a dropout rate must be from 0 to below 1, not {rate}")
        self.rate = rate
        self.shared_axes = shared_axes
        self.rescale = rescale
        self._generator: Any = keras.random.SeedGenerator() if rate else None
        self.built = True

    def call(self, inputs: tf.Tensor, training: bool = False) -> tf.Tensor:
        if not (training and self.rate):
            return inputs
        is_shared = [False] * inputs.shape.rank
        for axis in self.shared_axes:
            is_shared[axis] = True
        outputs = inputs * self._draw_mask(tf.where(is_shared, 1, tf.shape(inputs)), inputs.dtype)
        outputs.set_shape(inputs.shape)
        return outputs

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape

    def _draw_mask(self, shape: tf.Tensor, dtype: tf.DType) -> tf.Tensor:
        """Returns a dropout mask.

        Drawing a random number for every unit would take a fifth of a training step. So this
        draws 256 random patterns of 64 units, and tiles a large mask with random picks of them.
        """
        seed, size = self._next_seed(), tf.reduce_prod(shape)
        blocks = size // _PATTERN_SIZE + 1
        count = tf.minimum(blocks, _PATTERNS)
        draws = tf.random.stateless_uniform([count, _PATTERN_SIZE], seed, alg="philox")
        scale = 1 / (1 - self.rate) if self.rescale else 1
        patterns = tf.cast(draws >= self.rate, dtype) * scale
        picks = tf.random.stateless_uniform([blocks], ~seed, 0, count, tf.int32, alg="philox")
        picks = tf.where(blocks > _PATTERNS, picks, tf.range(blocks))
        return tf.reshape(tf.reshape(tf.gather(patterns, picks), [-1])[:size], shape)

    def _next_seed(self) -> tf.Tensor:
        if has_step_seed():
            return next_step_seed()
        return _for_this_replica(tf.cast(self._generator.next(), tf.int64))
