"""Roles that refer to words by their position, as in CoNLL-2009 and Universal PropBank.

A role on a head word is a span of one. A predicate with no role of its own is V.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from lisa_tf.corpus.formats.table import BLANK, BLANKS, NESTED, Table
from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import VERB, Span, argument_spans, to_tags

_LISTED = re.compile(r"([^:]+):(\d{1,9})(?:-(\d{1,9}))?")
_LINK = re.compile(r"(?:^|\|)(\d{1,9}):PB(Arg[^|]+)")
_STRAY = "role(s) of a word that is no predicate were left out"


def read_head_frames(
    table: Table, predicates: Sequence[Frame], columns: Sequence[Sequence[str]]
) -> tuple[Frame, ...]:
    """Gives each predicate the roles of its column. A shared task's blind file has no columns."""
    if not columns and not any(frame.lemma for frame in predicates):
        return tuple(predicates)
    if predicates or not all(map(BLANKS.issuperset, columns)):
        table.check_role_columns(len(predicates), len(columns))
    return tuple(
        _on_heads(frame, {row: role for row, role in enumerate(cells) if role not in BLANKS}, table)
        for frame, cells in zip(predicates, columns, strict=False)
    )


def read_linked_frames(
    table: Table, predicates: Sequence[Frame], cells: Sequence[str]
) -> tuple[Frame, ...]:
    """Reads Finnish PropBank's `2:PBArg_0` as ARG0 of word 2, and `2:PBArgM_tmp` as ARGM-TMP."""
    roles: dict[int, dict[int, str]] = {frame.predicate: {} for frame in predicates}
    for row, cell in enumerate(cells):
        for number, name in _LINK.findall(cell):
            table.notes[_STRAY] += int(number) - 1 not in roles
            own = roles.get(int(number) - 1, {})
            role = name.upper().replace("ARG_", "ARG").replace("_", "-")
            own[row] = f"{own[row]}|{role}" if row in own else role  # As in CoNLL-2009.
    return tuple(_on_heads(frame, roles[frame.predicate], table) for frame in predicates)


def read_listed_frames(
    table: Table, predicates: Sequence[Frame], cells: Sequence[str]
) -> tuple[Frame, ...]:
    """Reads each predicate's `A0:1-2|A1:5`, where words count from 1."""
    rows = {frame.predicate for frame in predicates}
    table.notes[_STRAY] += sum(c not in BLANKS for row, c in enumerate(cells) if row not in rows)
    return tuple(
        replace(frame, tags=_flatten(frame, _read_list(table, frame.predicate, cells), table))
        for frame in predicates
    )


def _on_heads(frame: Frame, roles: dict[int, str], table: Table) -> Frame:
    spans = (Span(role, row, row + 1) for row, role in {frame.predicate: VERB, **roles}.items())
    return replace(frame, tags=to_tags(spans, len(table.lines)))


def _read_list(table: Table, row: int, cells: Sequence[str]) -> Iterable[Span]:
    for item in () if cells[row] in BLANKS else cells[row].split("|"):
        match = _LISTED.fullmatch(item)
        if not (match and 1 <= int(match[2]) <= int(match[3] or match[2]) <= len(cells)):
            cause = f"{item!r} is not a role over words from 1 to {len(cells)}"
            raise table.refusal(row, cause, "Write roles as A0:1-2|A1:4-5.")
        yield Span(match[1], int(match[2]) - 1, int(match[3] or match[2]))


def _flatten(frame: Frame, spans: Iterable[Span], table: Table) -> tuple[str, ...]:
    """Gives each word to the longest span that covers it. A span's later pieces become C-ROLE."""
    kept, taken = [Span(VERB, frame.predicate, frame.predicate + 1)], {frame.predicate}
    for role, start, end in sorted(spans, key=lambda span: span.start - span.end):
        table.notes[NESTED] += not taken.isdisjoint(range(start, end))
        runs = [
            list(run)
            for is_taken, run in groupby(range(start, end), taken.__contains__)
            if not is_taken
        ]
        later = role if role.startswith("C-") else f"C-{role}"
        kept += [Span(later if n else role, run[0], run[-1] + 1) for n, run in enumerate(runs)]
        taken.update(range(start, end))
    return to_tags(kept, len(table.lines))


def format_head_frames(sentence: Sentence) -> list[list[str]]:
    """Returns the column of rolesets, and a column of roles for each frame."""
    columns = [[BLANK] * len(sentence) for _ in range(1 + len(sentence.frames or ()))]
    for frame, roles in zip(sentence.frames or (), columns[1:], strict=True):
        columns[0][frame.predicate] = frame.roleset or sentence.name_of(frame)
        for span in argument_spans(frame.tags):
            roles[_head_of(span, sentence.heads)] = span.role
    return columns


def _head_of(span: Span, heads: Sequence[int] | None) -> int:
    """Returns the first word of a span whose own head is outside it."""
    words = range(span.start, span.end)
    return next(word for word in words if not heads or heads[word] - 1 not in words)
