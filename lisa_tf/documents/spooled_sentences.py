"""Keeps a long document's sentences in a temporary file, since names merge across all of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import chain, islice
from operator import attrgetter
from typing import Any, overload

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.spool import Spool

MOST_IN_MEMORY = 300
"""The most sentences that a document holds in a tuple."""

# An id is the caller's own object, which may not survive being written and read.
_STORED = [field.name for field in fields(Sentence) if field.name != "id"]
_stored_values = attrgetter(*_STORED)


def hold(sentences: Iterable[Sentence]) -> Sequence[Sentence]:
    """Returns the sentences of one document as a tuple or, if they are many, spooled."""
    rest = iter(sentences)
    first = tuple(islice(rest, MOST_IN_MEMORY + 1))
    return first if len(first) <= MOST_IN_MEMORY else SpooledSentences(chain(first, rest))


class SpooledSentences(Sequence[Sentence]):
    """Acts as a tuple of sentences, and is pickled or copied as one."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._spool = Spool[tuple[Any, ...]]()
        self._ids = []
        for sentence in sentences:
            self._spool.append(_stored_values(sentence))
            self._ids.append(sentence.id)
        self._latest: tuple[int, Sentence] | None = None  # It is often asked for again.

    def __len__(self) -> int:
        return len(self._spool)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Sentence, ...]: ...

    def __getitem__(self, index: int | slice) -> Sentence | tuple[Sentence, ...]:
        if isinstance(index, slice):
            return tuple(self[number] for number in range(len(self))[index])
        latest = self._latest
        if latest is None or latest[0] != index:
            values = dict(zip(_STORED, self._spool[index], strict=True))
            latest = self._latest = index, Sentence(**values, id=self._ids[index])
        return latest[1]

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | SpooledSentences) and tuple(self) == tuple(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)
