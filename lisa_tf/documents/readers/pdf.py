"""PDF, whose lines of text pdfminer.six finds. Blocks are worked out from where those stand."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTFigure, LTImage, LTTextBox
from pdfminer.pdfdocument import PDFEncryptionError

from lisa_tf.documents.document import BlockKind
from lisa_tf.documents.readers.marked_up import join_blocks
from lisa_tf.documents.readers.page_order import in_reading_order
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection

logger = logging.getLogger(__name__)
logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of every odd font and colour.

_UNMAPPED = re.compile(r"\(cid:\d+\)")  # A glyph for which the font names no character.
_ENDS_A_SENTENCE = re.compile(r"[.!?:][\"'\u201d\u2019)\]]*$")
_PAGE_NUMBER = re.compile(r"\W*(page )?\d+( ?(of|/) ?\d+)?\W*", re.IGNORECASE)
_MARGIN = 0.1  # The share of a page's height, at the top and at the bottom.
_LARGER = 1.1  # A heading's letters are at least this much taller than those of the body.


class _Line(NamedTuple):
    text: str
    page: int
    box: int  # pdfminer groups the lines that stand close together.
    size: float
    is_bold: bool
    left: float
    right: float
    bottom: float
    in_margin: bool


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields the file as one document, without page numbers or running headers and footers."""
    lines: list[_Line] = []
    pictures = []  # The pages that have a picture and no text.
    with source.blaming_the_file():
        try:
            settings = LAParams(all_texts=True, char_margin=3, boxes_flow=None)
            for page in extract_pages(io.BytesIO(source.read_bytes()), laparams=settings):
                own = list(_lines_of(page))
                lines += own
                if all(line.in_margin for line in own) and any(_within(page, LTImage)):
                    pictures.append(page.pageid)
        except PDFEncryptionError as error:
            raise source.error(
                "the PDF is locked with a password", "Save a copy without one."
            ) from error
    lines = _without_running_lines(lines)
    cure = "Run OCR on it first, for example with OCRmyPDF."
    if not lines or (pictures and {line.page for line in lines} <= set(pictures)):
        raise source.error("the PDF has no text: it is a scan, or it is empty", cure)
    if sum(line.text.count("\ufffd") / len(line.text) for line in lines) > len(lines) / 2:
        raise source.error("the PDF's fonts do not say which letters they draw", cure)
    if pictures:
        message = "%s: %d page(s), such as page %d, are pictures with no text. %s"
        logger.warning(message, source.name, len(pictures), pictures[0], cure)
    document = join_blocks(source, _blocks(lines))
    # If the fonts mark no headings, the layout may, as in plain text.
    is_marked = any(block.kind == "heading" for block in document.blocks or ())
    yield document if is_marked else replace(document, blocks=None)


def _within(container: Any, kind: type) -> Iterator[Any]:
    for element in container:
        if isinstance(element, kind):
            yield element
        elif isinstance(element, LTFigure):
            yield from _within(element, kind)


def _lines_of(page: Any) -> Iterator[_Line]:
    for number, box in enumerate(in_reading_order(list(_within(page, LTTextBox)), page.width)):
        for line in box:
            # The commonest unmapped glyph at the start of a line is a bullet.
            text = re.sub(r"^\(cid:\d+\) ", "\u2022 ", " ".join(line.get_text().split()))
            letters = [letter for letter in line if isinstance(letter, LTChar)]
            if text and letters:
                yield _Line(
                    _UNMAPPED.sub("\ufffd", text),
                    page.pageid,
                    number,
                    size=letters[len(letters) // 2].size,
                    is_bold=all("bold" in str(letter.fontname).lower() for letter in letters),
                    left=line.x0,
                    right=line.x1,
                    bottom=line.y0,
                    in_margin=not _MARGIN < (line.y0 + line.y1) / 2 / page.height < 1 - _MARGIN,
                )


def _without_running_lines(lines: list[_Line]) -> list[_Line]:
    """Drops from the margins page numbers, and lone lines that recur but for their numbers."""

    def pattern(line: _Line) -> tuple[str, int]:
        is_sentence = _ENDS_A_SENTENCE.search(line.text)  # Then its numbers are what it says.
        return line.text if is_sentence else re.sub(r"\d+", "0", line.text), round(line.bottom)

    counts = Counter(pattern(line) for line in lines if line.in_margin)
    box_sizes = Counter((line.page, line.box) for line in lines)
    page_sizes = Counter(line.page for line in lines)

    def is_running(line: _Line) -> bool:
        is_apart = box_sizes[line.page, line.box] <= min(2, page_sizes[line.page] - 1)
        recurs = counts[pattern(line)] > (2 if _ENDS_A_SENTENCE.search(line.text) else 1)
        return line.in_margin and is_apart and (recurs or bool(_PAGE_NUMBER.fullmatch(line.text)))

    return [line for line in lines if not is_running(line)]


def _blocks(lines: list[_Line]) -> Iterator[tuple[BlockKind, str]]:
    """Lines keep their breaks, so that the splitter finds list items and broken words in them."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    mostly_bold = sum(line.is_bold for line in lines) > len(lines) / 2

    def kind_of(line: _Line) -> BlockKind:
        is_stressed = line.is_bold and not mostly_bold and not _ENDS_A_SENTENCE.search(line.text)
        return "heading" if line.size >= _LARGER * body_size or is_stressed else "paragraph"

    block = lines[:1]
    for above, line in pairwise(lines):
        if kind_of(above) != kind_of(line) or not _continues(above, line):
            yield kind_of(above), "\n".join(own.text for own in block)
            block = []
        block.append(line)
    yield kind_of(block[0]), "\n".join(own.text for own in block)


def _continues(above: _Line, line: _Line) -> bool:
    """Whether a line belongs to the block of the one before it."""
    if max(above.size, line.size) >= _LARGER * min(above.size, line.size):
        return False
    if (above.page, above.box) == (line.page, line.box):
        return True
    if _ENDS_A_SENTENCE.search(above.text):
        return False
    # A sentence runs on into the next column or page, or its lines are widely spaced.
    is_full_line = above.right - above.left > max(0.8 * (line.right - line.left), 15 * above.size)
    return line.text[0].islower() or is_full_line
