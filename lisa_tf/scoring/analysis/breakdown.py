"""Where one system's errors lie: by length, distance, role and kind of error.

These counts are by span, as in He et al.'s scripts: each piece of an interrupted argument (`C-X`)
counts by itself. The predicate's own span, `V`, does not count.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from lisa_tf.corpus.results import to_result
from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import OUTSIDE, argument_spans, is_core
from lisa_tf.scoring.analysis.oracles import ORACLES, Spans, correct
from lisa_tf.scoring.counts import Counts

# Each bucket's name and its largest member.
LENGTHS = {"1-10": 10, "11-20": 20, "21-30": 30, "31-40": 40, "41+": float("inf")}
DISTANCES = {"0": 0, "1-3": 3, "4-7": 7, "8+": float("inf")}
VIOLATIONS = ("unique core", "continuation", "reference")
UNCORRECTED = "as predicted"
_EXAMPLES, _EXAMPLE_WORDS = 3, 15


class Breakdown:
    """Counts over the frames of many sentences. Predicates match by position."""

    def __init__(self) -> None:
        self.by_length: defaultdict[str, Counts] = defaultdict(Counts)
        self.by_distance: defaultdict[str, Counts] = defaultdict(Counts)
        self.corrected = {name: Counts() for name in (UNCORRECTED, *ORACLES)}
        self.confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.violations = Counter(dict.fromkeys(VIOLATIONS, 0))
        self.errors: dict[str, list[Sentence]] = {name: [] for name in ORACLES}

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        """Counts one sentence. As in the strict score, undecided predicates are left out."""
        sides = [{frame.predicate: frame for frame in s.frames or ()} for s in (gold, predicted)]
        for predicate in sorted(sides[0].keys() | (sides[1].keys() - set(gold.undecided))):
            absent = Frame(predicate, (OUTSIDE,) * len(gold))
            frames = tuple(f if (f := side.get(predicate)) and f.tags else absent for side in sides)
            right, found = (frozenset(argument_spans(frame.tags)) for frame in frames)
            self.by_length[_bucket(LENGTHS, len(gold))] += Counts.of(right, found)
            self._add_spans(predicate, right, found)
            self.violations.update(violations(frames[1]))
            self.corrected[UNCORRECTED] += Counts.of(right, found)
            for name in ORACLES:
                found, before = correct(name, right, found), found
                self.corrected[name] += Counts.of(right, found)
                if found != before:
                    self.errors[name].append(replace(gold, frames=frames))

    def as_dict(self) -> dict[str, Any]:
        """Returns plain data. In an example, the first frame is gold and the second predicted."""
        return {
            "by_length": {n: describe(self.by_length[n]) for n in LENGTHS if n in self.by_length},
            "by_distance": {
                name: describe(self.by_distance[name])
                for name in DISTANCES
                if name in self.by_distance
            },
            "oracles": {name: describe(counts) for name, counts in self.corrected.items()},
            "confusion": {
                role: dict(sorted(c.items())) for role, c in sorted(self.confusion.items())
            },
            "violations": dict(self.violations),
            "frames_corrected": {name: len(errors) for name, errors in self.errors.items()},
            "examples": {
                name: [to_result(s) for s in sorted(errors, key=_awkwardness)[:_EXAMPLES]]
                for name, errors in self.errors.items()
            },
        }

    def _add_spans(self, predicate: int, gold: Spans, found: Spans) -> None:
        roles = {span[1:]: span.role for span in gold}
        for span in gold | found:
            # The number of words between the predicate and the nearer end of the span.
            between = min(abs(predicate - span.start), abs(predicate - span.end + 1)) - 1
            self.by_distance[_bucket(DISTANCES, between)] += Counts.of(
                gold & {span}, found & {span}
            )
            if span in found and span[1:] in roles:
                self.confusion[roles[span[1:]]][span.role] += 1


def violations(frame: Frame) -> Iterator[str]:
    """Yields a name for each span that breaks one of PropBank's constraints."""
    roles = [span.role for span in argument_spans(frame.tags)]
    for position, role in enumerate(roles):
        if is_core(role) and role in roles[:position]:
            yield "unique core"
        elif role.startswith("C-") and role[2:] not in roles[:position]:
            yield "continuation"
        elif role.startswith("R-") and role[2:] not in roles:
            yield "reference"


def describe(counts: Counts) -> dict[str, float]:
    """Returns the counts and their rates."""
    return {**asdict(counts), **counts.rates()}


def _bucket(buckets: dict[str, Any], value: int) -> str:
    limits: Sequence[float] = list(buckets.values())
    return list(buckets)[bisect_left(limits, value)]


def _awkwardness(sentence: Sentence) -> tuple[int, int]:
    """An example reads best with a single error, in a sentence of modest length."""
    gold, found = (set(argument_spans(frame.tags)) for frame in sentence.frames or ())
    return len(gold ^ found), abs(len(sentence) - _EXAMPLE_WORDS)
