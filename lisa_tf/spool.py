"""A list that is kept in a temporary file, so that going over a stream twice takes no memory."""

import os
import pickle
import sys
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterator
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    """Append all items, and then read them.

    Only this process and its forks can reach the file, so its records can be pickles. It goes at
    the end of a `with` block, or else when the spool is no longer used.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._close = weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._edges = array("q", [0])  # Item n lies between the bytes at n and n + 1.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def __len__(self) -> int:
        return len(self._edges) - 1

    def append(self, item: T) -> None:
        """Adds an item at the end."""
        size = self._file.write(pickle.dumps(item))
        self._file.flush()
        self._edges.append(self._edges[-1] + size)

    def __getitem__(self, index: int) -> T:
        index = range(len(self))[index]
        start, end = self._edges[index], self._edges[index + 1]
        return pickle.loads(self._read(start, end - start))

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def _read(self, start: int, size: int) -> bytes:
        # Forks share a file's position, so after a seek one could read another's item.
        if sys.platform != "win32":
            return os.pread(self._file.fileno(), size, start)
        with self._lock:  # Windows has neither `pread` nor forks.
            self._file.seek(start)
            return self._file.read(size)
