"""Ways to take a lazy stream."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def in_lists(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yields `size` items at a time, and then the rest."""
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part


def ahead(items: Iterable[T], count: int) -> Iterator[T]:
    """Yields each item only once `count` more have been asked for, and so have been started."""
    waiting: deque[T] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting
