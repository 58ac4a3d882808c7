"""A list that is kept in a temporary file, so that going over a stream twice takes no memory."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import Generic, Self, TypeVar

T = TypeVar("T")

_IN_MEMORY = 1 << 22  # Bytes. A smaller spool never touches the disk.


class Spool(Generic[T]):
    """Append all items, and then iterate. Only this process can read or write its file."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._length = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._length

    def append(self, item: T) -> None:
        """Adds an item at the end."""
        pickle.dump(item, self._file)
        self._length += 1

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._length))
