"""The CoNLL-2005 scorer's format: predicate names, then a column of brackets for each."""

import re
from collections.abc import Iterator, Sequence

from lisa_tf.corpus.sentence import NO_WORD, Frame, Sentence
from lisa_tf.corpus.table import Table, format_table, read_tables
from lisa_tf.corpus.tags import Span, to_spans, to_tags
from lisa_tf.files import StrPath

_CELL = re.compile(r"(?:\((?P<role>[^()*]+))?\*(?P<close>\))?")


def read_props(path: StrPath) -> Iterator[Sentence]:
    """Yields a file's sentences, which have frames but no words."""
    for table in read_tables(path):
        names, *brackets = table.columns
        predicates = [row for row, name in enumerate(names) if name != "-"]
        if predicates or any(cell != "*" for column in brackets for cell in column):
            table.check_role_columns(len(predicates), len(brackets))
        frames = tuple(
            Frame(row, to_tags(_read_spans(table, column), len(names)), names[row])
            for row, column in zip(predicates, brackets, strict=False)
        )
        yield Sentence((NO_WORD,) * len(names), frames=frames, path=table.path, line=table.lines[0])


def format_props(sentence: Sentence) -> str:
    """Returns a sentence's frames as `srl-eval.pl` reads them."""
    names = ["-"] * len(sentence)
    columns = [names]
    for frame in sentence.frames or ():
        names[frame.predicate] = sentence.name_of(frame)
        cells = ["*"] * len(sentence)
        for role, start, end in to_spans(frame.tags):
            cells[start] = f"({role}*"
            cells[end - 1] += ")"
        columns.append(cells)
    return format_table(columns)


def _read_spans(table: Table, cells: Sequence[str]) -> Iterator[Span]:
    cure = "Write each argument as (ROLE* ... *) or (ROLE*), and never one inside another."
    role, start = None, 0
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if not match:
            raise table.refusal(row, f"{cell!r} is not a bracket cell", cure)
        if match["role"]:
            if role:
                raise table.refusal(row, f"{match['role']} opens inside {role}", cure)
            role, start = match["role"], row
        if match["close"]:
            if not role:
                raise table.refusal(row, "this bracket closes nothing", cure)
            yield Span(role, start, row + 1)
            role = None
    if role:
        raise table.refusal(start, f"{role} is never closed", cure)
