"""JSON lines: requests to a labeler, and its results, which are a corpus format too."""

import json
import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from typing import Any

from lisa_tf.corpus.formats.allennlp import to_frames
from lisa_tf.corpus.formats.bio import clean_labels
from lisa_tf.corpus.formats.stray_roles import holds_roles
from lisa_tf.corpus.formats.table import UNREAD
from lisa_tf.corpus.results import to_result
from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import VERB, Span, argument_spans, is_tag, legalize, to_tags
from lisa_tf.corpus.trees import find_fault
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath, read_lines

logger = logging.getLogger(__name__)

_ONE_VALUE = re.compile(r"\s*(\[\s*(\{|$)|\{\s*$)")
_CURE = "docs/data.md shows the fields."
_PLURALS = {str: "strings", Integral: "whole numbers", Mapping: "objects"}


def read_jsonl(path: StrPath) -> Iterator[Sentence]:
    """Yields the sentences of a corpus, and refuses a line that is none."""
    unread = 0
    for number, line in json_lines(path):
        try:
            fields = parse_line(line)
            sentence = from_result(fields)
        except CorpusError as error:
            raise CorpusError(error.cause, error.cure, path, number) from error
        if sentence.frames is None:
            others = fields.keys() - {"words", "text", "id", "extras"}
            unread += any(holds_roles(name, str(fields[name])) for name in others)
        yield replace(sentence, path=str(path), line=number)
    if unread:
        logger.warning("%s: %d %s.", path, unread, UNREAD)


def json_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    """Yields the numbered lines that are not blank, unless the file is one list or one object."""
    for place, (number, line) in enumerate(pair for pair in read_lines(path) if pair[1].strip()):
        if not place:
            check_first_line(line, path, number)
        yield number, line


def check_first_line(line: str, path: StrPath, number: int) -> None:
    """Refuses a file that starts like one list, or like one object over several lines."""
    if _ONE_VALUE.match(line):
        cure = (
            "Write one JSON object on each line; `jq -c '.[]'` does that to a list. "
            "To label its texts as they are, pass --input_format json."
        )
        raise CorpusError(
            "this is one JSON value, not a line for each sentence", cure, path, number
        )


def format_jsonl(sentence: Sentence) -> str:
    """Returns a sentence's result on one line."""
    return json.dumps(to_result(sentence)) + "\n"


def parse_line(line: str) -> dict[str, Any]:
    """Returns the object on a line."""
    cure = "Write one JSON object on each line."
    try:
        content = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise CorpusError(f"this is not JSON ({getattr(error, 'msg', error)})", cure) from error
    if not isinstance(content, dict):
        raise CorpusError("this is not a JSON object", cure)
    return content


def from_request(fields: Mapping[str, Any]) -> Sentence:
    """Returns the sentence that `fields` ask about. Their types are checked, and nothing more."""
    text, words = fields.get("text"), _list_of(fields, "words", str)
    if not (isinstance(text, str) or (text is None and words is not None)):
        cause = "an item must be a string, a list of strings, or an object with text or words"
        raise CorpusError(cause, _CURE)
    predicates = _list_of(fields, "predicates", Integral)
    return Sentence(
        words or (),
        heads=_list_of(fields, "heads", Integral),
        relations=_list_of(fields, "relations", str),
        frames=None if predicates is None else tuple(map(Frame, sorted(set(predicates)))),
        text=text,
        offsets=None if text is None or words is None else _locate(words, text),
        id=fields.get("id"),
    )


def from_result(fields: Mapping[str, Any]) -> Sentence:
    """Reverses `to_result`, but for the scores, and checks that the fields agree."""
    if fields.get("words") is None:
        raise CorpusError('the object has no "words"', "`lisa predict --format jsonl` adds them.")
    sentence = replace(from_request(fields), pos=_list_of(fields, "pos", str))
    if extras := _extras_of(fields):
        labels = {task: clean_labels(_list_of(extras, task, str) or ()) for task in extras}
        if odd := [task for task, own in labels.items() if len(own) != len(sentence)]:
            raise CorpusError(f"extras has not one label of {odd[0]} for each word", _CURE)
        sentence = replace(sentence, extras=labels)
    frames: Any = _list_of(fields, "frames", Mapping)
    if frames is None and (verbs := _list_of(fields, "verbs", Mapping)) is not None:
        frames = to_frames(verbs, sentence.words)
    if frames is not None:
        read = sorted((_read_frame(f, len(sentence)) for f in frames), key=lambda f: f.predicate)
        sentence = replace(sentence, frames=tuple(read))
    if undecided := set(_list_of(fields, "undecided", Integral) or ()):
        if not undecided <= set(range(len(sentence))):
            raise CorpusError(f"undecided must list words from 0 to {len(sentence) - 1}", _CURE)
        undecided -= {frame.predicate for frame in sentence.frames or ()}
        sentence = replace(sentence, undecided=tuple(sorted(undecided)))
    if problem := find_disagreement(sentence):
        raise CorpusError(problem, _CURE)
    return sentence


