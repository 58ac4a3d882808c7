"""The page of events, which `lisa serve` shows and `lisa events --format html` writes.

The browser draws it from the JSON that is described here; templates/scripts/collection.js reads
that. Offsets are in characters (code points) from the start of their sentence.
"""

import logging
import math
from collections.abc import Iterator, Sequence
from typing import Any

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import kind_of, to_spans
from lisa_tf.documents.document import Document
from lisa_tf.documents.english import function_of
from lisa_tf.documents.readers import SUFFIXES, TABLE_FORMATS
from lisa_tf.events import COLUMNS, Event
from lisa_tf.views.cells import to_text
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.html import template
from lisa_tf.views.wording import COLUMN_HELP, STATUS_HELP, colour_of, explain_role, search_terms

logger = logging.getLogger(__name__)

_COMFORTABLE_EVENTS = 200_000
_PROBLEMS_LISTED = 100
_LARGEST_EXACT_NUMBER = 10**15  # Excel rounds a larger one, and JavaScript soon does.
_PRONOUN_TAGS = ("PRP", "PRP$", "PRON")
_SPEAKERS = {"i": "I", "me": "I", "we": "we", "us": "we", "you": "you"}


def format_saved_page(table: EventTable) -> Iterator[str]:
    """Yields the pieces of a page that holds the table and its text, and needs no server."""
    return template("saved.html").generate(
        table=describe_table(table), documents=describe_documents(table)
    )


def format_served_page(max_upload_bytes: int) -> str:
    """Returns the page that asks for a text or a file, and sends it to the server."""
    tables = [suffix for suffix, name in SUFFIXES.items() if name in TABLE_FORMATS]
    return template("served.html").render(max_bytes=max_upload_bytes, table_suffixes=tables)


def describe_table(table: EventTable, problems: Sequence[str] = ()) -> dict[str, Any]:
    """Returns what the page must know before any document: the columns, and what was left out."""
    kept = table.columns[len(COLUMNS) :]
    help_of = {name: (name, "A column of your table") for name in kept}
    help_of |= {name: words for name, words in COLUMN_HELP.items() if name in COLUMNS}
    help_of |= {name: (name, "") for name in COLUMNS if name not in help_of}
    return {
        "order": table.columns,
        "columns": [
            {"name": name, "title": title, "help": text, "isKept": name in kept}
            for name, (title, text) in help_of.items()
        ],
        "statuses": list(STATUS_HELP.items()),
        "problems": problems[:_PROBLEMS_LISTED],
        "problemCount": len(problems),
    }


def describe_documents(table: EventTable) -> Iterator[dict[str, Any]]:
    """Yields each document, or part of a long one, with its sentences and events."""
    meanings = table.meanings or Meanings()
    shared_columns = ("id", "file", *table.columns[len(COLUMNS) :])
    known_terms: set[tuple[str, str]] = set()
    earlier_sentences = event_count = 0
    for document, stream in table.by_document(arguments=True):
        rows = list(stream)
        sentences = document.sentences or ()
        earlier_sentences = earlier_sentences if document.offset else 0
        events = []
        for row in rows:
            number = row["sentence"] - earlier_sentences
            cells = _cells(row, [name for name in COLUMNS if name not in (*shared_columns, "text")])
            view = _EventView(row, sentences[number], document.offset)
            events.append({"sentence": number, "cells": cells, **view.describe(document, meanings)})
        actions = {(row["lemma"], row["predicate"]) for row in rows}
        terms = {(lemma, term) for lemma, word in actions for term in search_terms(lemma, word)}
        yield {
            "cells": _cells(rows[0] if rows else {"id": document.id}, shared_columns),
            "continues": document.offset > 0,
            "sentences": _describe_sentences(document),
            "events": events,
            "terms": sorted(terms - known_terms),
        }
        known_terms |= terms
        earlier_sentences += len(sentences)
        if event_count <= _COMFORTABLE_EVENTS < (event_count := event_count + len(rows)):
            message = "A browser is slow to open a page of over %s events. Try Excel or Parquet."
            logger.warning(message, f"{_COMFORTABLE_EVENTS:,}")


def _cells(row: Event, columns: Sequence[str]) -> dict[str, Any]:
    return {name: _plain(row[name]) for name in columns if row.get(name) is not None}


def _plain(value: Any) -> Any:
    """Returns as text whatever JSON, or a number in the browser, cannot hold exactly."""
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if is_number and abs(value) < _LARGEST_EXACT_NUMBER else to_text(value)


def _describe_sentences(document: Document) -> list[dict[str, Any]]:
    opened = {block.start: block.kind for block in document.blocks or ()}
    described: list[dict[str, Any]] = []
    for sentence in document.sentences or ():
        fields = {"opens": opened.get(sentence.start or 0), "error": sentence.error}
        described.append({"text": sentence.text or ""} | {k: v for k, v in fields.items() if v})
    for number, *pronoun in _pronouns(document):
        described[number].setdefault("pronouns", []).append(pronoun)
    return described


