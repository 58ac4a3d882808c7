"""Counts arguments by the rules of CoNLL-2005's `srl-eval.pl`."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lisa_tf.corpus.sentence import Frame
from lisa_tf.corpus.tags import VERB, to_spans
from lisa_tf.scoring.counts import Counts


class Argument(NamedTuple):
    """A role and the start and end of each of its pieces. It is right only as a whole."""

    role: str
    pieces: tuple[tuple[int, int], ...]


def arguments_of(frame: Frame | None) -> set[Argument]:
    """Returns a frame's arguments. `C-X` joins the latest `X`, or failing that becomes one."""
    return set(_arguments(tuple(frame.tags))) if frame else set()


@functools.lru_cache(maxsize=1024)  # Each frame is counted twice, and most equal the gold one.
def _arguments(tags: tuple[str, ...]) -> frozenset[Argument]:
    arguments: list[Argument] = []
    latest: dict[str, int] = {}
    for label, start, end in to_spans(tags):
        role = label.removeprefix("C-")
        if role == label or role not in latest:
            latest[role] = len(arguments)
            arguments.append(Argument(role, ((start, end),)))
        else:
            pieces = (*arguments[latest[role]].pieces, (start, end))
            arguments[latest[role]] = Argument(role, pieces)
    return frozenset(arguments)


class RoleCounts:
    """Counts by role over many sentences.

    Args:
        strict: Count the arguments of invented predicates as excess. The official scorer does not.
        match_names: Treat a predicate with another name as not found, as the official scorer does.
    """

    def __init__(self, *, strict: bool, match_names: bool) -> None:
        self.strict = strict
        self.match_names = match_names
        self.by_role: defaultdict[str, Counts] = defaultdict(Counts)
        self.propositions = 0
        self.perfect = 0
        self.misnamed = 0

    @property
    def overall(self) -> Counts:
        """The sum over all roles but `V`."""
        return sum((counts for role, counts in self.by_role.items() if role != VERB), Counts())

    def add(self, gold: Sequence[Frame], predicted: Sequence[Frame]) -> None:
        """Counts one sentence."""
        unmatched = {frame.predicate: frame for frame in predicted}
        for frame in gold:
            match = unmatched.pop(frame.predicate, None)
            if self.match_names and match and len({frame.lemma, match.lemma} - {None}) == 2:
                self.misnamed += 1
                match = None
            self.propositions += 1
            self.perfect += self._compare(arguments_of(frame), arguments_of(match))
        if self.strict:
            for frame in unmatched.values():
                self._compare(set(), arguments_of(frame))

    def _compare(self, gold: set[Argument], predicted: set[Argument]) -> bool:
        for argument in gold & predicted:
            self.by_role[argument.role].correct += 1
        for argument in predicted - gold:
            self.by_role[argument.role].excess += 1
        for argument in gold - predicted:
            self.by_role[argument.role].missed += 1
        return all(argument.role == VERB for argument in gold ^ predicted)
