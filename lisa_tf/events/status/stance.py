"""What a text says of an event, and how an operator such as "must" or "deny" changes that.

A stance starts as a plain fact at the root of a sentence. Each operator on the way down to an event
changes it, outermost first. A row's `status` and `negated` are both read from the result, so they
cannot contradict each other.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from lisa_tf.events.phrases import Phrase

Mode = Literal[
    "fact", "future", "required", "allowed", "possible", "wanted", "conditional", "asked"
]
STATUSES = (
    *("fact", "reported", "future", "possible", "conditional", "wanted", "asked"),
    *("required", "forbidden", "allowed", "optional"),
)

# Of two nested modes the one further from fact wins ("might have to pay" is possible), and of two
# that are equally far, the inner one.
_DISTANCE_FROM_FACT: dict[Mode, int] = {
    **{"fact": 0, "future": 1, "required": 2, "allowed": 2, "possible": 3},
    **{"wanted": 4, "conditional": 4, "asked": 5},
}
# Moving a negation inside swaps these two: "not allowed to go" is "required not to go".
_DUAL: dict[Mode, Mode] = {"required": "allowed", "allowed": "required"}
_NEGATED_NAMES = {"required": "forbidden", "allowed": "optional"}


@dataclass(frozen=True, eq=False)
class Operator:
    """What a word does to the events in its scope.

    Attributes:
        mode: The mode that it puts them in. "fact" leaves the mode as it is.
        negates: It implies that they do not hold, as "fail to" does.
        outer_negation: What a negation above the operator does to them. It "passes" through
            "manage to", is "ignored" by "glad to", and leaves them "unknown" under "force to".
            It "moves" inside "supposed to", and so forbids them where "not required to" would not.
        reports: They are someone's words or belief.
        has_source: The operator's subject is that someone.
        presupposes: They hold whatever stands above the operator, as under "regret that".
        in_past: The operator that takes its place in the past tense: "had to sell" is a fact.
        of_writer: The operator that takes its place after "I" or "we".
    """

    mode: Mode = "fact"
    negates: bool = False
    outer_negation: Literal["passes", "ignored", "unknown", "moves"] = "passes"
    reports: bool = False
    has_source: bool = False
    presupposes: bool = False
    in_past: "Operator | None" = None
    of_writer: "Operator | None" = None


class Stance(NamedTuple):
    """What is said of one event. The default is the writer's plain statement.

    Attributes:
        is_reported: Someone other than the writer says or believes it.
        is_dependent: It depends on a condition.
        source: Who says or believes it, if the text names them.
    """

    mode: Mode = "fact"
    negated: bool = False
    is_reported: bool = False
    is_dependent: bool = False
    source: Phrase | None = None

    @property
    def status(self) -> str:
        """One of `STATUSES`."""
        if self.is_rule:
            return _NEGATED_NAMES[self.mode] if self.negated else self.mode
        if self.is_dependent and self.mode in ("fact", "future", "possible"):
            return "conditional"
        return "reported" if self.is_reported and self.mode == "fact" else self.mode

    @property
    def is_rule(self) -> bool:
        """Whether the event is required, forbidden, allowed or optional."""
        return self.mode in _DUAL

    @property
    def is_asserted(self) -> bool:
        """Whether the writer or a source states outright that the event holds, or does not."""
        return self.mode == "fact" and not self.is_dependent

    def negate(self, is_negated: bool = True) -> "Stance":
        """Returns the stance under one more negation, if `is_negated`."""
        return self._replace(negated=not self.negated) if is_negated else self

    def granted(self) -> "Stance":
        """Returns the stance of what the same speaker takes for granted."""
        return Stance(is_reported=self.is_reported, source=self.source)

    def under(self, operator: Operator, source: Phrase | None = None) -> "Stance":
        """Returns the stance of what an operator governs, where this is the operator's own."""
        if operator.presupposes:
            return self.granted()
        outer, inner = self.mode, operator.mode
        negated = self.negated != operator.negates
        if self.negated and operator.outer_negation == "unknown":
            return self._replace(mode=_further(outer, "possible"), negated=False)
        if self.negated and operator.outer_negation == "ignored":
            # Dropping the negation alone would turn what is forbidden into what is required.
            outer, negated = ("possible" if self.is_rule else outer), operator.negates
        elif self.negated and operator.outer_negation == "passes":
            inner = _DUAL.get(inner, inner)
        if not operator.reports:
            return self._replace(mode=_further(outer, inner), negated=negated)
        if outer == "future" or outer in _DUAL:
            outer = "possible"  # In "must state that it owns the land", the duty is only to state.
        return Stance(
            _further(outer, inner), negated, True, self.is_dependent, source or self.source
        )


def _further(outer: Mode, inner: Mode) -> Mode:
    return outer if _DISTANCE_FROM_FACT[outer] > _DISTANCE_FROM_FACT[inner] else inner
