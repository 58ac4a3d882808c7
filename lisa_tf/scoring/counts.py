"""Precision, recall and F1."""

from collections.abc import Set
from dataclasses import dataclass


def percent(part: float, whole: float) -> float:
    """Returns a percentage; 0 of nothing, as the official scorers do."""
    return 100 * part / whole if whole else 0.0


@dataclass
class Counts:
    """How many things were found rightly, found wrongly, and not found."""

    correct: int = 0
    excess: int = 0
    missed: int = 0

    @classmethod
    def of(cls, gold: Set[object], predicted: Set[object]) -> "Counts":
        """Compares two sets."""
        return cls(len(gold & predicted), len(predicted - gold), len(gold - predicted))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return percent(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def rates(self) -> dict[str, float]:
        """Returns the three percentages by name."""
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}
