"""Between BIO tags and labelled spans."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

OUTSIDE = "O"
VERB = "V"

# How the tags of the Penn Treebank and of Universal Dependencies begin.
_TAGS = {
    "verb": ("VB", "MD", "VERB", "AUX"),
    "noun": ("NN", "NOUN", "PROPN"),
    "adjective": ("JJ", "ADJ"),
}
KINDS = (*_TAGS, "other")


class Span(NamedTuple):
    """Words `start` up to, but not including, `end`."""

    role: str
    start: int
    end: int


def is_tag(text: str) -> bool:
    """Whether `text` is `O`, `B-ROLE` or `I-ROLE`."""
    return text == OUTSIDE or (len(text) > 2 and text[:2] in ("B-", "I-"))


def is_core(role: str) -> bool:
    """Whether a role is a numbered one, spelt like A0 or like ARG0."""
    return bool(re.fullmatch(r"A(RG)?[0-5A]", role))


def kind_of(tag: str) -> str:
    """Returns which of `KINDS` a predicate with this POS tag is."""
    return next((kind for kind, starts in _TAGS.items() if tag.startswith(starts)), "other")


def long_spelling(role: str) -> str:
    """Returns a role as OntoNotes spells it: ARG0 for A0, and R-ARGM-TMP for R-AM-TMP."""
    return re.sub(r"^((?:[CR]-)?)A(?=[0-9A](?:-|$)|M(?:-|$))", r"\1ARG", role)


def short_spelling(role: str) -> str:
    """Reverses `long_spelling`."""
    return re.sub(r"^((?:[CR]-)?)ARG(?=[0-9AM](?:-|$))", r"\1A", role)


def may_follow(previous: str, tag: str) -> bool:
    """Whether BIO allows `tag` after `previous`. A sentence starts as if after `O`."""
    return not tag.startswith("I-") or previous[2:] == tag[2:]


def legalize(tags: Iterable[str]) -> tuple[str, ...]:
    """Turns each `I-X` that continues nothing into `B-X`."""
    pairs = pairwise([OUTSIDE, *tags])
    return tuple([b if a == b or may_follow(a, b) else f"B-{b[2:]}" for a, b in pairs])


def to_spans(tags: Sequence[str]) -> list[Span]:
    """Returns the spans of legal BIO tags, left to right."""
    spans = []
    for start, tag in enumerate(tags):
        if tag[0] == "B":
            end = start + 1
            while end < len(tags) and tags[end][0] == "I":
                end += 1
            spans.append(Span(tag[2:], start, end))
    return spans


def argument_spans(tags: Sequence[str]) -> list[Span]:
    """Returns the spans that are no part of the predicate itself."""
    return [span for span in to_spans(tags) if span.role.removeprefix("C-") != VERB]


def to_tags(spans: Iterable[Span], length: int) -> tuple[str, ...]:
    """Returns the BIO tags of spans that do not overlap."""
    tags = [OUTSIDE] * length
    for role, start, end in spans:
        tags[start:end] = [f"B-{role}"] + [f"I-{role}"] * (end - start - 1)
    return tuple(tags)
