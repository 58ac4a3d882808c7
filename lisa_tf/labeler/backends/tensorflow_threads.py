"""Guards for calling TensorFlow from several threads, or after a fork."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lisa_tf.errors import ModelError

_PROCESS = os.getpid()


def refuse_fork() -> None:
    """Raises in a forked process. TensorFlow's threads are gone there, so it would hang."""
    if os.getpid() != _PROCESS:
        raise ModelError(
            "this model runs on TensorFlow, which was started before the process forked",
            "Give it the light form with `lisa pack`, load it after the fork, or spawn processes.",
        )


class WarmUp:
    """Runs the first `calls` one at a time, so that several threads do not all compile a graph."""

    def __init__(self, calls: int) -> None:
        self._remaining = calls
        self._lock = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wraps one call. It holds a lock until the warm-up is over."""
        refuse_fork()
        with self._lock:
            if self._remaining:
                yield
                self._remaining -= 1
                return
        yield
