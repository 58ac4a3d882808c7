"""Measures how well `status` and `negated` tell what happened, on UDS It-Happened.

Usage: python bin/measure/factuality.py UDS_IH2/dev.jsonl [MODEL]

The data are those of Rudinger and others (2018), as converted by Jiang and de Marneffe (2021). Each
predicate has a label from -3 (it did not happen) to 3 (it did). Only those at or beyond 2 count.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import lisa_tf
from lisa_tf.events import STATUSES

SURE = 2


def main(path: str, model: str = "bundled") -> None:
    """Prints the figures, and how people labelled the events of each status."""
    cases = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    rows = lisa_tf.load(model).events([case["text"] for case in cases])
    by_place = {(row["id"], row["start"]): row for row in rows}
    # By the row's status (`None` if there is no row), its negation, and whether it happened.
    counts: Counter[tuple[str | None, bool, bool]] = Counter()
    for number, case in enumerate(cases):
        words = case["text"].split(" ")
        for target in case["targets"]:
            if abs(target["label"]) >= SURE:
                start = sum(len(word) + 1 for word in words[: target["span1"][0]])
                row = by_place.get((number, start), {"status": None, "negated": False})
                counts[row["status"], row["negated"], target["label"] > 0] += 1

    right, wrong = (counts["fact", False, h] + counts["reported", False, h] for h in (True, False))
    happened = sum(count for (_, _, has_happened), count in counts.items() if has_happened)
    no_row = counts[None, False, True] + counts[None, False, False]
    print(f"Predicates: {counts.total():,}, of which {no_row / counts.total():.1%} have no row")
    print(f"Precision of 'fact or reported, and not negated': {right / (right + wrong):.1%}")
    print(f"Recall, of those with a row: {right / (happened - counts[None, False, True]):.1%}")
    print(f"Recall, of all: {right / happened:.1%}\n")
    print(f"{'status':22}{'happened':>9}{'did not':>9}")
    for status in STATUSES:
        for negated in (False, True):
            yes, no = counts[status, negated, True], counts[status, negated, False]
            if yes or no:
                print(f"{status + ', negated' * negated:22}{yes:9}{no:9}")


if __name__ == "__main__":
    main(*sys.argv[1:])
