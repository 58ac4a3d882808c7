"""Three ways to run a task on each shard: in this process, in several, or on a Dask cluster.

Each yields the task's results as they come, and takes shards only a little ahead of its workers.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from lisa_tf.errors import LisaError
from lisa_tf.labeler.jobs.plan import Shard
from lisa_tf.labeler.jobs.task import Task
from lisa_tf.labeler.workers import process_pool

logger = logging.getLogger(__name__)

Runner = Callable[[Task, Iterable[Shard]], Iterator[int]]

_RESUME = "Run the same command again, which does only what is missing."
_CONNECTION_TIMEOUT = 20  # Seconds.


def in_this_process(task: Task, shards: Iterable[Shard]) -> Iterator[int]:
    """Runs one shard after another."""
    return map(task, shards)


def in_processes(count: int, task: Task, shards: Iterable[Shard]) -> Iterator[int]:
    """Runs the shards in `count` new processes."""
    remaining = iter(shards)
    with process_pool(count) as pool:
        pending = {pool.submit(task, shard) for shard in islice(remaining, 2 * count)}
        while pending:
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
            pending |= {pool.submit(task, shard) for shard in islice(remaining, len(done))}


def on_dask(address: str, task: Task, shards: Iterable[Shard]) -> Iterator[int]:
    """Runs the shards on a cluster, whose scheduler gives a dead worker's shards to the others."""
    try:
        import distributed
    except ImportError as error:
        cure = 'Run `pip install ".[dask]"` in a clone.'
        raise LisaError("--scheduler needs Dask, which is not installed", cure) from error
    try:
        client = distributed.Client(address, timeout=_CONNECTION_TIMEOUT)
    except (OSError, ValueError) as error:
        cure = "Pass the address that `dask scheduler` prints, such as tcp://HOST:8786."
        raise LisaError(f"cannot reach the scheduler ({error})", cure, address) from error
    remaining = iter(shards)
    pending: set[Any] = set()
    with client:
        if not client.nthreads():
            logger.info("Waiting for a worker to join %s.", address)
        try:
            while True:
                # Workers may come and go. No shard waits, since it might wait for a busy worker.
                vacancies = max(sum(client.nthreads().values()), 1) - len(pending)
                for shard in islice(remaining, max(vacancies, 0)):
                    name = f"lisa-{task.run}-{shard.number}"
                    work = partial(_in_dask_worker, task, shard)
                    pending.add(client.submit(work, key=name, priority=-shard.number))
                if not pending:
                    return
                with suppress(TimeoutError):
                    distributed.wait(pending, timeout=5, return_when=FIRST_COMPLETED)
                done = {future for future in pending if future.done()}
                pending -= done
                yield from (future.result() for future in done)
        except distributed.KilledWorker as error:
            cure = f"The workers may need more memory. {_RESUME}"
            raise LisaError("every worker that tried one of the shards died", cure) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise LisaError("the scheduler has gone", _RESUME, address) from error


def _in_dask_worker(task: Task, shard: Shard) -> int:
    """A worker's threads share one labeler, which therefore may keep as many cores busy."""
    from distributed import get_worker

    if "threads" in getattr(task.open_labeler, "keywords", {}):
        open_labeler: Any = task.open_labeler
        threads = max(get_worker().state.nthreads, open_labeler.keywords["threads"] or 1)
        task = replace(task, open_labeler=partial(open_labeler, threads=threads))
    return task(shard)
