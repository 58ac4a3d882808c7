"""He et al.'s seven oracle corrections, which mend one predicate's spans by the gold ones.

Each yields the edits that it could make. docs/analysis.md says what they do.
"""

from collections.abc import Callable, Iterator
from itertools import permutations

from lisa_tf.corpus.tags import Span, is_core

Spans = frozenset[Span]
Edit = tuple[set[Span], set[Span]]
"""The spans to take out, and those to put in."""


def _fix_label(gold: Spans, found: Spans) -> Iterator[Edit]:
    for span in sorted(found - gold):
        yield from (({span}, {right}) for right in gold if right[1:] == span[1:])


def _move_core(gold: Spans, found: Spans) -> Iterator[Edit]:
    for span in sorted(found - gold):
        same = [right for right in gold if right.role == span.role]
        if is_core(span.role) and len(same) == 1 and not _overlapping(same[0], found):
            yield {span}, {same[0]}


def _merge(gold: Spans, found: Spans) -> Iterator[Edit]:
    return ((parts, {whole}) for parts, whole in _halves(found, gold))


def _split(gold: Spans, found: Spans) -> Iterator[Edit]:
    return (({whole}, parts) for parts, whole in _halves(gold, found))


def _fix_boundary(gold: Spans, found: Spans) -> Iterator[Edit]:
    for span in sorted(found - gold):
        for right in sorted(gold):
            if right.role == span.role and _overlapping(right, found) == {span}:
                yield {span}, {right}


def _drop(gold: Spans, found: Spans) -> Iterator[Edit]:
    return (({span}, set()) for span in found if not _overlapping(span, gold))


def _add(gold: Spans, found: Spans) -> Iterator[Edit]:
    return ((set(), {right}) for right in gold if not _overlapping(right, found))


ORACLES: dict[str, Callable[[Spans, Spans], Iterator[Edit]]] = {
    "fix labels": _fix_label,
    "move core argument": _move_core,
    "merge spans": _merge,
    "split span": _split,
    "fix boundary": _fix_boundary,
    "drop argument": _drop,
    "add argument": _add,
}


def correct(name: str, gold: Spans, found: Spans) -> Spans:
    """Applies one oracle until it changes nothing."""
    while found != gold and (edit := next(ORACLES[name](gold, found), None)):
        found = (found - edit[0]) | edit[1]
    return found


def _halves(pieces: Spans, wholes: Spans) -> Iterator[tuple[set[Span], Span]]:
    """Yields two pieces that are at most a word apart, and a whole with their outer boundaries."""
    by_extent = {whole[1:]: whole for whole in wholes}
    for left, right in permutations(sorted(pieces), 2):
        if 0 <= right.start - left.end <= 1 and (left.start, right.end) in by_extent:
            yield {left, right}, by_extent[left.start, right.end]


def _overlapping(span: Span, others: Spans) -> set[Span]:
    return {other for other in others if span.start < other.end and other.start < span.end}
