"""Reads a file in any of the layouts of `layouts.py`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from lisa_tf.corpus.formats.brackets import read_frames
from lisa_tf.corpus.formats.head_roles import (
    read_head_frames,
    read_linked_frames,
    read_listed_frames,
)
from lisa_tf.corpus.formats.layouts import BRACKETS, LAYOUTS, Layout, declared_layout
from lisa_tf.corpus.formats.stray_roles import cell_holds_roles
from lisa_tf.corpus.formats.table import (
    BLANK,
    BLANKS,
    UNREAD,
    Table,
    log_notes,
    split_cells,
    split_tables,
)
from lisa_tf.corpus.sentence import NO_WORD, Frame, Sentence
from lisa_tf.files import StrPath

# A comment, a range of words such as 1-2, or an empty node such as 8.1.
_COMMENT = re.compile(r"\s*(#|\d+[-.]\d+\s)")

_LOOK_AHEAD = 1000  # How many sentences may be read to find one that decides the layout.
_NO_ROLES = ["#", "propbank", "=", "no-up"]
_DECLARED = re.compile(r"\s*#\s*global\.columns\s*=\s*(\S.*)")
_FINNISH_SENSE = re.compile(r"(?:^|\|)PBSENSE=([^|]+)")
_SKELETON = (
    "Fill them in from the LDC's corpus with the release's script, which writes "
    ".gold_conll files. For the English Web Treebank, `lisa data ewt` needs no licence."
)


def read_columns(
    path: StrPath, name: str, skeleton: bool = False, layouts: Sequence[Layout] = ()
) -> Iterator[Sentence]:
    """Yields the sentences of a file in the format `name`.

    Args:
        skeleton: Accept sentences that have `[WORD]` for each word.
        layouts: Choose among these, in place of the format's own.
    """
    layouts = layouts or LAYOUTS[name]
    notes: Counter[str] = Counter()
    tables = split_tables(path, _split_numbered if layouts[0].is_numbered else _split_plain, notes)
    layout, seen = _choose(layouts, tables)
    for table in chain(seen, tables):
        sentence = _read(table, layout)
        if not skeleton and set(sentence.words) == {"[WORD]"}:
            cause = "the words are missing: this is a skeleton file, with [WORD] for each"
            raise table.refusal(0, cause, _SKELETON)
        yield sentence
    log_notes(path, notes)


def fit(layout: Layout, table: Table) -> int:
    """Scores how well a sentence fits a layout.

    0 means that its cells rule the layout out, 1 that they are allowed, 2 that the number of
    columns is right too, and 3 that it also has a predicate.
    """
    columns = table.columns

    def holds(pattern: str, column: Sequence[str]) -> bool:
        return all(re.fullmatch(pattern, cell) for cell in set(column))

    if len(columns) < layout.width or (layout.is_numbered and columns[0][0] != "1"):
        return 0
    if not all(holds(pattern, columns[number]) for number, pattern in layout.cells.items()):
        return 0
    predicates, roles = len(_predicates(table, layout)), _role_columns(table, layout)
    if layout.notation == "brackets" and not all(holds(BRACKETS, column) for column in roles):
        return 0
    if layout.notation in ("brackets", "heads"):
        is_whole = predicates == len(roles) or (
            not predicates and set(chain(*roles)) <= {"*", *BLANKS}
        )
    else:
        is_whole = len(columns) == layout.width
    return 1 + is_whole + (is_whole and predicates > 0)


def _choose(layouts: Sequence[Layout], tables: Iterator[Table]) -> tuple[Layout, list[Table]]:
    """Returns the layout that fits best, and the sentences that were read to find it."""
    seen: list[Table] = []
    totals = [0] * len(layouts)
    for table in islice(tables, _LOOK_AHEAD * (len(layouts) > 1)):
        seen.append(table)
        if declared := next(filter(None, map(_DECLARED.match, table.skipped)), None):
            return declared_layout(declared[1].split()), seen
        fits = [fit(layout, table) for layout in layouts]
        totals = [total + own for total, own in zip(totals, fits, strict=True)]
        if fits.count(3) == 1:
            return layouts[fits.index(3)], seen
    return layouts[totals.index(max(totals))], seen


def _read(table: Table, layout: Layout) -> Sentence:
    table.check_width(layout.width, layout.title)
    if layout.is_numbered:
        table.check_numbering()
    heads = table.heads(layout.head)
    frames = _read_frames(table, layout)
    if frames is None and layout.is_numbered:
        table.notes[UNREAD] += any(map(cell_holds_roles, set(chain(*table.columns[8:]))))
    # The English Universal PropBank has this comment on sentences that were not annotated.
    if any(line.split() == _NO_ROLES for line in table.skipped):
        frames = None
    return table.sentence(
        (NO_WORD,) * len(table.lines) if layout.word is None else table.columns[layout.word],
        pos=next(filter(None, map(table.labels, layout.pos)), None),
        heads=heads,
        relations=table.labels(layout.relation) if heads else None,
        frames=frames,
        document=None if layout.document is None else table.columns[layout.document][0],
        has_head_roles=frames is not None and layout.notation not in ("brackets", "spans"),
    )


def _read_frames(table: Table, layout: Layout) -> tuple[Frame, ...] | None:
    # In the English Universal PropBank, a sentence may lack the column of rolesets.
    if layout.notation is None or max(layout.marks) >= len(table.columns):
        return None
    predicates = _predicates(table, layout)
    if layout.notation in ("brackets", "heads"):
        read = read_frames if layout.notation == "brackets" else read_head_frames
        return read(table, predicates, _role_columns(table, layout))
    read_cells = read_linked_frames if layout.notation == "links" else read_listed_frames
    return read_cells(table, predicates, table.columns[layout.roles])


def _predicates(table: Table, layout: Layout) -> list[Frame]:
    def cell(column: int | None, row: int) -> str | None:
        value = (
            BLANK if column is None or column >= len(table.columns) else table.columns[column][row]
        )
        if layout.notation == "links":
            return next(iter(_FINNISH_SENSE.findall(value)), None)
        return None if value in BLANKS else value

    frames = []
    for row in range(len(table.lines)):
        if any(cell(column, row) for column in layout.marks):
            sense = cell(layout.sense, row)
            frame = Frame(
                row, (), cell(layout.lemma, row), None if sense == layout.no_sense else sense
            )
            frames.append(
                frame.with_roleset(cell(layout.roleset, row)) if layout.roleset else frame
            )
    return frames


def _role_columns(table: Table, layout: Layout) -> Sequence[Sequence[str]]:
    return table.columns[layout.roles : len(table.columns) - layout.trailing]


def _split_plain(line: str) -> list[str]:
    return [] if line.lstrip().startswith(("#begin", "#end")) else split_cells(line)


def _split_numbered(line: str) -> list[str]:
    if _COMMENT.match(line):
        return []
    # A word may hold spaces, so they separate columns only in a line that has too few tabs.
    cells = line.strip(" \t").split("\t")
    if len(cells) < 10:
        return split_cells(line)
    return [cell.strip(" ") or BLANK for cell in cells]
