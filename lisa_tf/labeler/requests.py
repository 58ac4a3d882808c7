"""Turns what a caller passes into sentences, and finds what is wrong with them."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from lisa_tf.corpus.formats.jsonl import (
    find_disagreement,
    from_request,
    from_result,
    json_lines,
    parse_line,
)
from lisa_tf.corpus.sentence import MAX_CHARACTERS, MAX_TOKENS, Sentence
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.files import MAX_LINE_LENGTH, StrPath

logger = logging.getLogger(__name__)

Item = str | Sequence[str] | Mapping[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_UNICODE = "the text is not valid Unicode: it has a lone surrogate"


def to_object(item: Any) -> dict[str, Any]:
    """Returns an item as the fields of a line of JSON."""
    if isinstance(item, Mapping):
        return dict(item)
    return {"words" if hasattr(item, "__len__") and not isinstance(item, str) else "text": item}


def to_request(fields: Mapping[str, Any]) -> Sentence:
    """Returns an item as a sentence, which has an `error` if a part of it has the wrong type."""
    try:
        return from_request(fields)
    except CorpusError as error:
        return Sentence((), id=fields.get("id"), error=error.cause)


def to_documents(documents: Iterable[Any]) -> Iterator[Sentence]:
    """Returns texts as raw sentences, each with its number as `document`, and by default `id`."""
    if isinstance(documents, str | Mapping):
        documents = [documents]
    if hasattr(documents, "columns") or not isinstance(documents, Iterable):
        cure = 'Pass a column, as in events(df["text"]), or df[["id", "text"]].to_dict("records").'
        raise LisaError("a list of documents is needed", cure)
    return map(_to_document, documents, count())


def _to_document(item: Any, number: int) -> Sentence:
    fields = to_object(item)
    if "text" not in fields:
        cure = "Pass a string, or a dictionary with text and id."
        raise LisaError(f"document {number} has no text", cure)
    # pandas has several values for an empty cell, and makes numbers of some text.
    text = fields["text"] if isinstance(fields["text"], str) else ""
    name = fields.get("id")
    return Sentence((), text=text, id=number if name is None else name, document=str(number))


def read_requests(
    path: StrPath, text_key: str | None = None, id_key: str | None = None
) -> Iterator[Sentence]:
    """Yields each line: a request, or with `frames` a gold sentence. A bad one has an `error`.

    Args:
        text_key, id_key: The fields that stand for `text` and `id`.
    """
    is_first = True
    for number, line in json_lines(path):
        fields, is_gold = {}, False
        try:
            fields = parse_line(line)
            is_gold = "frames" in fields or "verbs" in fields
            named = {
                name: fields.get(key) for name, key in (("text", text_key), ("id", id_key)) if key
            }
            request = (from_result if is_gold else from_request)(fields | named)
        except CorpusError as error:
            request = Sentence((), id=fields.get(id_key or "id"), error=error.cause)
        if is_first and fields:
            # If the first line lacks a field, it is the name that is wrong, and not just this line.
            if text_key or (_has_other_text(fields) and not fields.keys() & {"text", "words"}):
                _require(fields, text_key or "text", "--text_column", path, number)
            if id_key:
                _require(fields, id_key, "--id_column", path, number)
        is_first = False
        yield replace(request, is_request=not is_gold, path=str(path), line=number)


def _has_other_text(fields: Mapping[str, Any]) -> bool:
    return any(isinstance(value, str) for key, value in fields.items() if key != "id")


def _require(fields: Mapping[str, Any], key: str, flag: str, path: StrPath, line: int) -> None:
    if key not in fields:
        cause = (
            f"there is no field {key!r}; the fields are {', '.join(map(repr, list(fields)[:30]))}"
        )
        raise CorpusError(cause, f"Name one with {flag}.", path, line)


def report_error(answer: Sentence) -> Sentence:
    """Logs why a sentence was not labelled, if it was not, and returns it."""
    if answer.error:
        place = ":".join(str(part) for part in (answer.path, answer.line) if part)
        logger.warning("%s: not labelled: %s.", place or f"Document {answer.id}", answer.error)
    return answer


def check_text(sentence: Sentence) -> Sentence:
    """Returns the sentence, with an `error` if it is raw and cannot be tokenized."""
    text = (sentence.text or "") if sentence.is_raw else ""
    if len(text.removesuffix("\n")) > MAX_LINE_LENGTH:
        error = f"the text is past the limit of {MAX_LINE_LENGTH:,} characters; split it"
        return replace(sentence, error=error)
    return replace(sentence, error=_NOT_UNICODE) if _SURROGATE.search(text) else sentence


def find_problem(sentence: Sentence) -> str | None:
    """Returns why a sentence cannot be labelled, if there is a reason."""
    if sentence.error:
        return sentence.error
    if len(sentence) > MAX_TOKENS:
        return f"the sentence has {len(sentence)} words, past the limit of {MAX_TOKENS}; split it"
    if sentence.characters > MAX_CHARACTERS:
        return f"the sentence is past the limit of {MAX_CHARACTERS:,} characters; split it"
    if _SURROGATE.search("".join(sentence.words + (sentence.relations or ()))):
        return _NOT_UNICODE
    return find_disagreement(sentence)
