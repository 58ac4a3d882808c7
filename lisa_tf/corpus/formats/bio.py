"""LISA's `.bio` format: one word per line, and one column of BIO tags per predicate."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lisa_tf.corpus.formats.table import BLANK, NESTED, Table, format_table, read_tables
from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import OUTSIDE, is_tag, legalize
from lisa_tf.errors import ConfigError
from lisa_tf.files import StrPath

_NO_PREDICATE = ("-", BLANK)
_UNKNOWN = "?"
_COREFERENCE = re.compile(r"[-()|\d]+")
_INNER_TAGS = re.compile(r"/(?:[BI]-.*|O)")


@dataclass(frozen=True)
class Columns:
    """Which column holds what, counted from 0. `None` is for what the files lack.

    Attributes:
        index: The word's number in its sentence, by which a missing blank line is noticed.
        predicate: The predicate's lemma, and `-` for other words.
        roles: The first of the BIO columns.
        trailing: How many other columns follow the BIO columns.
        word_extras: The columns of further tasks that label words, by name: `{'entities': 13}`.
            `_` is a label that is not known.
        frame_extras: Likewise for tasks that label frames. Only the predicates' rows are read.
    """

    word: int = 3
    pos: int | None = 4
    head: int | None = 6
    relation: int | None = 7
    sense: int | None = 9
    predicate: int = 10
    roles: int = 14
    trailing: int = 0
    document: int | None = 0
    sentence: int | None = 1
    index: int | None = 2
    word_extras: Mapping[str, int] = field(default_factory=dict, hash=False)
    frame_extras: Mapping[str, int] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        columns = {n: c for n, c in vars(self).items() if n not in ("roles", "trailing")}
        for name in ("word_extras", "frame_extras"):
            extras = columns.pop(name)
            if not (isinstance(extras, Mapping) and all(type(c) is int for c in extras.values())):
                cure = "Give each task's name and its column, as in {'entities': 13}."
                raise ConfigError(f"Columns.{name} is {extras!r}", cure)
            columns |= {f"{name}[{task!r}]": column for task, column in extras.items()}
        for name, column in columns.items():
            if not 0 <= (column or 0) < self.roles:
                raise ConfigError(
                    f"Columns.{name} is {column}, but role columns start at {self.roles}",
                    "Count from 0, and set a column that the files lack to None.",
                )


def read_bio(path: StrPath, columns: Columns) -> Iterator[Sentence]:
    """Yields a file's sentences. An `I-X` that continues nothing is read as `B-X`."""
    for table in read_tables(path):
        _check_shape(table, columns)
        known_heads = _read_known_heads(table, columns.head)
        heads = None if known_heads else table.heads(columns.head)
        frames = _read_frames(table, columns)
        senses = () if columns.sense is None else table.columns[columns.sense]
        unsure = {row for row, sense in enumerate(senses) if sense == _UNKNOWN}
        yield table.sentence(
            table.columns[columns.word],
            pos=table.labels(columns.pos),
            heads=heads,
            relations=table.labels(columns.relation) if heads else None,
            frames=frames,
            undecided=tuple(sorted(unsure - {frame.predicate for frame in frames})),
            known_heads=known_heads,
            extras=_read_word_extras(table, columns.word_extras),
            id=None if columns.sentence is None else table.columns[columns.sentence][0],
            document=None if columns.document is None else table.columns[columns.document][0],
        )


def format_bio(sentence: Sentence, number: int) -> str:
    """Returns a sentence in the default columns. `number` stands in for a missing id."""
    length = len(sentence)
    blank, dashes = [BLANK] * length, ["-"] * length
    senses, lemmas = dashes.copy(), dashes.copy()
    frames = sentence.frames or ()
    known_heads = [_UNKNOWN if head < 0 else head for head in sentence.known_heads or ()]
    for position in sentence.undecided:
        senses[position] = _UNKNOWN
    for frame in frames:
        senses[frame.predicate] = frame.sense or "-"
        lemmas[frame.predicate] = sentence.name_of(frame)
    return format_table(
        [
            [sentence.document or BLANK] * length,
            [number if sentence.id is None else sentence.id] * length,
            range(length),
            sentence.words,
            sentence.pos or blank,
            sentence.pos or blank,
            sentence.heads or known_heads or blank,
            sentence.relations or blank,
            blank,
            senses,
            lemmas,
            dashes,
            dashes,
            [OUTSIDE] * length,
            *(frame.tags or [OUTSIDE] * length for frame in frames),
        ]
    )


