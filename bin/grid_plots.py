"""Draws the papers' figures from the grid's scores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib

from lisa_tf.scoring.analysis.plots import STYLE, draw_f1

BREAKDOWNS = ("by_length", "by_distance", "oracles")
_LISA = ("sa", "lisa", "lisa+parser", "lisa+gold")
# The rows and the breakdowns of each set of figures.
_FIGURES = {
    "lisa-glove": ([f"{name}-glove" for name in _LISA], ("by_length", "oracles")),
    "lisa-contextual": ([f"{name}-contextual" for name in _LISA], ("by_length", "oracles")),
    "tpf": (
        ["baseline-glove", "tpf-glove", "baseline-contextual", "tpf-contextual"],
        ("by_distance", "oracles"),
    ),
}


def write_plots(results: Mapping[str, Any], folder: Path) -> None:
    """Plots dev F1 for the rows that have scores. The same scores give the same files."""
    folder.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({**STYLE, "svg.hashsalt": "grid"}):
        for title, (rows, breakdowns) in _FIGURES.items():
            systems = {row: results[row]["dev"] for row in rows if row in results}
            for name in breakdowns if systems else ():
                path = folder / f"{title}-{name}.svg"
                draw_f1(systems, name).savefig(path, metadata={"Date": None})
