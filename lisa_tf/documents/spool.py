"""A list that is kept in a temporary file, so that going over a stream twice takes no memory."""

import pickle
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterator
from typing import Generic, Self, TypeVar

T = TypeVar("T")

_IN_MEMORY = 1 << 20  # Bytes. A smaller spool never touches the disk.


class Spool(Generic[T]):
    """Append all items, and then read them. Only this process can read or write its file.

    The file goes at the end of a `with` block, or else when the spool is no longer used.
    """

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._close = weakref.finalize(self, self._file.close)
        self._starts = array("q")
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def __len__(self) -> int:
        return len(self._starts)

    def append(self, item: T) -> None:
        """Adds an item at the end."""
        self._starts.append(self._file.tell())
        pickle.dump(item, self._file)

    def __getitem__(self, index: int) -> T:
        with self._lock:
            self._file.seek(self._starts[index])
            return pickle.load(self._file)

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))
