"""Spreads a labeler's work over processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import LisaError
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.labeler.streams import ahead, in_lists

_TASK = 512  # Sentences: enough to sort into batches with little padding.


class Workers(Labeler):
    """Labels with `count` processes, each of which opens `labeler`'s model. The order is kept."""

    def __init__(self, labeler: Labeler, count: int) -> None:
        super().__init__(labeler.backend)
        self._labeler = labeler
        self._count = count
        # TensorFlow cannot be forked, and Windows has no other way.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(count, context, _follow_parent)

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


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
