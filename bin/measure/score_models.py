"""Prints the model card's tables: strict F1 by genre, kind of predicate and role.

Usage: python bin/measure/score_models.py FILE.bio MODEL...
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import lisa_tf
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.corpus.tags import KINDS
from lisa_tf.labeler.evaluation import relabel
from lisa_tf.labeler.filters import frame_filter
from lisa_tf.scoring.counts import Counts
from lisa_tf.scoring.scores import score

LEAST_ARGUMENTS = 40


def breakdown(gold: Sequence[Sentence], found: Sequence[Sentence]) -> dict[str, Counts]:
    """Returns the counts of each row. A predicate's kind is that of its gold tag."""
    whole = score(gold, found).strict
    rows = defaultdict(Counts, {"all": whole.overall})
    for wanted, answer in sorted(zip(gold, found, strict=True), key=lambda p: str(p[0].document)):
        rows[f"genre {wanted.document}"] += score([wanted], [answer]).strict.overall
    retagged = [replace(a, pos=wanted.pos) for wanted, a in zip(gold, found, strict=True)]
    for kind in KINDS:
        sides = (map(frame_filter([kind], False), side) for side in (gold, retagged))
        rows[f"{kind} predicates"] = score(*sides).strict.overall
    return rows | {role: counts for role, counts in sorted(whole.by_role.items()) if role != "V"}


def main(path: str, *models: str) -> None:
    """Labels the file end to end with each model."""
    gold, columns = read_corpus([path]), []
    for model in models:
        found = list(relabel(lisa_tf.load(model), gold, keep_predicates=False, keep_parse=False))
        columns.append(breakdown(gold, found))
    print(f"| | Arguments | {' | '.join(models)} |\n|---|--:|{'--:|' * len(models)}")
    for name, counts in columns[0].items():
        if (size := counts.correct + counts.missed) >= LEAST_ARGUMENTS:
            cells = " | ".join(f"{column[name].f1:.1f}" for column in columns)
            print(f"| {name} | {size:,} | {cells} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
