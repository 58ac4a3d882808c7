"""The templates of all pages, and labelled sentences as HTML.

A page is one file: its styles and scripts are written into it, and it fetches nothing.
"""

import base64
import functools
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.corpus.results import FrameResult, Result
from lisa_tf.corpus.tags import OUTSIDE, to_spans
from lisa_tf.views.tree_layout import lay_out_tree
from lisa_tf.views.wording import colour_of, explain_role, search_terms

if TYPE_CHECKING:
    import jinja2

_TEMPLATES = Path(__file__).with_name("templates")


def format_page(results: Iterable[Result], meanings: Meanings | None = None) -> Iterator[str]:
    """Yields the pieces of `predict`'s page, as the results arrive."""
    stream = template("predict.html").stream(results=results, meanings=meanings or Meanings())
    stream.enable_buffering(200)
    return iter(stream)


def format_fragment(
    results: Iterable[Result], omitted: int = 0, meanings: Meanings | None = None
) -> str:
    """Returns HTML to put within a page, such as a notebook's. It needs no script."""
    return template("notebook.html").render(
        results=results, omitted=omitted, meanings=meanings or Meanings()
    )


def template(name: str) -> "jinja2.Template":
    """Returns one of the package's templates. Each escapes all that it is given."""
    return _environment().get_template(name)


@functools.cache
def _environment() -> "jinja2.Environment":
    # Every command imports this module, and few of them should wait for Jinja to load.
    import jinja2
    from markupsafe import Markup

    loader = jinja2.FileSystemLoader(_TEMPLATES)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(
        read=_read,
        verbatim=lambda name: Markup(_read(name)),
        script_hashes=_script_hashes,
        chunks=_chunks,
        main_frame=_main_frame,
        lay_out_tree=lay_out_tree,
        search_terms=search_terms,
    )
    return environment


@functools.cache
def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")


def _script_hashes(names: Iterable[str]) -> str:
    """Returns the `script-src` of a Content Security Policy that lets only these scripts run."""
    digests = (hashlib.sha256(_read(f"scripts/{name}.js").encode()).digest() for name in names)
    return " ".join(f"'sha256-{base64.b64encode(one).decode()}'" for one in digests) or "'none'"


def _main_frame(frames: Sequence[FrameResult]) -> FrameResult:
    """Returns the frame to show first: the one that covers the most words."""
    return max(frames, key=lambda frame: sum(a["end"] - a["start"] for a in frame["arguments"]))


def _chunks(
    words: Sequence[str],
    frame: FrameResult,
    offsets: Sequence[Sequence[int]] = (),
    meanings: Meanings | None = None,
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
            yield {
                "gap": gaps[start],
                "text": words[start] + "".join(gaps[n] + words[n] for n in range(start + 1, end)),
                "role": role,
                "meaning": explain_role(role, frame.get("roleset"), meanings) if meanings else "",
                "colour": colour_of(role),
                "score": scores.get(start),
            }