def _check_shape(table: Table, columns: Columns) -> None:
    table.check_width(columns.roles + columns.trailing, "the .bio layout")
    if columns.index is not None:
        indices = table.columns[columns.index]
        if indices[0].isdecimal() and indices[0] in indices[1:]:
            raise table.refusal(
                indices.index(indices[0], 1),
                "the word numbers start again",
                "If a new sentence starts here, put a blank line before it.",
            )


def _read_known_heads(table: Table, column: int | None) -> tuple[int, ...] | None:
    """Returns a column of heads that has unknown ones, each as -1."""
    cells = () if column is None else table.columns[column]
    if _UNKNOWN not in cells:
        return None
    # With the unknown ones as roots, the rest must be a forest.
    rooted = tuple("0" if cell == _UNKNOWN else cell for cell in cells)
    heads = replace(table, columns=[rooted] * len(table.columns)).heads(column) or ()
    return tuple(-1 if cell == _UNKNOWN else h for cell, h in zip(cells, heads, strict=True))


def clean_labels(labels: Sequence[str]) -> tuple[str, ...]:
    """Returns the labels of a further task. If they are BIO tags, each span starts with `B-`."""
    return legalize(labels) if all(map(is_tag, labels)) else tuple(labels)


def _read_word_extras(
    table: Table, columns: Mapping[str, int]
) -> dict[str, tuple[str, ...]] | None:
    cells = {task: table.columns[column] for task, column in columns.items()}
    return {task: clean_labels(own) for task, own in cells.items() if set(own) != {BLANK}} or None


def _read_frames(table: Table, columns: Columns) -> tuple[Frame, ...]:
    lemmas = table.columns[columns.predicate]
    predicates = [row for row, lemma in enumerate(lemmas) if lemma not in _NO_PREDICATE]
    role_columns = table.columns[columns.roles : len(table.columns) - columns.trailing]
    senses = ("-",) * len(lemmas) if columns.sense is None else table.columns[columns.sense]
    if len(role_columns) > len(predicates) and all(map(_COREFERENCE.fullmatch, role_columns[-1])):
        # The CoNLL-2012 variant: the sense marks predicates, and coreference comes last.
        lemmas, senses, role_columns = senses, lemmas, role_columns[:-1]
    if not predicates and len(role_columns) == 1 and set(role_columns[0]) == {OUTSIDE}:
        return ()
    table.check_role_columns(len(predicates), len(role_columns))
    frames = []
    for predicate, tags in zip(predicates, role_columns, strict=True):
        if "/" in "".join(tags):
            table.notes[NESTED] += sum(tag.count("/B-") for tag in tags)
            tags = tuple(_INNER_TAGS.sub("", tag) for tag in tags)
        if wrong := [tag for tag in dict.fromkeys(tags) if not is_tag(tag)]:
            cause = f"{wrong[0]!r} is not a BIO tag"
            raise table.refusal(tags.index(wrong[0]), cause, "Write O, B-ROLE or I-ROLE.")
        sense = senses[predicate]
        cells = {task: table.columns[n][predicate] for task, n in columns.frame_extras.items()}
        frames.append(
            Frame(
                predicate,
                legalize(map(sys.intern, tags)),
                lemmas[predicate],
                None if sense in _NO_PREDICATE else sense,
                extras={task: cell for task, cell in cells.items() if cell != BLANK} or None,
            )
        )
    return tuple(frames)
