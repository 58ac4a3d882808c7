"""JSON lines, and JSON: a list of documents, or a table as pandas saves it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from lisa_tf.corpus.formats.jsonl import check_first_line, parse_line
from lisa_tf.documents.readers.source import Source
from lisa_tf.documents.tables import Outcome, Selection, key_of, read_objects
from lisa_tf.errors import CorpusError

Numbered = tuple[int | None, Any]

_SAMPLED_OBJECTS = 100


def read(source: Source, selection: Selection) -> Iterator[Outcome]:
    """Yields a document for each object."""
    objects = _objects(source, selection.text)
    first = list(islice(objects, 1))
    if first and isinstance(first[0][1], dict):
        source.check_header(first[0][1])
    return read_objects(chain(first, objects), selection, source.file)


def columns(source: Source) -> list[str]:
    """Returns the fields of the first objects."""
    sample = (item for _, item in islice(_objects(source, "text"), _SAMPLED_OBJECTS))
    return list(dict.fromkeys(key for item in sample if isinstance(item, dict) for key in item))


def read_lines(source: Source) -> Iterator[tuple[int, dict[str, Any] | CorpusError]]:
    """Yields the number of each line that is not blank, and its object or what is wrong with it."""
    rows = ((number, row) for number, row in source.rows() if row.strip())
    for place, (number, row) in enumerate(rows):
        error = source.find_fault(row, number)
        if place == 0:
            if error:
                raise error
            check_first_line(row, source.name, number)
        try:
            found = error or parse_line(row)
        except CorpusError as fault:
            found = source.error(fault.cause, fault.cure, number)
        yield number, found


def has_object_lines(source: Source, selection: Selection) -> bool:
    """Whether the first line of a .json file is a whole object with a text or words."""
    try:
        _, first = next(read_lines(source), (1, None))
    except CorpusError:
        return False
    if not isinstance(first, dict):
        return False
    return isinstance(first.get(key_of(tuple(first), selection.text)), str) or "words" in first


def _objects(source: Source, text_name: str) -> Iterator[Numbered]:
    if source.format == "jsonl":
        return read_lines(source)
    text = source.read_text()
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":  # Many files of JSON lines are called .json.
            lines = replace(source, format="jsonl")
            return read_lines(
                lines
                if source.stream is None
                else replace(lines, data=text.encode(), encoding="utf-8")
            )
        cure = "Mend it there."
        raise source.error(f"this is not JSON ({error.msg})", cure, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise source.error(f"this JSON cannot be read ({error})", "Flatten it.") from error
    return ((None, item) for item in _records_in(value, text_name))


def _records_in(value: Any, text_name: str) -> list[Any]:
    """Returns the documents in a JSON value, each as a string or a dictionary."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    text = value.get(key_of(tuple(value), text_name))
    if isinstance(text, list):  # {"text": ["a", "b"], "id": [1, 2]}
        lists = {n: c for n, c in value.items() if isinstance(c, list) and len(c) == len(text)}
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if isinstance(text, dict):  # By default pandas writes {"text": {"0": "a", "1": "b"}}.
        cells = {name: column for name, column in value.items() if isinstance(column, dict)}
        has_ids = key_of(tuple(cells), "id") is not None
        return [
            {name: column.get(label) for name, column in cells.items()}
            | ({} if has_ids else {"id": int(label) if label.isdecimal() else label})
            for label in text
        ]
    lists_of_objects = [
        v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)
    ]
    if text is None and len(lists_of_objects) == 1:  # {"data": [{"text": "a"}, {"text": "b"}]}
        return lists_of_objects[0]
    return [value]
