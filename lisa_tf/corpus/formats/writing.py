"""The corpus formats that can be written, and what each of them cannot hold."""

from collections.abc import Callable

from lisa_tf.corpus.formats.bio import format_bio
from lisa_tf.corpus.formats.conll09 import format_conll09
from lisa_tf.corpus.formats.conllu import format_conllu
from lisa_tf.corpus.formats.jsonl import format_jsonl
from lisa_tf.corpus.formats.props import format_props
from lisa_tf.corpus.formats.table import format_cell
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import to_spans

WRITERS: dict[str, Callable[[Sentence, int], str]] = {
    "bio": format_bio,
    "conll09": lambda sentence, _: format_conll09(sentence),
    "conllu": lambda sentence, _: format_conllu(sentence),
    "jsonl": lambda sentence, _: format_jsonl(sentence),
    "props": lambda sentence, _: format_props(sentence),
}
"""Each takes a sentence and its number in the file."""

_WITH_ROLE_COLUMNS = ("bio", "conll09", "props")
_LOSSES: list[tuple[str, tuple[str, ...], Callable[[Sentence], object]]] = [
    ("words", ("props",), lambda s: s.has_words),
    ("POS tags", ("props",), lambda s: s.pos),
    ("trees", ("props",), lambda s: s.heads),
    ("senses", ("props",), lambda s: any(frame.sense for frame in s.frames or ())),
    ("predicates and roles", ("conllu",), lambda s: s.frames),
    (
        "spans, so each role is put on its head word",
        ("conll09",),
        lambda s: any(
            end - start > 1 for f in s.frames or () for _, start, end in to_spans(f.tags)
        ),
    ),
    (
        "lemmas without a sense",
        ("jsonl",),
        lambda s: any(frame.lemma and not frame.sense for frame in s.frames or ()),
    ),
    (
        "unknown roles, which will read as none",
        _WITH_ROLE_COLUMNS,
        lambda s: s.frames is None or not all(frame.tags for frame in s.frames),
    ),
    (
        "white space in a word, which becomes _",
        ("bio", "conll09", "conllu"),
        lambda s: tuple(map(format_cell, s.words)) != s.words,
    ),
    (
        "words that may be predicates, which will read as none",
        ("conll09", "props"),
        lambda s: s.undecided,
    ),
    ("partial trees", ("conll09", "conllu", "jsonl", "props"), lambda s: s.known_heads),
    ("raw text", (*_WITH_ROLE_COLUMNS, "conllu"), lambda s: s.text),
]


def losses(sentence: Sentence, file_format: str) -> list[str]:
    """Returns what a sentence has that the format cannot hold."""
    return [name for name, formats, has in _LOSSES if file_format in formats and has(sentence)]
