"""A report's plots, at the width of a paper's column."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lisa_tf.scoring.analysis.comparison import confused_pairs, rows_of

STYLE: Any = {
    "font.size": 8,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
PLOTTED_ROLES = 10
_NAME_WIDTH = 36
_AXES = {
    "by_length": "Words in the sentence",
    "by_distance": "Words between the argument and its predicate",
    "oracles": "Corrections, one after another",
    "by_role": "Role",
}


def draw(systems: Mapping[str, Any]) -> Iterator[tuple[str, Figure]]:
    """Yields each plot and its name. Call it, and save them, with `STYLE` in force."""
    for name in _AXES:
        yield name, draw_f1(systems, name)
    for number, (system, report) in enumerate(systems.items(), 1):
        figure = Figure((3.8, 4), layout="constrained")
        _draw_confusion(figure.subplots(), system, report)
        yield f"confusion_{number}", figure


def draw_f1(systems: Mapping[str, Any], name: str) -> Figure:
    """Plots one breakdown, such as "by_length", with a line for each system."""
    figure = Figure((3.3, 2.5), layout="constrained")
    axes = figure.subplots()
    all_keys = rows_of(systems, name)
    keys = all_keys[:PLOTTED_ROLES]
    line = "" if name == "by_role" else "-"
    for report, marker in zip(systems.values(), cycle("os^Dv<>P")):
        scores = [report[name].get(key, {}).get("f1", np.nan) for key in keys]
        axes.plot(scores, marker + line, markersize=4, linewidth=1)
    slant: Any = {"rotation": 40, "ha": "right"} if name in ("oracles", "by_role") else {}
    axes.set_xticks(range(len(keys)), keys, **slant)
    is_cut = len(keys) < len(all_keys)
    axes.set_xlabel(
        f"The {len(keys)} commonest of {len(all_keys)} roles" if is_cut else _AXES[name]
    )
    axes.set_ylabel("Strict F1" if name == "by_role" else "Span F1")
    axes.grid(axis="y", alpha=0.3)
    _add_legend(figure, axes, list(systems))
    return figure


def _add_legend(figure: Figure, axes: Axes, systems: Sequence[str]) -> None:
    """Names the lines above the plot, in two columns if they fit. The figure grows to hold them."""
    names = [textwrap.fill(system, _NAME_WIDTH) for system in systems]
    style: Any = {"loc": "outside upper center", "frameon": False, "columnspacing": 1}
    legend = figure.legend(axes.get_lines(), names, ncols=2, **style)
    if legend.get_window_extent().width > figure.bbox.width:
        legend.remove()
        legend = figure.legend(axes.get_lines(), names, **style)
    figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / figure.dpi)


def _draw_confusion(axes: Axes, system: str, report: Mapping[str, Any]) -> None:
    labels, counts = confusion_matrix(report)
    axes.imshow(counts, cmap="Blues", vmax=max(counts.max(), 1))
    for row, column in np.argwhere(counts):
        colour = "white" if counts[row, column] > counts.max() / 2 else "black"
        axes.text(column, row, str(counts[row, column]), color=colour, ha="center", va="center")
    axes.set_xticks(range(len(labels)), labels, rotation=40, ha="right")
    axes.set_yticks(range(len(labels)), labels)
    title = f"{textwrap.fill(system, _NAME_WIDTH)}\n{counts.sum():,} spans with the wrong role"
    axes.set(xlabel="Predicted role", ylabel="Gold role", title=title)


def confusion_matrix(report: Mapping[str, Any]) -> tuple[list[str], np.ndarray]:
    """Returns labels, and `[gold, predicted]` counts of all the spans that have the wrong role.

    The roles that are most often confused have a row and a column each. The others share the last.
    """
    pairs = confused_pairs(report)
    involved: Counter[str] = Counter()
    for gold, predicted, count in pairs:
        involved.update({gold: count, predicted: count})
    named = sorted(role for role, _ in involved.most_common(PLOTTED_ROLES))
    labels = named if named and len(named) == len(involved) else [*named, "other roles"]
    places = {role: place for place, role in enumerate(named)}
    counts = np.zeros((len(labels), len(labels)), int)
    for gold, predicted, count in pairs:
        counts[places.get(gold, -1), places.get(predicted, -1)] += count
    return labels, counts
