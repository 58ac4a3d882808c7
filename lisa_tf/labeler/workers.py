"""Spreads a labeler's work over processes."""

import importlib
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import LisaError
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.labeler.streams import ahead, in_lists
from lisa_tf.startup import import_tensorflow_quietly

_TASK = 512  # Sentences: enough to sort into batches with little padding.
_TIME_TO_CLEAN_UP = 5  # Seconds.


class Workers(Labeler):
    """Labels in a `process_pool` of `count` processes, which open `labeler`'s model, in order."""

    def __init__(self, labeler: Labeler, pool: Executor, count: int) -> None:
        super().__init__(labeler.backend)
        self.linker = labeler.linker  # Whole documents are linked in this process.
        self._labeler = labeler
        self._pool = pool
        self._count = count

    def annotate(self, sentences: Iterable[Sentence], vectors: bool = False) -> Iterator[Sentence]:
        tasks = in_lists(sentences, _TASK)
        futures = (self._pool.submit(_annotate, self._labeler, task, vectors) for task in tasks)
        for future in ahead(futures, 2 * self._count):
            yield from future.result()


@contextmanager
def process_pool(count: int, modules: Sequence[str] = ()) -> Iterator[Executor]:
    """Yields a pool whose processes end at once if the block fails, or if this process is killed.

    Args:
        modules: Each process imports these first, for the classes that they register.
    """
    context = multiprocessing.get_context("spawn")  # TensorFlow cannot be forked.
    # Nothing is sent through this pipe. The workers only watch for its end to close.
    watched, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start, (modules, watched))
    try:
        yield pool
        pool.shutdown(cancel_futures=True)
    except BrokenProcessPool as error:
        cure = "Run the same command again. If it ran out of memory, use fewer --workers."
        raise LisaError("a worker process died", cure) from error
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)
        watched.close()


def import_modules(names: Sequence[str]) -> None:
    """Imports, in a worker, the modules that `--import` named."""
    for name in names:
        import_tensorflow_quietly()
        importlib.import_module(name)


def _annotate(labeler: Labeler, sentences: list[Sentence], vectors: bool) -> list[Sentence]:
    return list(labeler.annotate(sentences, vectors))


def _start(modules: Sequence[str], watched: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent deals with Ctrl-C.

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            watched.recv_bytes()
        os.kill(os.getpid(), signal.SIGTERM)  # This removes any partly written file.
        time.sleep(_TIME_TO_CLEAN_UP)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    import_modules(modules)
