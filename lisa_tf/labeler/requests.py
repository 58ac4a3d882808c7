"""Turns the items that a caller passes into sentences, and finds what is wrong with them."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lisa_tf.corpus.formats.jsonl import find_disagreement, from_request
from lisa_tf.corpus.sentence import Sentence, find_excess
from lisa_tf.documents.document import Document
from lisa_tf.documents.inputs import columns_of_frame
from lisa_tf.documents.sentences import FindWords, split_documents, tokenize
from lisa_tf.documents.tables import plain
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.files import MAX_LINE_LENGTH
from lisa_tf.labeler.streams import in_lists

logger = logging.getLogger(__name__)

Item = str | Sequence[str] | Mapping[str, Any]

_ITEMS_AT_ONCE = 256
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_UNICODE = "the text is not valid Unicode: it has a lone surrogate"


class ItemInFile(dict[str, Any]):
    """An item that knows its file and line, for messages; and why it is bad, if it is."""

    def __init__(
        self, fields: Mapping[str, Any], path: str, line: int, error: str | None = None
    ) -> None:
        super().__init__(fields)
        self.path, self.line, self.error = path, line, error


def to_items(items: Any) -> Iterable[Item]:
    """Returns a table's rows as items, and refuses what would be misread as a list of them."""
    if isinstance(items, os.PathLike):
        raise LisaError("a list of sentences is needed", "For a file, call label_documents(path).")
    if isinstance(items, str | Mapping):
        cure = "Pass [sentence], or call label_prose(text) for running text."
        raise LisaError("a list of sentences is needed", cure)
    if (columns := columns_of_frame(items)) is None:
        return items
    if not columns.keys() & {"text", "words"}:
        cause = f"the table has no column 'text' or 'words', only {list(columns)[:30]}"
        raise LisaError(cause, 'Pass the column itself, as in label(df["review"]).')
    rows = zip(*columns.values(), strict=True)
    return (dict(zip(columns, map(plain, row), strict=True)) for row in rows)


def to_object(item: Any) -> dict[str, Any]:
    """Returns an item as the fields of a line of JSON."""
    if isinstance(item, Mapping):
        return dict(item)
    return {"words" if hasattr(item, "__len__") and not isinstance(item, str) else "text": item}


def to_sentences(items: Iterable[Item], find_words: FindWords, split: bool) -> Iterator[Sentence]:
    """Does the work of `Labeler.tokenize`."""
    for window in in_lists(items, _ITEMS_AT_ONCE):
        requests = list(map(_to_request, window))
        raw = {n: request for n, (request, has_words) in enumerate(requests) if not has_words}
        prose = {
            n: _to_document(request) for n, request in raw.items() if split and _is_prose(request)
        }
        texts = {n: request.text or "" for n, request in raw.items() if n not in prose}
        documents = dict(zip(prose, split_documents(list(prose.values()), find_words), strict=True))
        tokenized = dict(zip(texts, tokenize(list(texts.values()), find_words), strict=True))
        for n, (request, _) in enumerate(requests):
            if n in documents:
                yield from documents[n].sentences or [replace(request, offsets=())]
            elif n in tokenized:
                yield replace(request, words=tokenized[n].words, offsets=tokenized[n].offsets)
            else:
                yield request


def report_error(answer: Sentence) -> Sentence:
    """Logs why a sentence was not labelled, if it was not, and returns it."""
    if answer.error:
        place = ":".join(str(part) for part in (answer.path, answer.line) if part)
        logger.warning("%s: not labelled: %s.", place or f"Document {answer.id}", answer.error)
    return answer


def report_errors(document: Document) -> Document:
    """Does `report_error` for each sentence of a document."""
    for sentence in document.sentences or ():
        report_error(sentence)
    return document


def find_problem(sentence: Sentence) -> str | None:
    """Returns why a sentence cannot be labelled, if there is a reason."""
    if sentence.error:
        return sentence.error
    if excess := find_excess(sentence.words):
        return f"{excess}; split it"
    if _SURROGATE.search("".join(sentence.words + (sentence.relations or ()))):
        return _NOT_UNICODE
    return find_disagreement(sentence)


def _to_request(item: Item) -> tuple[Sentence, bool]:
    """Returns an item as a sentence, and `False` if its text has yet to be split into words."""
    fields = to_object(item)
    if _has_other_words(fields):
        del fields["words"]
    try:
        request = from_request(fields)
    except CorpusError as error:
        request = Sentence((), id=fields.get("id"), error=error.cause)
    if isinstance(item, ItemInFile):
        error_found = item.error or request.error
        request = replace(request, path=item.path, line=item.line, error=error_found)
    if request.error or fields.get("words") is not None:
        return request, True
    text = request.text or ""
    if len(text) > MAX_LINE_LENGTH:
        cause = f"the text is past the limit of {MAX_LINE_LENGTH:,} characters; split it"
        return replace(request, error=cause), True
    return (
        (replace(request, error=_NOT_UNICODE), True)
        if _SURROGATE.search(text)
        else (request, False)
    )


def _has_other_words(fields: Mapping[str, Any]) -> bool:
    """Whether `words` cannot be the tokens of `text`: it may be a count, keywords or timings."""
    text, words = fields.get("text"), fields.get("words")
    if not isinstance(text, str) or words is None:
        return False
    is_list = hasattr(words, "__len__") and not isinstance(words, str | bytes | Mapping)
    if not (is_list and all(isinstance(word, str) for word in words)):
        return True
    is_pointed_at = any(fields.get(name) is not None for name in ("predicates", "heads"))
    return not is_pointed_at and len(" ".join(words).split()) < len(text.split())


def _is_prose(request: Sentence) -> bool:
    """Predicates and heads count the words of one sentence, so a text that has them stays whole."""
    return request.frames is None and request.heads is None


def _to_document(request: Sentence) -> Document:
    return Document(request.id, request.text or "", file=request.path, line=request.line)
