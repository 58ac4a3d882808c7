"""A report's plots, at the width of a paper's column."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

STYLE: Any = {
    "font.size": 8,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_ROLES = 10
_NAME_WIDTH = 36
_LINES = {
    "by_length": "Words in the sentence",
    "by_distance": "Words between the argument and its predicate",
    "oracles": "Corrections, one after another",
    "by_role": "The commonest roles",
}


def draw(systems: Mapping[str, Any]) -> Iterator[tuple[str, Figure]]:
    """Yields each plot and its name. Call it, and save them, with `STYLE` in force."""
    for name in _LINES:
        yield name, draw_f1(systems, name)
    for number, (system, report) in enumerate(systems.items(), 1):
        figure = Figure((3.8, 3.8), layout="constrained")
        _draw_confusion(figure.subplots(), system, report)
        yield f"confusion_{number}", figure


def draw_f1(systems: Mapping[str, Any], name: str) -> Figure:
    """Plots one breakdown, such as "by_length", with a line for each system."""
    figure = Figure((3.3, 2.5), layout="constrained")
    axes = figure.subplots()
    keys = list(next(iter(systems.values()))[name])[:_ROLES]
    line = "" if name == "by_role" else "-"
    for report, marker in zip(systems.values(), cycle("os^Dv<>P")):
        scores = [report[name].get(key, {}).get("f1", np.nan) for key in keys]
        axes.plot(scores, marker + line, markersize=4, linewidth=1)
    slant: Any = {"rotation": 40, "ha": "right"} if name in ("oracles", "by_role") else {}
    axes.set_xticks(range(len(keys)), keys, **slant)
    axes.set(xlabel=_LINES[name], ylabel="F1")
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
    roles = list(report["by_role"])[:_ROLES]
    counts = np.zeros((max(len(roles), 1),) * 2, int)
    for row, column in np.ndindex(len(roles), len(roles)):
        if row != column:
            counts[row, column] = report["confusion"].get(roles[row], {}).get(roles[column], 0)
    axes.imshow(counts, cmap="Blues", vmax=max(counts.max(), 1))
    for row, column in np.argwhere(counts):
        colour = "white" if counts[row, column] > counts.max() / 2 else "black"
        axes.text(column, row, str(counts[row, column]), color=colour, ha="center", va="center")
    axes.set_xticks(range(len(roles)), roles, rotation=40, ha="right")
    axes.set_yticks(range(len(roles)), roles)
    axes.set(xlabel="Predicted", ylabel="Gold", title=textwrap.fill(system, _NAME_WIDTH))
