"""Results as HTML, with nothing to fetch. Only the filters need a script."""

import functools
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import jinja2

from lisa_tf.corpus.propbank.meanings import Meanings, gloss
from lisa_tf.corpus.results import FrameResult, Result
from lisa_tf.corpus.tags import OUTSIDE, VERB, to_spans

# In pixels: a character of the tree's font, the space between its words, a level of its arcs.
_CHARACTER, _GAP, _LEVEL = 8.5, 18, 20


def format_page(results: Iterable[Result], meanings: Meanings | None = None) -> Iterator[str]:
    """Yields the pieces of one page, as the results arrive."""
    stream = template("page.html").stream(results=results, meanings=meanings or Meanings())
    stream.enable_buffering(200)
    return iter(stream)


def format_fragment(
    results: Iterable[Result], omitted: int = 0, meanings: Meanings | None = None
) -> str:
    """Returns HTML to put within a page, such as a notebook's."""
    return template("results.html").render(
        results=results, omitted=omitted, meanings=meanings or Meanings()
    )


def template(name: str) -> jinja2.Template:
    """Returns one of the package's templates. Each escapes all that it is given."""
    return _environment().get_template(name)


@functools.cache
def _environment() -> jinja2.Environment:
    loader = jinja2.PackageLoader("lisa_tf.views")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.globals.update(chunks=_chunks, tree=_tree, gloss=gloss, richest=_richest)
    return environment


def _richest(frames: Sequence[FrameResult]) -> FrameResult:
    """Returns the frame to show first: the one that covers the most words."""
    return max(frames, key=lambda frame: sum(a["end"] - a["start"] for a in frame["arguments"]))


def _chunks(
    words: Sequence[str], frame: FrameResult, offsets: Sequence[Sequence[int]] = ()
) -> Iterator[dict[str, Any]]:
    """Yields a frame's spans, and the words outside them, from left to right, spaced as written."""
    touches = [a[1] == b[0] for a, b in pairwise(offsets)] or [False] * len(words)
    gaps = ["", *("" if is_touching else " " for is_touching in touches)]
    scores = {argument["start"]: argument.get("score") for argument in frame["arguments"]}
    spans = {span.start: span for span in to_spans(frame["tags"])}
    for position, tag in enumerate(frame["tags"]):
        if tag == OUTSIDE:
            yield {"gap": gaps[position], "text": words[position]}
        elif position in spans:
            role, start, end = spans[position]
            bare = role.removeprefix("C-").removeprefix("R-")
            style = "v" if bare == VERB else f"a{bare[-1]}" if bare[-1:].isdecimal() else "m"
            text = words[start] + "".join(gaps[n] + words[n] for n in range(start + 1, end))
            yield {
                "gap": gaps[start],
                "text": text,
                "role": role,
                "style": style,
                "score": scores.get(start),
            }


def _tree(result: Result) -> dict[str, Any]:
    """Lays the words out in a row, with each arc above all the arcs within it."""
    words, heads = result["words"], result["heads"]
    tags, relations = (result.get(name) or [""] * len(words) for name in ("pos", "relations"))
    rows: list[Any] = [words, tags, relations]
    widths = [
        _CHARACTER * max(_columns(word), 0.8 * len(tag), 0.7 * len(relation)) + _GAP
        for word, tag, relation in zip(*rows, strict=True)
    ]
    centres = [round(end - w / 2) for end, w in zip(accumulate(widths), widths, strict=True)]
    skyline, levels = [0] * len(words), {}
    for word in sorted(range(len(words)), key=lambda word: abs(heads[word] - 1 - word)):
        if heads[word]:
            left, right = sorted((word, heads[word] - 1))
            levels[word] = max(skyline[left:right]) + 1
            skyline[left:right] = [levels[word]] * (right - left)
    top = max(skyline) + 1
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


def _columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
