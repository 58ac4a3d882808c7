"""Keeps threads and forks from tripping over TensorFlow."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lisa_tf.errors import ModelError

_PROCESS = os.getpid()


def refuse_fork() -> None:
    """TensorFlow's threads do not survive `fork`, and its next operation would wait for ever."""
    if os.getpid() != _PROCESS:
        raise ModelError(
            "this model runs on TensorFlow, which was started before the process forked",
            "Give it the light form with `lisa pack`, load it after the fork, or spawn processes.",
        )


class WarmUp:
    """Lets one call through at a time until `calls` have ended, so that they compile only once."""

    def __init__(self, calls: int) -> None:
        self._remaining = calls
        self._lock = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Holds one call."""
        refuse_fork()
        with self._lock:
            if self._remaining:
                yield
                self._remaining -= 1
                return
        yield
