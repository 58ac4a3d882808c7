"""The formats with a word on each line, as data. `column_reader.py` reads any of them.

Where a format has several layouts, the one that fits the file is used. Columns count from 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

_NUMBER = r"\d+"
BRACKETS = r"(\([^*]*)?\*?\)*(?<=[*)])"
_LISTED = r"_|[^:|]+:\d+(-\d+)?(\|[^:|]+:\d+(-\d+)?)*"


@dataclass(frozen=True)
class Layout:
    """Which column holds what. `None` is for what the files lack.

    Attributes:
        width: The fewest columns that a sentence has.
        cells: Patterns that every cell of a column matches, by which the layout is recognised.
        pos: Columns of tags, of which the first that is not blank is read.
        marks: Columns in which a cell that is not blank marks a predicate.
        roleset: The column of whole rolesets. Otherwise `lemma` and `sense` hold their parts.
        no_sense: What stands for an unknown sense, besides a blank.
        roles: The first column of roles.
        notation: "brackets" and "heads" have a column for each predicate, of spans and of head
            words. "spans" has all of a predicate's in its row, as `A0:1-2|A1:4-5`, and "words"
            likewise, as `A0:2|A1:5`. "links" has all of a word's in its row, as `2:PBArg_0`.
        trailing: How many other columns follow the roles.
        is_numbered: Its first column counts the words from 1.
    """

    title: str
    width: int
    cells: Mapping[int, str] = field(default_factory=dict)
    word: int | None = None
    pos: Sequence[int] = ()
    head: int | None = None
    relation: int | None = None
    document: int | None = None
    marks: Sequence[int] = ()
    roleset: int | None = None
    lemma: int | None = None
    sense: int | None = None
    no_sense: str | None = None
    roles: int = 0
    notation: Literal["brackets", "heads", "spans", "words", "links"] | None = None
    trailing: int = 0
    is_numbered: bool = False


# fmt: off
_UD = Layout(
    "CoNLL-U", 10, {6: _NUMBER, 8: r"(?!\d+$).*"},
    word=1, pos=(4, 3), head=6, relation=7, is_numbered=True,
)
_CONLL05 = Layout(
    "a full CoNLL-2005 file", 6, {2: BRACKETS, 3: BRACKETS, 4: r"[^(*]+", 5: r"[^(*]+"},
    word=0, pos=(1,), marks=(5,), sense=4, no_sense="XX", lemma=5,
    roles=6, notation="brackets",
)
_BRAZILIAN = Layout(
    "PropBank.Br", 10, {5: BRACKETS, 6: BRACKETS, 7: BRACKETS, 8: r"[^(*]+", 9: r"[^(*]+"},
    word=1, pos=(3,), marks=(9,), sense=8, lemma=9, roles=10, notation="brackets", is_numbered=True,
)
_UP2 = Layout(
    "Universal PropBank 2.0", 4, {2: _LISTED, 3: _LISTED},
    marks=(1,), roleset=1, roles=3, notation="spans", is_numbered=True,
)

LAYOUTS: dict[str, Sequence[Layout]] = {
    "conll12": [Layout(
        "CoNLL-2012", 12, {2: _NUMBER, 5: BRACKETS, -1: r"[-()|\d]+"},
        # Other words than predicates have lemmas too.
        document=0, word=3, pos=(4,), marks=(7,), lemma=6, sense=7,
        roles=11, notation="brackets", trailing=1,
    )],
    "propbank_br": [
        _BRAZILIAN,
        replace(
            _BRAZILIAN, width=9, cells={5: BRACKETS, 6: BRACKETS, 7: BRACKETS, 8: r"[^(*]+"},
            marks=(8,), sense=None, lemma=8, roles=9,
        ),
    ],
    "propbank": [Layout(
        "the PropBank release", 8, {2: _NUMBER, 5: BRACKETS},
        document=0, word=3, pos=(4,), marks=(7,), roleset=7, roles=8, notation="brackets",
    )],
    "conll09": [Layout(
        "CoNLL-2009", 14, {8: r"\d+|_", 9: r"\d+|[_-]", 12: r"[Y_-]"},
        word=1, pos=(4,), head=8, relation=10, marks=(12, 13), roleset=13,
        roles=14, notation="heads", is_numbered=True,
    )],
    "conll08": [Layout(
        "CoNLL-2008", 11, {8: _NUMBER, 9: r"\D.*"},
        word=5, pos=(7,), head=8, relation=9, marks=(10,), roleset=10,
        roles=11, notation="heads", is_numbered=True,
    )],
    "conllu": [
        _UD,
        replace(
            _UD, title="Universal PropBank 2.0 with its trees", width=13,
            cells={6: _NUMBER, 11: _LISTED, 12: _LISTED},
            marks=(10,), roleset=10, roles=12, notation="spans",
        ),
        replace(
            _UD, title="Universal PropBank 1.0", cells={6: _NUMBER, 8: "[Y_]"},
            marks=(8, 9), roleset=9, roles=10, notation="heads",
        ),
        replace(
            _UD, title="the English Universal PropBank 1.0",
            marks=(10,), roleset=10, roles=11, notation="heads",
        ),
        replace(
            _UD, title="the Finnish PropBank", marks=(9,), roleset=9, roles=8, notation="links",
        ),
        _UP2,
    ],
    "props": [Layout(
        "a .props file", 1, marks=(0,), lemma=0, roles=1, notation="brackets",
    )],
    "conll05": [
        _CONLL05,
        replace(
            _CONLL05, width=5, cells={2: BRACKETS, 3: BRACKETS, 4: r"[^(*]+"},
            marks=(4,), sense=None, lemma=4, roles=5,
        ),
    ],
    "words": [Layout("a file of words", 1, word=0)],
}
# fmt: on


def declared_layout(names: Sequence[str]) -> Layout:
    """Returns the layout of a CoNLL-U Plus file, whose `global.columns` names its columns."""
    column = {name: number for number, name in enumerate(names)}.get
    roles, roleset = column("UP:ARGSPANS") or column("UP:ARGHEADS"), column("UP:PRED")
    return Layout(
        "its global.columns",
        len(names),
        word=column("FORM"),
        pos=[number for name in ("XPOS", "UPOS") if (number := column(name)) is not None],
        head=column("HEAD"),
        relation=column("DEPREL"),
        marks=[roleset] if roleset else (),
        roleset=roleset,
        roles=roles or 0,
        notation=("spans" if column("UP:ARGSPANS") else "words") if roles and roleset else None,
        is_numbered=names[0] == "ID",
    )
