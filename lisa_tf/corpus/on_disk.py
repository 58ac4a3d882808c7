"""A corpus of any size, kept on disk and read a sentence at a time."""

import copy
import os
import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from lisa_tf.corpus.sentence import Sentence


class StoredCorpus(Sequence[Sentence]):
    """Sentences in an anonymous temporary file. Memory holds 20 bytes for each.

    Only this process ever sees the file, so its records can be pickles. Threads may share it.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._spool = _Spool()
        starts, shapes = array("q", [0]), array("i")
        for sentence in sentences:
            record = pickle.dumps(sentence, pickle.HIGHEST_PROTOCOL)
            starts.append(starts[-1] + self._spool.file.write(record))
            shapes.extend((len(sentence), len(sentence.frames or ())))
        self._spool.file.flush()
        self._starts = np.array(starts[:-1])
        self._sizes = np.diff(starts).astype(np.int32)
        self.shapes = np.array(shapes, np.int32).reshape(-1, 2)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.select(index)
        place = int(self._sizes[index]), int(self._starts[index])
        return pickle.loads(os.pread(self._spool.file.fileno(), *place))

    def select(self, chosen: np.ndarray | slice) -> Self:
        """Returns some of the sentences, by mask, indices or slice. They share the file."""
        part = copy.copy(self)
        part._starts, part._sizes = self._starts[chosen], self._sizes[chosen]
        part.shapes = self.shapes[chosen]
        return part


class _Spool:
    """Closes the file once no corpus uses it."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)


def shapes_of(sentences: Sequence[Sentence]) -> np.ndarray:
    """Returns `[sentences, 2]`: how many words and how many frames each has."""
    if isinstance(sentences, StoredCorpus):
        return sentences.shapes
    return np.array([(len(s), len(s.frames or ())) for s in sentences], np.int32).reshape(-1, 2)
