"""Every number of a report, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import VERB
from lisa_tf.errors import CorpusError
from lisa_tf.scoring.analysis.breakdown import (
    DISTANCES,
    LENGTHS,
    VIOLATIONS,
    Breakdown,
    describe,
    violations,
)
from lisa_tf.scoring.analysis.significance import bootstrap, randomized_test
from lisa_tf.scoring.scores import Scores, pair_up


def compare(
    gold: Sequence[Sentence], systems: Mapping[str, Iterable[Sentence]], rounds: int, seed: int
) -> dict[str, Any]:
    """Analyses each system's sentences, and tests each pair. docs/analysis.md lists the fields."""
    predictions = {name: list(filter(None, sentences)) for name, sentences in systems.items()}
    # A .props file has no words, so the examples take them from any file that does.
    with_words = [side for side in (gold, *predictions.values()) if any(s.has_words for s in side)]
    words = next((side for side in with_words if len(side) == len(gold)), gold)
    reports, counts = {}, {}
    for name, predicted in predictions.items():
        reports[name], counts[name] = _analyse(name, gold, predicted, words)
        reports[name]["intervals"] = bootstrap(counts[name], rounds, seed)
    broken = [name for s in gold for frame in s.frames or () for name in violations(frame)]
    return {
        "sentences": len(gold),
        "sentences_without_roles": sum(sentence.frames is None for sentence in gold),
        "undecided_words": sum(len(sentence.undecided) for sentence in gold),
        "has_words": bool(with_words),
        "rounds": rounds,
        "seed": seed,
        "systems": reports,
        "gold_violations": {name: broken.count(name) for name in VIOLATIONS},
        "significance": [
            {"systems": [a, b], "p": randomized_test(counts[a], counts[b], rounds, seed)}
            for a, b in combinations(systems, 2)
        ],
    }


def rows_of(systems: Mapping[str, Any], breakdown: str) -> list[str]:
    """Returns the keys of a breakdown, in order. A system may have a role that no other has."""
    keys = list(dict.fromkeys(key for report in systems.values() for key in report[breakdown]))
    buckets = {"by_length": LENGTHS, "by_distance": DISTANCES}.get(breakdown)
    return [key for key in buckets if key in keys] if buckets else keys


def confused_pairs(report: Mapping[str, Any]) -> list[tuple[str, str, int]]:
    """Returns each gold role, a wrong role that it was given, and how often; commonest first."""
    pairs = [
        (gold, predicted, count)
        for gold, counts in report["confusion"].items()
        for predicted, count in counts.items()
        if predicted != gold
    ]
    return sorted(pairs, key=lambda pair: -pair[2])


def _analyse(
    name: str, gold: Sequence[Sentence], predicted: Iterable[Sentence], words: Sequence[Sentence]
) -> tuple[dict[str, Any], np.ndarray]:
    """Returns a system's report, and `[sentences, 3]` counts for the tests of significance."""
    scores, breakdown, running_totals = Scores(), Breakdown(), [(0, 0, 0)]
    for number, (expected, found) in enumerate(pair_up(gold, predicted)):
        scores.add(expected, found)
        if not expected.has_words and len(words[number]) == len(expected):
            expected = replace(expected, words=words[number].words)
        if expected.frames is not None:
            breakdown.add(expected, found)
        so_far = scores.strict.overall
        running_totals.append((so_far.correct, so_far.excess, so_far.missed))
    if not scores.has_roles:
        raise CorpusError("there are no roles here, or in the gold file", "See `lisa score`.", name)
    roles = sorted(scores.strict.by_role.items(), key=lambda r: (-r[1].correct - r[1].missed, r[0]))
    report = {
        "scores": scores.as_dict(),
        "mismatch": scores.find_mismatch(),
        "misnamed_predicates": scores.official.misnamed,
        "by_role": {role: describe(counts) for role, counts in roles if role != VERB},
        **breakdown.as_dict(),
    }
    return report, np.diff(running_totals, axis=0)
