"""Web pages, parsed with lxml: the text that a reader sees, without scripts, code or menus."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from lisa_tf.documents.document import BlockKind, Document
from lisa_tf.documents.readers.marked_up import join_blocks
from lisa_tf.documents.readers.source import OwnOutput, Source, is_our_page
from lisa_tf.documents.tables import Outcome, Selection

_SKIPPED = {
    *("title", "script", "style", "noscript", "template", "svg", "math", "canvas"),
    *("iframe", "object", "audio", "video", "nav", "button", "select", "textarea", "del", "rt"),
}
_KINDS: dict[str, BlockKind] = {"li": "item", **{f"h{level}": "heading" for level in range(1, 7)}}
_BLOCKS = {
    *_KINDS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header"),
    *("hr", "legend", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"),
    *("tr", "ul"),
}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SUPERSCRIPTS = str.maketrans(
    "0123456789", "\u2070\xb9\xb2\xb3\u2074\u2075\u2076\u2077\u2078\u2079"
)
_SPACE = re.compile(r"[ \t\r\n\f]+")


class _Context(NamedTuple):
    """What the open elements make of the text within them."""

    kind: BlockKind = "paragraph"
    is_skipped: bool = False
    is_preformatted: bool = False
    is_raised: bool = False


class _Collector:
    """Receives the parser's events, and gathers the text of each block."""

    def __init__(self) -> None:
        self._blocks: list[tuple[_Context, str]] = []
        self._pieces: list[str] = []
        self._open = [_Context()]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._open[-1]
        if tag in _BLOCKS:
            self._end_block()
        elif tag == "br" and not outer.is_skipped:
            self._pieces.append("\n")
        is_code = tag == "code" and outer.is_preformatted
        inner = _Context(
            _KINDS.get(tag, outer.kind),
            outer.is_skipped or tag in _SKIPPED or is_code or _is_no_prose(attributes),
            outer.is_preformatted or tag == "pre",
            outer.is_raised or tag == "sup",
        )
        self._open.append(inner)

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_block()
        if len(self._open) > 1:
            self._open.pop()

    def data(self, text: str) -> None:
        context = self._open[-1]
        if context.is_raised and text.isdecimal():  # A footnote's mark is no part of a number.
            text = text.translate(_SUPERSCRIPTS)
        if not context.is_skipped:
            self._pieces.append(text if context.is_preformatted else _SPACE.sub(" ", text))

    def close(self) -> list[tuple[BlockKind, str]]:
        """Preformatted text is mostly code; but an archived email or book may be nothing else."""
        self._end_block()
        total = sum(len(text) for _, text in self._blocks)
        preformatted = sum(len(text) for context, text in self._blocks if context.is_preformatted)
        keeps_all = preformatted > 0.9 * total
        return [(c.kind, text) for c, text in self._blocks if keeps_all or not c.is_preformatted]

    def _end_block(self) -> None:
        if not self._open[-1].is_skipped:
            lines = "".join(self._pieces).split("\n")
            text = "\n".join(_SPACE.sub(" ", line).strip(" ") for line in lines)
            self._blocks.append((self._open[-1], text))
            self._pieces = []


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields the page as one document."""
    markup = source.read_text()
    if source.is_listed and is_our_page(markup):
        raise OwnOutput
    yield from_html(source, markup)


def from_html(source: Source, markup: str) -> Document:
    """Returns the document in some HTML, which came from `source`."""
    # The text is decoded already, so any encoding that the page declares must be ignored.
    parser = etree.HTMLParser(target=_Collector(), encoding="utf-8", huge_tree=True)
    with source.blaming_the_file():
        return join_blocks(source, etree.fromstring(markup.encode() or b" ", parser))


def _is_no_prose(attributes: Mapping[str, str]) -> bool:
    return (
        "hidden" in attributes
        or attributes.get("role") == "navigation"
        or bool(_HIDDEN_STYLE.search(attributes.get("style") or ""))
    )
