"""Reads the input of `predict` as sentences: cut from documents, given one by one, or a corpus."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple

from lisa_tf.cli.inputs import PAUSE, Failures, is_live, read_streams
from lisa_tf.corpus import Columns, Sentence
from lisa_tf.corpus.formats.jsonl import from_result
from lisa_tf.corpus.formats.reading import FORMATS
from lisa_tf.documents.document import Document, sentences_of
from lisa_tf.documents.parts import in_parts
from lisa_tf.documents.readers.corpus import read_gold
from lisa_tf.documents.readers.json import read_lines
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Selection, key_of, not_found
from lisa_tf.errors import CorpusError
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.requests import ItemInFile
from lisa_tf.labeler.streams import bursts

_PART = 50_000  # Characters. Each sentence is answered alone, so no document need be held whole.


class Question(NamedTuple):
    """A sentence to label. If it is gold, its annotation is hidden; otherwise that is used."""

    sentence: Sentence
    is_gold: bool


@dataclass(frozen=True)
class SentenceReader:
    """Turns sources into sentences.

    Attributes:
        split: Divide the `text` of a line of JSON into sentences, as that of a table always is.
        names_files: Give a file's sentences its id. Of a lone file there is no need.
    """

    labeler: Labeler
    selection: Selection
    columns: Columns
    split: bool
    names_files: bool
    failures: Failures

    def read(self, sources: Iterable[Source]) -> Iterator[Iterable[Question]]:
        """Yields streams of sentences: more than one if standard input pauses for an answer."""
        for has_sentences, group in groupby(sources, lambda s: s.format in (*FORMATS, "lines")):
            if not has_sentences:
                named = (s if self.names_files else replace(s, id=None) for s in group)
                for stream in read_streams(named, self.selection):
                    yield self._from_documents(self.failures.skip(stream))
                continue
            for (are_live, name), own in groupby(group, lambda s: (is_live(s), s.format)):
                items = chain.from_iterable(map(self._items, own))
                for burst in bursts(items, lambda _: PAUSE) if are_live else [items]:
                    yield self._ask(burst, self.split and name == "jsonl")

    def _from_documents(self, documents: Iterable[Document]) -> Iterator[Question]:
        parts = (part for document in documents for part in in_parts(document, _PART))
        for part in self.labeler.split(parts):
            if part.line is not None and not (part.sentences or part.offset):
                # An empty cell keeps its row.
                yield Question(Sentence((), text=part.text, offsets=(), id=part.id), True)
            yield from (Question(sentence, True) for sentence in sentences_of([part]))

    def _ask(self, items: Iterable[Sentence | ItemInFile], split: bool) -> Iterator[Question]:
        for are_gold, group in groupby(items, lambda item: isinstance(item, Sentence)):
            ready: Any = iter if are_gold else partial(self.labeler.tokenize, split=split)
            yield from (Question(sentence, are_gold) for sentence in ready(group))

    def _items(self, source: Source) -> Iterator[Sentence | ItemInFile]:
        if source.format == "jsonl":
            yield from self._json_items(source)
        elif source.format == "lines":
            for number, row in source.rows():
                if error := source.find_fault(row, number):
                    raise error
                yield ItemInFile({"text": row.removesuffix("\n")}, source.name, number)
        else:
            yield from read_gold(replace(source, columns=self.columns))

    def _json_items(self, source: Source) -> Iterator[Sentence | ItemInFile]:
        """A line with `frames` or `verbs` is gold. A bad line becomes a result with an `error`."""
        for place, (number, fields) in enumerate(read_lines(source)):
            if isinstance(fields, CorpusError):
                yield ItemInFile({}, source.name, number, fields.cause)
                continue
            if place == 0:
                self._check_names(fields, source, number)
            names = {"text": self.selection.text, "id": self.selection.id_column or "id"}
            keys = tuple(fields)
            fields |= {name: fields.get(key_of(keys, own)) for name, own in names.items()}
            try:
                if fields.keys() & {"frames", "verbs"} and "words" in fields:
                    yield replace(from_result(fields), path=source.name, line=number)
                else:
                    yield ItemInFile(fields, source.name, number)
            except CorpusError as error:
                yield ItemInFile(fields, source.name, number, error.cause)

    def _check_names(self, fields: Mapping[str, Any], source: Source, line: int) -> None:
        """If the first line lacks a field, it is the name that is wrong, and not just that line."""
        has_strings = any(isinstance(value, str) for key, value in fields.items() if key != "id")
        needs_text = self.selection.text_column or (has_strings and "words" not in fields)
        wanted = {
            "text_column": needs_text and self.selection.text,
            "id_column": self.selection.id_column,
        }
        for option, name in wanted.items():
            if name and key_of(tuple(fields), name) is None:
                raise not_found("no field", name, tuple(fields), option, source.name, line)
