"""Word files, which Mammoth turns into HTML, with tables, footnotes and tracked changes applied."""

from collections.abc import Iterator

import mammoth

from lisa_tf.documents.readers.html import from_html
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection

MAX_UNPACKED = 100_000_000

# Mammoth knows "Heading 1" to "Heading 6", and lists. These are further styles of Word's own.
_STYLES = "\n".join(
    [
        *(f"p[style-name='{name}'] => h1:fresh" for name in ("Title", "Subtitle")),
        *(f"p[style-name^='List {name}'] => ul > li:fresh" for name in ("Bullet", "Number")),
        "p[style-name^='toc '] => !",
    ]
)


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields the file as one document."""
    with source.open_office_file(MAX_UNPACKED) as stream:
        result = mammoth.convert_to_html(
            stream,
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        )
    # Mammoth ends each footnote with an arrow that links back to its mark.
    yield from_html(source, result.value.replace(">\u2191</a>", "></a>"))
