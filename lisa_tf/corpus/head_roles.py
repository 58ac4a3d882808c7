"""Roles that sit on head words, as in CoNLL-2009 and Universal PropBank. Each is a span of one."""

from collections.abc import Sequence

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.table import BLANK, BLANKS, Table
from lisa_tf.corpus.tags import OUTSIDE, VERB, Span, argument_spans


def read_head_frames(table: Table, column: int) -> tuple[Frame, ...]:
    """Reads a column of rolesets and those after it. A predicate with no role of its own is V."""
    rolesets, *columns = table.columns[column:]
    predicates = [row for row, roleset in enumerate(rolesets) if roleset not in BLANKS]
    if predicates or not all(map(BLANKS.issuperset, columns)):
        table.check_role_columns(len(predicates), len(columns))
    frames = []
    for predicate, roles in zip(predicates, columns, strict=False):
        tags = [OUTSIDE if role in BLANKS else f"B-{role}" for role in roles]
        if tags[predicate] == OUTSIDE:
            tags[predicate] = f"B-{VERB}"
        frames.append(Frame(predicate, tuple(tags)).with_roleset(rolesets[predicate]))
    return tuple(frames)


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
