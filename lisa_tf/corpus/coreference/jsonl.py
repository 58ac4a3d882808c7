"""Coreference as JSON Lines: one `CoreferenceText` on each line, with its fields by name."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from lisa_tf.corpus.coreference.records import (
    ENTITY_TYPES,
    CoreferenceText,
    GoldMention,
    GoldQuotation,
    Unmarked,
)
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath, read_lines, write_atomically


def read_jsonl(path: StrPath) -> Iterator[CoreferenceText]:
    """Yields each document."""
    for number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            yield _checked(json.loads(line), f"{path}:{number}")
        except (ValueError, TypeError, KeyError) as error:
            cause = f"this is not an annotated text ({type(error).__name__}: {error})"
            cure = "docs/entities.md shows the fields of a line."
            raise CorpusError(cause, cure, path, number) from error


def write_jsonl(path: Path, texts: Iterable[CoreferenceText]) -> None:
    """Reverses `read_jsonl`."""
    lines = (json.dumps(text, default=_fields_of, ensure_ascii=False) + "\n" for text in texts)
    write_atomically(path, "".join(lines))


def _fields_of(record: Any) -> dict[str, Any]:
    values = ((name, getattr(record, name)) for name in record.__slots__)
    return {name: value for name, value in values if value is not None}


def _checked(fields: dict, default_id: str) -> CoreferenceText:
    mentions = tuple(GoldMention(**mention) for mention in fields["mentions"])
    quotations = tuple(GoldQuotation(**quotation) for quotation in fields.get("quotations", ()))
    text = CoreferenceText(
        **{"id": default_id, **fields, "mentions": mentions, "quotations": quotations}
    )
    if not isinstance(text.text, str):
        raise TypeError("text is not a string")
    if text.unmarked not in get_args(Unmarked):
        raise ValueError(f"unmarked is not one of {', '.join(get_args(Unmarked))}")
    for start, end in ((span.start, span.end) for span in mentions + quotations):
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text.text)):
            raise ValueError(f"{start!r} to {end!r} is not a span of the text")
    if odd := {mention.type for mention in mentions} - {None, *ENTITY_TYPES}:
        raise ValueError(f"the type {odd.pop()!r} is not one of {', '.join(ENTITY_TYPES)}")
    return text
