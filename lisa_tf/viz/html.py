"""Results as HTML, with no script and nothing to fetch."""

import functools
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import jinja2

from lisa_tf.corpus.results import FrameResult, Result
from lisa_tf.corpus.tags import OUTSIDE, VERB, to_spans
from lisa_tf.viz.roles import gloss

# In pixels: a character of the tree's font, the space between its words, a level of its arcs.
_CHARACTER, _GAP, _LEVEL = 8.5, 18, 20


def format_page(results: Iterable[Result]) -> Iterator[str]:
    """Yields the pieces of one page, as the results arrive."""
    return template("page.html").generate(results=results)


def format_fragment(results: Iterable[Result], omitted: int = 0) -> str:
    """Returns HTML to put within a page, such as a notebook's."""
    return template("results.html").render(results=results, omitted=omitted)


def template(name: str) -> jinja2.Template:
    """Returns one of the package's templates. Each escapes all that it is given."""
    return _environment().get_template(name)


@functools.cache
def _environment() -> jinja2.Environment:
    loader = jinja2.PackageLoader("lisa_tf.viz")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.globals.update(chunks=_chunks, tree=_tree, gloss=gloss)
    return environment


def _chunks(words: Sequence[str], frame: FrameResult) -> Iterator[dict[str, Any]]:
    """Yields a frame's spans, and the words outside them, from left to right."""
    scores = {argument["start"]: argument.get("score") for argument in frame["arguments"]}
    spans = {span.start: span for span in to_spans(frame["tags"])}
    for position, tag in enumerate(frame["tags"]):
        if tag == OUTSIDE:
            yield {"text": words[position]}
        elif position in spans:
            role, start, end = spans[position]
            bare = role.removeprefix("C-").removeprefix("R-")
            style = "v" if bare == VERB else f"a{bare[-1]}" if bare[-1:].isdecimal() else "m"
            text = " ".join(words[start:end])
            yield {"text": text, "role": role, "style": style, "score": scores.get(start)}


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
