"""Reads coreference from CoNLL-U, as GUM and CorefUD write it: `Entity=` in the last column."""

import re
from collections.abc import Iterator

from lisa_tf.corpus.coreference.brackets import OpenMentions
from lisa_tf.corpus.coreference.records import ENTITY_TYPES, CoreferenceText
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath, read_lines

# `(7-person-...` opens a mention, `7)` closes it, and `(7-person-...)` does both.
_BRACKET = re.compile(r"\((?P<opened>[^()]+)(?P<at_once>\))?|(?P<closed>[^()]+)\)")
_PART = re.compile(r"\[\d+/\d+\]")  # Numbers the parts of a discontinuous mention.
_COLUMNS = 10


def read_conllu(path: StrPath) -> Iterator[CoreferenceText]:
    """Yields each document. `# newdoc` starts one, and `# newpar` a paragraph."""
    document, type_field = _Document(path, f"{path}"), 1
    for number, line in read_lines(path):
        if line.startswith("#"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            if key in ("newdoc", "newdoc id"):
                yield from document.finish()
                document = _Document(path, value or f"{path}:{number}")
            elif key in ("newpar", "newpar id"):
                document.start_paragraph()
            elif key == "global.Entity":
                names = value.split("-")
                type_field = names.index("etype") if "etype" in names else 1
        elif line.strip():
            document.add_row(line.split("\t"), number, type_field)
    yield from document.finish()


class _Document:
    """Builds a document's text from its rows, and places its mentions in that text."""

    def __init__(self, path: StrPath, name: str) -> None:
        self._path, self._name = path, name
        self._mentions = OpenMentions(path)
        self._parts: list[str] = []
        self._size = 0
        self._gap = ""  # What goes before the next token.
        self._token = ""  # The last token: a word, or several written as one ("don't").
        self._last_word = 0  # Where that has several words, the number of the last.
        self._read = 0  # How much of it its words have covered.

    def start_paragraph(self) -> None:
        self._gap = "\n\n" if self._size else ""

    def add_row(self, cells: list[str], line: int, type_field: int) -> None:
        if len(cells) != _COLUMNS or not re.fullmatch(r"\d{1,9}([-.]\d{1,9})?", cells[0]):
            cause = "this is not a row of CoNLL-U"
            cure = f"Give each word {_COLUMNS} columns with tabs between them, its number first."
            raise CorpusError(cause, cure, self._path, line)
        misc = dict(item.partition("=")[::2] for item in cells[-1].strip().split("|"))
        start, end = self._place(cells[0], cells[1], misc.get("SpaceAfter") != "No")
        for bracket in _BRACKET.finditer(misc.get("Entity", "")):
            fields = _PART.sub("", bracket["opened"] or bracket["closed"]).split("-")
            if bracket["opened"]:
                known = set(fields[type_field : type_field + 1]).intersection(ENTITY_TYPES)
                self._mentions.open(fields[0], start, line, next(iter(known), None))
            if bracket["closed"] or bracket["at_once"]:
                self._mentions.close(fields[0], end, line)

    def finish(self) -> Iterator[CoreferenceText]:
        if self._size:
            yield CoreferenceText(self._name, "".join(self._parts), self._mentions.finish())

    def _place(self, number: str, form: str, has_space: bool) -> tuple[int, int]:
        """Returns the offsets of a row's word, having added its token to the text if it is new."""
        if "." in number:  # An empty node has no text.
            return self._size + len(self._gap), self._size
        if "-" in number or not self._last_word:
            self._parts += [self._gap, form]
            self._size += len(self._gap) + len(form)
            self._token, self._read, self._gap = form, 0, " " if has_space else ""
            self._last_word = int(number.partition("-")[2] or 0)
            return self._size - len(form), self._size
        if int(number) >= self._last_word:
            self._last_word = 0
        origin, found = self._size - len(self._token), self._token.find(form, self._read)
        if found < 0:  # The word is spelt otherwise within its token, so it takes all of that.
            return origin, self._size
        self._read = found + len(form)
        return origin + found, origin + self._read
