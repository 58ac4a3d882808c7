"""Every number of a report, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import VERB
from lisa_tf.errors import CorpusError
from lisa_tf.scoring.analysis.breakdown import Breakdown, describe, violations
from lisa_tf.scoring.analysis.significance import bootstrap, randomized_test
from lisa_tf.scoring.scores import Scores, pair_up


def compare(
    gold: Sequence[Sentence], systems: Mapping[str, Iterable[Sentence]], rounds: int, seed: int
) -> dict[str, Any]:
    """Analyses each system's sentences, and tests each pair. docs/analysis.md lists the fields."""
    reports, counts = {}, {}
    for name, predicted in systems.items():
        reports[name], counts[name] = _analyse(name, gold, predicted)
        reports[name]["intervals"] = bootstrap(counts[name], rounds, seed)
    broken = [name for s in gold for frame in s.frames or () for name in violations(frame)]
    return {
        "sentences": len(gold),
        "rounds": rounds,
        "seed": seed,
        "systems": reports,
        "gold_violations": {name: broken.count(name) for name in Breakdown().violations},
        "significance": [
            {"systems": [a, b], "p": randomized_test(counts[a], counts[b], rounds, seed)}
            for a, b in combinations(systems, 2)
        ],
    }


def _analyse(
    name: str, gold: Sequence[Sentence], predicted: Iterable[Sentence]
) -> tuple[dict[str, Any], np.ndarray]:
    scores, breakdown, running = Scores(), Breakdown(), [(0, 0, 0)]
    for expected, found in pair_up(gold, predicted):
        scores.add(expected, found)
        if expected.frames is not None:
            breakdown.add(expected, found)
        so_far = scores.strict.overall
        running.append((so_far.correct, so_far.excess, so_far.missed))
    if not scores.has_roles:
        raise CorpusError("there are no roles here, or in the gold file", "See `lisa score`.", name)
    roles = sorted(scores.strict.by_role.items(), key=lambda r: (-r[1].correct - r[1].missed, r[0]))
    by_role = {role: describe(counts) for role, counts in roles if role != VERB}
    report = {"scores": scores.as_dict(), "by_role": by_role, **breakdown.as_dict()}
    return report, np.diff(running, axis=0)
