"""Puts the boxes of text on a page in reading order, by cutting it along white space (XY-cut)."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

_NARROWEST_COLUMN = 0.15  # Of the page's width. Anything narrower is a bullet, a label or a date.


def in_reading_order(boxes: Sequence[Any], page_width: float) -> Iterator[Any]:
    """Yields boxes that have `x0`, `x1`, `y0` and `y1`, where y grows upwards."""
    regions = [list(boxes)]
    while regions:
        region = regions.pop()
        if halves := _columns(region, _NARROWEST_COLUMN * page_width) or _bands(region):
            regions += reversed(halves)
        else:
            yield from sorted(region, key=lambda box: (-round(box.y1), box.x0))


def _columns(boxes: list[Any], narrowest: float) -> list[list[Any]]:
    """Cuts at the first gutter that no box crosses, if there is one."""
    boxes = sorted(boxes, key=lambda box: box.x0)
    rights = list(accumulate((box.x1 for box in boxes), max))
    for n in range(1, len(boxes)):
        widths = rights[n - 1] - boxes[0].x0, rights[-1] - boxes[n].x0
        if boxes[n].x0 > rights[n - 1] and min(widths) >= narrowest:
            return [boxes[:n], boxes[n:]]
    return []


def _bands(boxes: list[Any]) -> list[list[Any]]:
    """Cuts at the tallest gap that runs right across, if there is one."""
    boxes = sorted(boxes, key=lambda box: -box.y1)
    bottoms = list(accumulate((box.y0 for box in boxes), min))
    gaps = {n: bottoms[n - 1] - boxes[n].y1 for n in range(1, len(boxes))}
    n = max(gaps, key=gaps.__getitem__, default=0)
    return [boxes[:n], boxes[n:]] if n and gaps[n] > 0 else []
