"""Writes the grid's scores as Markdown, beside those that the papers report."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import grids
from grids import Row

# On CoNLL-2005's dev, WSJ, Brown and both: a parser's UAS, and otherwise F1.
PUBLISHED: dict[str, tuple[float | None, ...]] = {
    "parser-glove": (None, 96.13, 92.01, None),
    "parser-contextual": (None, 96.48, 92.56, None),
    "sa-glove": (77.71, 81.06, 67.99, None),
    "lisa-glove": (80.64, 82.68, 70.67, None),
    "lisa+parser-glove": (82.40, 84.02, 72.43, None),
    "lisa+gold-glove": (85.56, None, None, None),
    "sa-contextual": (83.02, 84.12, 72.36, None),
    "lisa-contextual": (83.44, 84.43, 72.69, None),
    "lisa+parser-contextual": (83.92, 85.17, 74.33, None),
    "lisa+gold-contextual": (86.77, None, None, None),
    "baseline-glove": (81.5, 83.2, 71.6, 81.6),
    "tree-gru-glove": (None, 83.8, 72.3, 82.2),
    "sdp-glove": (None, 84.0, 73.0, 82.6),
    "tpf-glove": (82.5, 84.1, 72.9, 82.6),
    "pe-glove": (None, 83.8, 73.0, 82.3),
    "all-four-glove": (None, 85.6, 75.4, 84.3),
    "tpf+gold-glove": (88.4, 89.6, 79.8, 88.3),
    "5-x-tpf-glove": (None, 85.3, 74.8, 83.9),
    "5-x-baseline-glove": (None, 84.3, 73.5, 82.9),
    "baseline-contextual": (85.5, 86.3, 74.7, 84.8),
    "tree-gru-contextual": (None, 86.2, 76.7, 84.9),
    "sdp-contextual": (None, 86.8, 77.1, 85.5),
    "tpf-contextual": (85.3, 86.9, 76.8, 85.6),
    "pe-contextual": (None, 86.4, 76.9, 85.1),
    "all-four-contextual": (None, 87.8, 78.8, 86.6),
    "tpf+gold-contextual": (89.8, 91.1, 82.2, 89.9),
    "5-x-tpf-contextual": (None, 87.3, 77.5, 86.0),
    "5-x-baseline-contextual": (None, 87.0, 76.7, 85.6),
}
PUBLISHED_SPLITS = {"dev": 0, "WSJ": 1, "test": 1, "Brown": 2, "both": 3}
_SEEDS = "The same with other seeds"


def format_tables(rows: Sequence[Row], results: dict[str, Any], measure: str) -> str:
    """Returns a table for each of the papers', of the rows that have scores."""
    tables: dict[str, list[dict[str, str]]] = {}
    firsts = [row for row in rows if not row.seed]
    for row in firsts:
        for split, scores in results.get(row.name, {}).items():
            tables.setdefault(row.table, []).append(_cells(row, split, scores, measure))
    for row in firsts:
        names = (replace(row, seed=seed).name for seed in grids.SEEDS)
        if len(runs := [results[name] for name in names if name in results]) > 1:
            for split in runs[0]:
                f1s = [run[split][measure]["f1"] for run in runs]
                tables.setdefault(_SEEDS, []).append(_heading(row, split) | _spread(f1s))
    return "\n".join(f"### {title}\n\n{_table(lines)}" for title, lines in tables.items())


def _heading(row: Row, split: str) -> dict[str, str]:
    inputs = "Contextual" if row.members[0].is_contextual else "GloVe"
    return {"System": row.system, "Inputs": inputs, "Split": split}


def _spread(f1s: Sequence[float]) -> dict[str, str]:
    return {
        "F1 of each seed": ", ".join(f"{f1:.2f}" for f1 in f1s),
        "Mean": f"{statistics.mean(f1s):.2f}",
        "Standard deviation": f"{statistics.stdev(f1s):.2f}",
    }


def _cells(row: Row, split: str, scores: dict[str, Any], measure: str) -> dict[str, str]:
    published = str(PUBLISHED[row.name][PUBLISHED_SPLITS[split]] or "")
    cells = _heading(row, split)
    if row.table == grids.PARSERS:
        parse = {name: f"{scores['parse'][name.lower()]:.2f}" for name in ("LAS", "UAS")}
        return cells | parse | {"Paper's UAS": published}
    has_own_trees = "parse" in scores and not row.gold_trees
    return cells | {
        "P": f"{scores[measure]['precision']:.2f}",
        "R": f"{scores[measure]['recall']:.2f}",
        "F1": f"{scores[measure]['f1']:.2f}",
        "95% interval": "{:.2f} to {:.2f}".format(*scores["interval"]),
        "Paper's F1": published,
        "Complete": f"{scores['srl']['perfect']:.2f}",
        "Predicate F1": f"{scores['predicates']['f1']:.2f}" if row.table == grids.FIRST else "",
        "UAS": f"{scores['parse']['uas']:.2f}" if has_own_trees else "",
    }


def _table(lines: Sequence[dict[str, str]]) -> str:
    columns = [name for name in lines[0] if any(line[name] for line in lines)]
    head, *body = (
        f"| {' | '.join(cells)} |\n"
        for cells in (columns, *([line[name] for name in columns] for line in lines))
    )
    return f"{head}|---|---|---|{'--:|' * (len(columns) - 3)}\n{''.join(body)}"
