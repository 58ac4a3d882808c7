"""The attention weights of one sentence, and a picture of one head beside the tree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lisa_tf.errors import LisaError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TREE_COLOUR = "#c2410c"


@dataclass(frozen=True)
class Attention:
    """What each attention head of a model did on a sentence.

    Attributes:
        weights: `[layers, heads, from, to]`. Each row sums to 1.
        heads: The parse, supplied or predicted: each word's head from 1, with 0 for the root.
        relations: Its dependency relations.
        parse_heads: The (layer, head) pairs that attend along the parse.
    """

    words: list[str]
    weights: np.ndarray
    heads: list[int] | None
    relations: list[str] | None
    parse_heads: list[tuple[int, int]]

    def draw(self, layer: int | None = None, head: int | None = None) -> "Figure":
        """Returns a Matplotlib figure of one head, by default the first that attends to the parse.

        Row by row, it shows where each word attends. The tree is drawn beside it, and the cell
        of each word's syntactic head is outlined.
        """
        from matplotlib.figure import Figure  # It is slow to import.

        layer, head = self._choose(layer, head)
        size = len(self.words)
        side = 2 + 0.3 * size
        figure = Figure((1.7 * side, side), layout="constrained")
        grid, tree = figure.subplots(1, 2, sharey=True, width_ratios=[2, 1])
        grid.imshow(self.weights[layer, head], "Blues", vmin=0, vmax=1, aspect="auto")
        # Matplotlib would read a word between dollar signs as a formula.
        grid.set_xticks(range(size), self.words, rotation=90, parse_math=False)
        grid.set_yticks(range(size), self.words, parse_math=False)
        grid.set(title=f"Layer {layer}, head {head}", xlabel="attends to")
        tree.set_axis_off()
        if self.heads:
            self._draw_tree(self.heads, grid, tree)
        return figure

    def _choose(self, layer: int | None, head: int | None) -> tuple[int, int]:
        matching = [pair for pair in self.parse_heads if layer in (None, pair[0])]
        default_layer, default_head = matching[0] if matching else (layer or 0, 0)
        layer, head = default_layer, default_head if head is None else head
        layers, heads = self.weights.shape[:2]
        if layer not in range(layers) or head not in range(heads):
            cure = f"Layers go from 0 to {layers - 1}, and heads from 0 to {heads - 1}."
            raise LisaError(f"there is no head {head} in layer {layer}", cure)
        return layer, head

    def _draw_tree(self, heads: list[int], grid: "Axes", tree: "Axes") -> None:
        """Draws each arc as a bracket from the head's row to the dependent's."""
        from matplotlib.patches import Rectangle

        # A root attends to itself.
        parents = [head - 1 if head else word for word, head in enumerate(heads)]
        widths = _nesting(parents)
        tree.set(title="Parse", xlim=(0, max(widths) + 1))
        for word, (parent, width) in enumerate(zip(parents, widths, strict=True)):
            cell = Rectangle((parent - 0.5, word - 0.5), 1, 1, fill=False, color=_TREE_COLOUR)
            grid.add_patch(cell)
            # An arc leaves its head a little off centre, so as not to hide the head's own arrow.
            start = parent + 0.2 * np.sign(word - parent)
            if parent != word:
                tree.plot([0, width, width], [start, start, word], color=_TREE_COLOUR, lw=1)
            arrow = {"arrowstyle": "->", "color": _TREE_COLOUR, "shrinkA": 0, "shrinkB": 0}
            tree.annotate("", (0, word), (width, word), arrowprops=arrow)
            name = self.relations[word] if self.relations else "root" * (parent == word)
            box = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
            tree.text(width + 0.08, word, name, size=8, va="center", bbox=box, parse_math=False)


def _nesting(parents: list[int]) -> list[int]:
    """Returns a width for each word's arc: one more than that of any arc that it spans."""
    spans = [sorted(pair) for pair in enumerate(parents)]
    widths = [0] * len(spans)
    for word in sorted(range(len(spans)), key=lambda n: spans[n][1] - spans[n][0]):
        first, last = spans[word]
        within = (widths[n] for n, (a, b) in enumerate(spans) if first <= a < b <= last)
        widths[word] = 1 + max(within, default=0)
    # The root's arrow comes from outside all arcs.
    return [max(widths) + 1 if a == b else w for w, (a, b) in zip(widths, spans, strict=True)]
