"""Markdown, which markdown-it turns into HTML. Front matter and blocks of code are left out."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from lisa_tf.documents.readers.html import from_html
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n\1 *(\n|\Z)", re.DOTALL)
_CHECK_BOX = re.compile(r"(?<=<li>)\[[ xX]\] ")


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields the file as one document."""
    # Line breaks are kept, since in notes they often end a sentence.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 100}).enable(
        ["table", "strikethrough"]
    )
    markup = parser.render(_FRONT_MATTER.sub("", source.read_text()))
    yield from_html(source, _CHECK_BOX.sub("", markup))
