"""Coordinates the workers of a run, through all-reduce. A single process is a cluster of one."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import tensorflow as tf

from lisa_tf.errors import ConfigError, LisaError

_LOST_PEER = (
    tf.errors.AbortedError,
    tf.errors.CancelledError,
    tf.errors.DeadlineExceededError,
    tf.errors.FailedPreconditionError,
    tf.errors.InternalError,
    tf.errors.UnavailableError,
    tf.errors.UnknownError,
)


class Cluster:
    """The processes of a strategy. All must call its methods in the same order.

    Attributes:
        workers: How many there are.
        is_chief: Whether this one evaluates and writes.
    """

    def __init__(self, strategy: tf.distribute.Strategy) -> None:
        self.strategy = strategy
        self.workers = strategy.num_replicas_in_sync // len(self._devices())
        self.is_chief = self.workers == 1 or strategy.extended.should_checkpoint
        self._sum = tf.function(
            lambda values: strategy.reduce("SUM", strategy.run(tf.identity, (values,)), None),
            input_signature=[tf.TensorSpec([None], tf.int64)],
            autograph=False,
        )

    def __str__(self) -> str:
        specs = map(tf.DeviceSpec.from_string, self._devices())
        names = ", ".join(f"{spec.device_type}:{spec.device_index}" for spec in specs)
        return names if self.workers == 1 else f"{names} of each of {self.workers} workers"

    def any(self, *flags: bool) -> list[bool]:
        """Waits for all workers, and returns for each flag whether any of them has set it."""
        return [total > 0 for total in self._totals(list(map(int, flags)))]

    def wait(self) -> None:
        """A barrier: returns once every worker has called it."""
        self.any(True)

    def check_same(self, facts: dict[str, str], cure: str) -> None:
        """Refuses to go on unless all workers have the same value for each name."""
        # An all-reduce gives only the sum of the checksums, which is compared with our own.
        own = [zlib.crc32(value.encode()) for value in facts.values()]
        for name, value, total in zip(facts, own, self._totals(own), strict=True):
            if self.workers > 1 and total != value * self.strategy.num_replicas_in_sync:
                raise ConfigError(f"the workers differ in their {name}", cure)

    @contextmanager
    def explaining_losses(self) -> Iterator[None]:
        """Turns the error that a lost worker causes into a message."""
        try:
            yield
        except _LOST_PEER as error:
            if self.workers == 1:
                raise
            detail = error.message.strip().splitlines()[0].rpartition("aborted by: ")[2]
            cause = f"the run lost a worker ({detail[:200].rstrip(':.')})"
            cure = "Start all workers again, or another number: they resume from the checkpoint."
            raise LisaError(cause, cure) from error

    def _totals(self, values: list[int]) -> list[int]:
        if self.workers == 1:
            return values
        return self._sum(tf.constant(values, tf.int64)).numpy().tolist()

    def _devices(self) -> list[str]:
        if self.strategy.num_replicas_in_sync > 1:
            return list(self.strategy.extended.worker_devices)
        return ["/device:GPU:0" if tf.config.list_logical_devices("GPU") else "/device:CPU:0"]
