"""Roles as columns of brackets, as in the CoNLL-2005 and CoNLL-2012 files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lisa_tf.corpus.formats.table import NESTED, Table
from lisa_tf.corpus.sentence import Frame
from lisa_tf.corpus.tags import VERB, Span, to_spans, to_tags

_CELL = re.compile(r"(?P<opened>(?:\([^()*]+)*)\*(?P<closed>\)*)")
_CURE = "Write each argument as (ROLE* ... *) or (ROLE*)."


def read_frames(
    table: Table, predicates: Sequence[Frame], columns: Sequence[Sequence[str]]
) -> tuple[Frame, ...]:
    """Gives each predicate the tags of its column. Without any, columns of `*` may be left over."""
    if predicates or any(cell != "*" for column in columns for cell in column):
        table.check_role_columns(len(predicates), len(columns))
    return tuple(
        replace(frame, tags=_flatten(table, list(_read_spans(table, column))))
        for frame, column in zip(predicates, columns, strict=False)
    )


def format_brackets(tags: Sequence[str], length: int) -> list[str]:
    """Returns a frame's column."""
    cells = ["*"] * length
    for role, start, end in to_spans(tags):
        cells[start] = f"({role}*"
        cells[end - 1] += ")"
    return cells


def _read_spans(table: Table, cells: Sequence[str]) -> Iterator[Span]:
    """Yields spans as they close, and so the inner before the outer."""
    opened: list[tuple[str, int]] = []
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if not match:
            raise table.refusal(row, f"{cell!r} is not a bracket cell", _CURE)
        opened += [(role, row) for role in match["opened"].split("(")[1:]]
        for _ in match["closed"]:
            if not opened:
                raise table.refusal(row, "this bracket closes nothing", _CURE)
            yield Span(*opened.pop(), row + 1)
    if opened:
        raise table.refusal(opened[0][1], f"{opened[0][0]} is never closed", _CURE)


def _flatten(table: Table, spans: Sequence[Span]) -> tuple[str, ...]:
    """Keeps the outermost spans. One that surrounds the predicate is split into ROLE and C-ROLE."""
    kept: list[Span] = []
    for span in spans:
        verbs = []
        while kept and kept[-1].start >= span.start:
            inner = kept.pop()
            table.notes[NESTED] += 1
            verbs += [inner] if inner.role == VERB else []
        pieces = [span]
        if verbs:
            is_first = verbs[0].start == span.start or span.role.startswith("C-")
            rest = Span(span.role if is_first else f"C-{span.role}", verbs[0].end, span.end)
            pieces = [span._replace(end=verbs[0].start), verbs[0], rest]
        kept += [piece for piece in pieces if piece.start < piece.end]
    return to_tags(kept, len(table.lines))
