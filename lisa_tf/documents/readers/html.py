"""Web pages, parsed with lxml: the text that a reader sees, without scripts, code or menus."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from lisa_tf.documents.document import BlockKind, Document
from lisa_tf.documents.readers.marked_up import join_blocks
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection

_SKIPPED = {
    *("title", "script", "style", "noscript", "template", "pre", "svg", "math", "canvas"),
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
_SPACE = re.compile(r"[ \t\r\n\f]+")


class _Collector:
    """Receives the parser's events, and gathers the text of each block."""

    def __init__(self) -> None:
        self.blocks: list[tuple[BlockKind, str]] = []
        self._pieces: list[str] = []
        # For each open element: the kind of block that its text is, or `None` if that is skipped.
        self._open: list[BlockKind | None] = ["paragraph"]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _BLOCKS:
            self._end_block()
        elif tag == "br" and self._open[-1]:
            self._pieces.append("\n")
        is_skipped = self._open[-1] is None or tag in _SKIPPED or _is_no_prose(attributes)
        self._open.append(None if is_skipped else _KINDS.get(tag, self._open[-1]))

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_block()
        if len(self._open) > 1:
            self._open.pop()

    def data(self, text: str) -> None:
        if self._open[-1]:
            self._pieces.append(_SPACE.sub(" ", text))

    def close(self) -> list[tuple[BlockKind, str]]:
        self._end_block()
        return self.blocks

    def _end_block(self) -> None:
        if kind := self._open[-1]:
            lines = "".join(self._pieces).split("\n")
            text = "\n".join(_SPACE.sub(" ", line).strip(" ") for line in lines)
            self.blocks.append((kind, text))
            self._pieces = []


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields the page as one document."""
    yield from_html(source, source.read_text())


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
