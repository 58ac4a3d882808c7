"""Decides where the sentences of a block end, with a logistic regression over each candidate.

`bin/make/boundaries.py` trains it, and writes its file.
"""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lisa_tf.documents.boundary_features import Candidates, WordClasses

BOUNDARIES = Path(__file__).parents[1] / "bundled/boundaries.json.gz"


class Splitter(NamedTuple):
    """A weight for each feature. A sentence ends where their sum is positive."""

    weights: dict[str, float]
    classes: WordClasses

    def split(self, text: str) -> list[tuple[int, int]]:
        """Returns the start and end of each sentence of a block, which must not be blank."""
        candidates = Candidates(text, self.classes)
        spans, sentences, first = candidates.spans, [], 0
        for n in candidates:
            if sum(self.weights.get(name, 0) for name in candidates.features(n, first)) > 0:
                sentences.append((spans[first][0], spans[n - 1][1]))
                first = n
        return [*sentences, (spans[first][0], spans[-1][1])]


def find_sentences(text: str) -> list[tuple[int, int]]:
    """Splits a block with the bundled weights."""
    return _bundled().split(text)


@cache
def _bundled() -> Splitter:
    return Splitter(**json.loads(gzip.decompress(BOUNDARIES.read_bytes())))