def _pronouns(document: Document) -> Iterator[tuple[int, int, int, str]]:
    """Yields the sentence, start and end of each linked pronoun, and its referent's name."""
    sentences, entities = document.sentences or (), document.entities or ()
    for mention in document.mentions or ():
        sentence = sentences[mention.sentence]
        if mention.entity is None or not (sentence.pos and sentence.offsets):
            continue
        name = entities[mention.entity].name
        if sentence.pos[mention.head] in _PRONOUN_TAGS and name not in _SPEAKERS.values():
            yield mention.sentence, *sentence.offsets[mention.head], name


class _EventView:
    """What the page shows of an event besides its cells."""

    def __init__(self, row: Event, sentence: Sentence, part_offset: int) -> None:
        self._row, self._sentence = row, sentence
        self._origin = part_offset + (sentence.start or 0)
        self._sides = {side: self._arguments_in(side) for side in ("agent", "patient")}

    def describe(self, document: Document, meanings: Meanings) -> dict[str, Any]:
        is_subject = self._is_patient_the_subject()
        has_entities = document.entities is not None
        names = self._entity_names() if has_entities else self._head_names()
        return {
            "spans": list(self._spans(meanings, is_subject)),
            "names": {side: own for side, own in names.items() if own},
            "patientIsSubject": is_subject,
        }

    def _arguments_in(self, column: str) -> list[dict[str, Any]]:
        """Returns the arguments whose text makes up the cell `agent` or `patient`."""
        cell = f"; {self._row[column]}; " if self._row[column] else ""
        roles = ("ARG0",) if column == "agent" else ("ARG1", "ARG2", "ARG3", "ARG4", "ARG5")
        arguments = self._row["arguments"]
        return [a for a in arguments if a["role"] in roles and f"; {a['text']}; " in cell]

    def _words_in(self, stretch: dict[str, Any]) -> list[int]:
        start, end = stretch["start"] - self._origin, stretch["end"] - self._origin
        return [n for n, word in enumerate(self._sentence.offsets or ()) if start <= word[0] < end]

    def _spans(self, meanings: Meanings, is_subject: bool) -> Iterator[tuple[int, int, str, str]]:
        """Yields the start, end, colour and name of the action and of each of its roles.

        The action comes last.
        """
        row = self._row
        for argument in row["arguments"]:
            role = argument["role"]
            if argument in self._sides["agent"]:
                colour, name = "a0", "who"
            elif argument in self._sides["patient"]:
                colour, name = "a1", "who or what" if is_subject else "to whom or what"
            else:
                colour = "n" if role == "ARGM-NEG" else colour_of(role)
                name = explain_role(role, row["roleset"], meanings) or "other detail"
            yield from ((start, end, colour, name) for start, end in self._pieces_of(argument))
        yield row["start"] - self._origin, row["end"] - self._origin, "v", "did what"

    def _pieces_of(self, argument: dict[str, Any]) -> list[tuple[int, int]]:
        """Returns where an argument is in the sentence. An interrupted one has several pieces."""
        start, end = argument["start"] - self._origin, argument["end"] - self._origin
        if start < 0 or end > len(self._sentence.text or ""):
            return []  # An item of a list takes its agent from an earlier sentence.
        offsets, predicate = self._sentence.offsets or (), self._words_in(self._row)
        pieces = [
            (max(offsets[span.start][0], start), min(offsets[span.end - 1][1], end))
            for frame in self._sentence.frames or ()
            if frame.predicate in predicate
            for span in to_spans(frame.tags)
            if span.role.removeprefix("C-") == argument["role"]
        ]
        pieces = [(first, last) for first, last in pieces if first < last]
        return pieces if len(pieces) > 1 else [(start, end)]

    def _is_patient_the_subject(self) -> bool:
        """In "prices fell" and "the soup is cold" nobody acts, and the patient is read first."""
        row, sentence = self._row, self._sentence
        if row["agent"] or not row["patient"] or row["voice"] == "passive":
            return False
        has_no_doer = function_of(row["roleset"], 1) and not function_of(row["roleset"], 0)
        if has_no_doer or row["kind"] == "adjective":
            return True
        if not (sentence.heads and sentence.relations):
            return False
        predicate = self._words_in(row)
        return any(
            sentence.relations[word] == "nsubj" and sentence.heads[word] - 1 in predicate
            for argument in self._sides["patient"]
            for word in self._words_in(argument)
        )

    def _entity_names(self) -> dict[str, list[str]]:
        cells = {side: self._row[f"{side}_entity"] for side in ("agent", "patient", "source")}
        return {side: cell.split("; ") for side, cell in cells.items() if cell}

    def _head_names(self) -> dict[str, list[str]]:
        """Without a linker, head nouns stand in for entities. "He" and "it" name nobody."""
        words, tags = self._sentence.words, self._sentence.pos or ()
        names: dict[str, list[str]] = {side: [] for side in self._sides}
        for side, arguments in self._sides.items():
            for argument in arguments if tags else ():
                own = self._words_in(argument)
                for head in argument["head"].split("; "):
                    tag = next((tags[n] for n in reversed(own) if head.endswith(words[n])), "")
                    if kind_of(tag) == "noun":
                        is_name = tag.startswith(("NNP", "PROPN"))
                        names[side].append(head if is_name else head.lower())
                    elif head.lower() in _SPEAKERS:
                        names[side].append(_SPEAKERS[head.lower()])
        return names
