"""Reads what `predict` and `events` are given, in whatever form it comes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from lisa_tf.corpus import Columns, Sentence, read_sentences
from lisa_tf.corpus.formats.lines import read_raw_lines, split_on_spaces
from lisa_tf.corpus.formats.reading import FORMATS, list_files
from lisa_tf.corpus.formats.recognition import recognise
from lisa_tf.documents.lines import END, lines_of, lines_of_file
from lisa_tf.documents.readers.csv import is_header, read_rows
from lisa_tf.files import Pipe, StrPath, first_line
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.plain import PLAIN_FORMATS
from lisa_tf.labeler.requests import read_requests
from lisa_tf.labeler.streams import bursts

INPUT_FORMATS = tuple(dict.fromkeys([*PLAIN_FORMATS, "csv", "tsv", *FORMATS]))

_SPREADSHEET = re.compile(r".*\.[ct]sv(\.[gx]z)?", re.IGNORECASE)
_ENDS_A_SENTENCE = re.compile(r"(^|[.!?][\"'\u201d\u2019)]?)\s*$")
_PAUSE, _PAUSE_WITHIN_A_SENTENCE = 0.02, 1.0


@dataclass(frozen=True)
class Input:
    """A file or TEXT, with its format and the name of its documents if they have none."""

    path: StrPath
    format: str
    name: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class Reader:
    """Turns inputs into sentences that are ready to label.

    Attributes:
        split: Divide the `text` of a line of JSON into sentences, as that of a table always is.
        name_all: Give every document an `id`, and its own `document`, as events need.
    """

    input_format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    split: bool = False
    name_all: bool = False

    def find(self, text: str | None, paths: Sequence[str], default: str = "text") -> list[Input]:
        """Returns the inputs; those of no recognised format have the `default`."""
        if text is not None:
            return [Input("TEXT", self.input_format or "text", text=text)]
        found = []
        for path in paths:
            for file in list_files(path, may_be_prose=default == "text"):
                name = None
                if Path(path).is_dir():
                    name = Path(file).relative_to(path).as_posix()
                elif not isinstance(file, Pipe) and (self.name_all or str(file) != path):
                    name = Path(file).name
                found.append(Input(file, self.input_format or self._recognise(file, default), name))
        return found

    def read(
        self, inputs: Sequence[Input], labeler: Labeler, columns: Columns
    ) -> Iterator[Iterable[Sentence]]:
        """Yields streams of sentences: one, or more if standard input pauses and awaits answers."""
        numbers = count()
        steps = [self._read(one, labeler, columns, numbers) for one in inputs]
        if not any(isinstance(one.path, Pipe) for one in inputs):
            yield chain.from_iterable(finish(raw) for raw, finish in steps)
            return
        for raw, finish in steps:
            yield from map(finish, bursts(raw, _patience))

    def _recognise(self, file: StrPath, default: str) -> str:
        if is_header(first_line(file), self.text_column):
            return "csv"
        is_table = _SPREADSHEET.fullmatch(str(file)) or self.text_column
        return recognise(file, may_be_prose=default == "text") or ("csv" if is_table else default)

    def _read(
        self, one: Input, labeler: Labeler, columns: Columns, numbers: Iterator[int]
    ) -> tuple[Iterable[Sentence], Callable[[Iterable[Sentence]], Iterable[Sentence]]]:
        """Returns what the input holds, and the function that makes sentences of that."""

        def named(document: Sentence, name: str | None = None) -> Sentence:
            if not (self.name_all or name or one.format in ("csv", "tsv")):
                return document
            number = next(numbers)
            identifier = next(x for x in (document.id, name, number) if x is not None)
            return replace(document, id=identifier, document=str(number) if self.name_all else None)

        if one.format in ("csv", "tsv", "jsonl"):
            read = read_requests if one.format == "jsonl" else read_rows
            documents = map(named, read(one.path, self.text_column, self.id_column))
            if one.format == "jsonl" and not self.split:
                return documents, labeler.tokenize
            return chain.from_iterable(map(lines_of, documents)), labeler.split_prose
        if one.format not in PLAIN_FORMATS:
            return map(named, read_sentences(one.path, one.format, columns)), iter
        if one.format == "text":
            return _prose(one, lambda document: named(document, one.name)), labeler.split_prose
        lines = read_raw_lines(one.path) if one.text is None else _lines(one.text)
        if one.format == "tokens":
            lines = map(split_on_spaces, lines)
        return map(named, lines), labeler.tokenize


def _prose(one: Input, named: Callable[[Sentence], Sentence]) -> Iterator[Sentence]:
    document = named(Sentence((), text=one.text, path=str(one.path)))
    if one.text is None:
        yield from lines_of_file(one.path, document)
    elif one.text.strip():
        yield from lines_of(document)


def _lines(text: str) -> Iterator[Sentence]:
    for number, line in enumerate(text.splitlines() or [""], 1):
        yield Sentence((), text=line, path="TEXT", line=number)


def _patience(last: Sentence) -> float:
    """How long to wait for more. A line of prose that stops short may well go on."""
    is_prose = last.start is not None and last is not END
    is_open = is_prose and not _ENDS_A_SENTENCE.search((last.text or "")[-80:])
    return _PAUSE_WITHIN_A_SENTENCE if is_open else _PAUSE