def find_disagreement(sentence: Sentence) -> str | None:
    """Returns how a sentence's annotation fails to fit its words, if it does."""
    length = len(sentence)
    predicates = [frame.predicate for frame in sentence.frames or ()]
    for predicate in predicates:
        if not 0 <= predicate < length:
            return f"predicate {predicate} is not among words 0 to {length - 1}"
    if len(set(predicates)) < len(predicates):
        return "two frames have the same predicate"
    for name in ("pos", "heads", "relations"):
        if (values := getattr(sentence, name)) is not None and len(values) != length:
            return f"there are {len(values)} {name} for {length} words"
    if sentence.relations is not None and sentence.heads is None:
        return "relations were given without heads"
    fault = find_fault(sentence.heads or ())
    return f"the parse is not a tree: {fault[1]}" if fault else None


def _read_frame(fields: Mapping[str, Any], length: int) -> Frame:
    predicate, roleset = fields.get("predicate"), fields.get("roleset")
    if not (type(predicate) is int and 0 <= predicate < length and isinstance(roleset, str | None)):
        cause = f"a frame needs a predicate from 0 to {length - 1}, and any roleset as a string"
        raise CorpusError(cause, _CURE)
    tags, arguments = _list_of(fields, "tags", str), _list_of(fields, "arguments", Mapping)
    if tags and not (len(tags) == length and all(map(is_tag, tags))):
        cause = f"the frame of predicate {predicate} has not one BIO tag for each of {length} words"
        raise CorpusError(cause, "Write O, B-ROLE or I-ROLE for each word.")
    spans = sorted((_read_span(a, length) for a in arguments or ()), key=lambda span: span.start)
    if tags is None and arguments is not None:
        spans = sorted([*spans, Span(VERB, predicate, predicate + 1)], key=lambda span: span.start)
        if any(left.end > right.start for left, right in pairwise(spans)):
            raise CorpusError(f"the spans of predicate {predicate} overlap", "Shorten one.")
        tags = to_tags(spans, length)
    elif arguments is not None and spans != argument_spans(legalize(tags or ())):
        cause = f"the tags and the arguments of predicate {predicate} disagree"
        raise CorpusError(cause, "Delete whichever of the two you did not correct.")
    extras = _extras_of(fields)
    if not all(isinstance(label, str) for label in extras.values()):
        raise CorpusError("a frame's extras must be strings", _CURE)
    return Frame(predicate, legalize(tags or ()), extras=extras or None).with_roleset(roleset)


def _extras_of(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    extras = fields.get("extras") or {}
    if not isinstance(extras, Mapping):
        raise CorpusError("extras must be an object, with the labels of each task", _CURE)
    return extras


def _read_span(fields: Mapping[str, Any], length: int) -> Span:
    match fields:
        case {"role": str(role), "start": int(start), "end": int(end)}:
            if role and 0 <= start < end <= length:
                return Span(role, start, end)
    raise CorpusError(f"an argument needs a role, and 0 <= start < end <= {length}", _CURE)


def _list_of(fields: Mapping[str, Any], name: str, kind: Any) -> tuple[Any, ...] | None:
    values = fields.get(name)
    if values is None:
        return None
    is_list = hasattr(values, "__len__") and not isinstance(values, str | bytes | Mapping)
    if not (is_list and all(isinstance(value, kind) for value in values)):
        raise CorpusError(f"{name} must be a list of {_PLURALS[kind]}", _CURE)
    return tuple(map(int, values) if kind is Integral else values)


def _locate(words: tuple[str, ...], text: str) -> tuple[tuple[int, int], ...] | None:
    """Returns where the words are in the text, unless one is not there."""
    offsets, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            return None
        end = start + len(word)
        offsets.append((start, end))
    return tuple(offsets)
