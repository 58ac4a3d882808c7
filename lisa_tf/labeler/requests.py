"""Turns what a caller passes into sentences, and finds what is wrong with them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from lisa_tf.corpus.sentence import MAX_TOKENS, Frame, Sentence
from lisa_tf.corpus.text import split_on_spaces
from lisa_tf.corpus.trees import find_fault

Item = str | Sequence[str]

_SURROGATE = re.compile("[\ud800-\udfff]")


def to_request(item: Any, predicates: Any, heads: Any, relations: Any) -> Sentence:
    """Returns one item as a sentence, which has an `error` if a part of it has the wrong type."""
    if isinstance(item, str):
        sentence = split_on_spaces(item)
    elif _is_list_of(item, str):
        sentence = Sentence(tuple(item))
    else:
        return Sentence((), error="an item must be a string or a list of strings")
    for name, values, kind in (
        ("predicates", predicates, Integral),
        ("heads", heads, Integral),
        ("relations", relations, str),
    ):
        if values is not None and not _is_list_of(values, kind):
            kinds = "strings" if kind is str else "whole numbers"
            return replace(sentence, error=f"{name} must be a list of {kinds} for each item")
    return replace(
        sentence,
        frames=None
        if predicates is None
        else tuple(Frame(int(p)) for p in sorted(set(predicates))),
        heads=None if heads is None else tuple(map(int, heads)),
        relations=None if relations is None else tuple(relations),
    )


def find_problem(sentence: Sentence) -> str | None:
    """Returns why a sentence cannot be labelled, if there is a reason."""
    length = len(sentence)
    if sentence.error:
        return sentence.error
    if length > MAX_TOKENS:
        return f"the sentence has {length} words, past the limit of {MAX_TOKENS}; split it"
    if _SURROGATE.search("".join(sentence.words + (sentence.relations or ()))):
        return "the text is not valid Unicode: it has a lone surrogate"
    for frame in sentence.frames or ():
        if not 0 <= frame.predicate < length:
            return f"predicate {frame.predicate} is not among words 0 to {length - 1}"
    for name, values in (("heads", sentence.heads), ("relations", sentence.relations)):
        if values is not None and len(values) != length:
            return f"there are {len(values)} {name} for {length} words"
    if sentence.relations is not None and sentence.heads is None:
        return "relations were given without heads"
    fault = find_fault(sentence.heads or ())
    return f"the parse is not a tree: {fault[1]}" if fault else None


def _is_list_of(values: Any, kind: type) -> bool:
    if isinstance(values, str | bytes | dict) or not hasattr(values, "__len__"):
        return False
    return all(isinstance(value, kind) for value in values)
