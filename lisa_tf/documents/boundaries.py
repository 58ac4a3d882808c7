"""Decides where the sentences of a block end, with a logistic regression over each candidate.

`bin/make/boundaries.py` trains it, and writes its file.
"""

import gzip
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from lisa_tf.documents.boundary_features import Candidates, WordClasses

BOUNDARIES = Path(__file__).parents[1] / "bundled/boundaries.txt.gz"


class Splitter(NamedTuple):
    """A weight for each feature. A sentence ends where their sum is positive."""

    weights: dict[str, float]
    classes: WordClasses

    def split(self, text: str) -> list[tuple[int, int]]:
        """Returns the start and end of each sentence of a block, which must not be blank."""
        candidates = Candidates(text, self.classes)
        spans, sentences, first = candidates.spans, [], 0
        for n in candidates:
            if sum(map(self.weights.get, candidates.features(n, first), repeat(0))) > 0:
                sentences.append((spans[first][0], spans[n - 1][1]))
                first = n
        return [*sentences, (spans[first][0], spans[-1][1])]

    def save(self, path: Path) -> None:
        """Writes four long strings, which load several times faster than JSON's objects."""
        hundredths = {name: str(round(100 * weight)) for name, weight in self.weights.items()}
        tables = (dict(sorted(table.items())) for table in (hundredths, self.classes))
        columns = ["\t".join(column) for table in tables for column in (table, table.values())]
        path.write_bytes(gzip.compress("\n".join(columns).encode(), mtime=0))

    @classmethod
    def load(cls, path: Path) -> "Splitter":
        """Reverses `save`. The weights stay in hundredths, which changes no decision."""
        lines = gzip.decompress(path.read_bytes()).decode().split("\n")
        features, weights, words, classes = (line.split("\t") for line in lines)
        return cls(
            dict(zip(features, map(int, weights), strict=True)),
            dict(zip(words, classes, strict=True)),
        )


def find_sentences(text: str) -> list[tuple[int, int]]:
    """Splits a block with the bundled weights."""
    return _bundled().split(text)


@cache
def _bundled() -> Splitter:
    return Splitter.load(BOUNDARIES)
