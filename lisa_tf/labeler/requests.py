"""Turns what a caller passes into sentences, and finds what is wrong with them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lisa_tf.corpus.jsonl import find_disagreement, from_request, from_result, parse_line
from lisa_tf.corpus.sentence import MAX_CHARACTERS, MAX_TOKENS, Sentence
from lisa_tf.errors import CorpusError
from lisa_tf.files import MAX_LINE_LENGTH, StrPath, read_lines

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


def read_requests(path: StrPath) -> Iterator[Sentence]:
    """Yields each line: a request, or with `frames` a gold sentence. A bad one has an `error`."""
    for number, line in read_lines(path):
        if line.strip():
            fields = {}
            try:
                fields = parse_line(line)
                request = from_result(fields) if "frames" in fields else from_request(fields)
            except CorpusError as error:
                request = Sentence((), id=fields.get("id"), error=error.cause)
            yield replace(request, is_request="frames" not in fields, path=str(path), line=number)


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
