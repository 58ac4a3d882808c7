"""Ways to group and to read ahead in a lazy stream."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


def in_lists(
    items: Iterable[T], size: int, weight: Callable[[T], int] = lambda _: 1
) -> Iterator[list[T]]:
    """Yields lists of items, each as soon as their weights add up to `size`, and then the rest."""
    part: list[T] = []
    total = 0
    for item in items:
        part.append(item)
        total += weight(item)
        if total >= size:
            yield part
            part, total = [], 0
    if part:
        yield part


def ahead(items: Iterable[T], count: int) -> Iterator[T]:
    """Yields each item only once `count` more have been asked for, and so have been started."""
    waiting: deque[T] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting


def bursts(items: Iterable[T], patience: Callable[[T], float]) -> Iterator[Iterator[T]]:
    """Cuts a stream wherever the next item takes over `patience(last)` seconds to come.

    A thread reads `items`. Each burst must be read to its end before the next is asked for.
    """
    arrived: queue.Queue[Any] = queue.Queue(1024)

    def read() -> None:
        try:
            for item in items:
                arrived.put(item)
            arrived.put(StopIteration())
        except Exception as error:
            arrived.put(error)

    def burst(item: Any) -> Iterator[T]:
        while not isinstance(item, Exception):
            yield item
            try:
                item = arrived.get(timeout=patience(item))
            except queue.Empty:
                return
        arrived.put(item)

    threading.Thread(target=read, daemon=True).start()
    while not isinstance(first := arrived.get(), Exception):
        yield burst(first)
    if not isinstance(first, StopIteration):
        raise first
