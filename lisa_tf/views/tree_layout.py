"""Lays out a dependency tree for drawing: the words in a row, and the arcs above them."""

import unicodedata
from itertools import accumulate
from typing import Any

from lisa_tf.corpus.results import Result

# In pixels: a character of the tree's font, the space between its words, and a level of its arcs.
_CHARACTER, _GAP, _LEVEL = 8.5, 18, 20


def lay_out_tree(result: Result) -> dict[str, Any]:
    """Returns the drawing's `width`, the `base` line of its arcs, and a node for each word.

    A node's arc runs from `x` up to `y`, and across to `head_x`, which the root lacks.
    """
    words, heads = result["words"], result["heads"]
    tags, relations = (result.get(name) or [""] * len(words) for name in ("pos", "relations"))
    rows: list[Any] = [words, tags, relations]
    widths = [
        _CHARACTER * max(_width_of(word), 0.8 * len(tag), 0.7 * len(relation)) + _GAP
        for word, tag, relation in zip(*rows, strict=True)
    ]
    centres = [round(end - w / 2) for end, w in zip(accumulate(widths), widths, strict=True)]

    # Short arcs are placed first, and each goes one level above the highest arc that it spans.
    highest, levels = [0] * len(words), {}
    for word in sorted(range(len(words)), key=lambda word: abs(heads[word] - 1 - word)):
        if heads[word]:
            left, right = sorted((word, heads[word] - 1))
            levels[word] = max(highest[left:right]) + 1
            highest[left:right] = [levels[word]] * (right - left)
    top = max(highest) + 1
    base = _LEVEL * top + 12
    nodes = [
        {
            **dict(zip(("word", "tag", "relation"), cells, strict=True)),
            "x": centres[n],
            "head_x": centres[heads[n] - 1] + (5 if n >= heads[n] else -5) if heads[n] else None,
            "y": base - _LEVEL * levels.get(n, top),
        }
        for n, cells in enumerate(zip(*rows, strict=True))
    ]
    return {"width": round(sum(widths)), "base": base, "nodes": nodes}


def _width_of(text: str) -> int:
    """Counts a Chinese or Japanese character as two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
