"""The labelled semantic dependencies that CoNLL-2009's `eval09.pl` counts."""

from collections.abc import Iterable

from lisa_tf.corpus.sentence import Frame
from lisa_tf.corpus.tags import argument_spans

_ROOT = -1


def dependencies(frames: Iterable[Frame]) -> set[tuple[int, int, str]]:
    """Returns each predicate with each of its roles' words, and with its sense, not its lemma."""
    found = set()
    for frame in frames:
        sense = (frame.roleset or "").rpartition(".")[2]
        found.add((frame.predicate, _ROOT, sense.lstrip("0") if sense.isdecimal() else sense))
        for roles, word, _ in argument_spans(frame.tags):
            found |= {(frame.predicate, word, role) for role in roles.split("|")}
    return found
