"""A corpus of any size, kept on disk and read a sentence at a time."""

import copy
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.spool import Spool


class StoredCorpus(Sequence[Sentence]):
    """Sentences in a temporary file. Memory holds 20 bytes for each. Threads may share it."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._spool = Spool[Sentence]()
        shapes = array("i")
        for sentence in sentences:
            self._spool.append(sentence)
            shapes.extend((len(sentence), len(sentence.frames or ())))
        self._rows = np.arange(len(self._spool), dtype=np.int32)
        self.shapes = np.array(shapes, np.int32).reshape(-1, 2)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.select(index)
        return self._spool[int(self._rows[index])]

    def select(self, chosen: np.ndarray | slice) -> Self:
        """Returns some of the sentences, by mask, indices or slice. They share the file."""
        part = copy.copy(self)
        part._rows, part.shapes = self._rows[chosen], self.shapes[chosen]
        return part


def shapes_of(sentences: Sequence[Sentence]) -> np.ndarray:
    """Returns `[sentences, 2]`: how many words and how many frames each has."""
    if isinstance(sentences, StoredCorpus):
        return sentences.shapes
    return np.array([(len(s), len(s.frames or ())) for s in sentences], np.int32).reshape(-1, 2)
