"""Spreads a labeler's work over processes."""

import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import LisaError
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.labeler.streams import ahead, in_lists
from lisa_tf.startup import import_tensorflow_quietly

_TASK = 512  # Sentences: enough to sort into batches with little padding.


class Workers(Labeler):
    """Labels with `count` processes, each of which opens `labeler`'s model. The order is kept.

    Args:
        modules: Each process imports these first, for the classes that they register.
    """

    def __init__(self, labeler: Labeler, count: int, modules: Sequence[str] = ()) -> None:
        super().__init__(labeler.backend)
        self._labeler = labeler
        self._count = count
        # TensorFlow cannot be forked, and Windows has no other way.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(count, context, _start, (modules,))

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        tasks = in_lists(sentences, _TASK)
        futures = (self._pool.submit(_annotate, self._labeler, task) for task in tasks)
        try:
            for future in ahead(futures, 2 * self._count):
                yield from future.result()
        except BrokenProcessPool as error:
            cure = "It may have run out of memory; use fewer --workers."
            raise LisaError("a worker process died", cure) from error

    def close(self) -> None:
        """Ends the processes."""
        self._pool.shutdown(cancel_futures=True)


def _annotate(labeler: Labeler, sentences: list[Sentence]) -> list[Sentence]:
    return list(labeler.annotate(sentences))


def _start(modules: Sequence[str]) -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in modules:
        import_tensorflow_quietly()
        importlib.import_module(name)

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
