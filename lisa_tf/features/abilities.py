"""What a model predicts and what it needs, for code that must know without loading it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Abilities:
    """What a model can do by itself, and what it must be given.

    Attributes:
        labels_roles: It gives roles; a parser does not.
        finds_predicates: It needs no predicates supplied.
        parses: It predicts a parse.
        reads_parse: A parse changes its roles.
        relations: The dependency relations that it knows, if it reads any.
    """

    labels_roles: bool = True
    finds_predicates: bool = True
    parses: bool = False
    reads_parse: bool = False
    relations: Sequence[str] = ()

    @property
    def needs_predicates(self) -> bool:
        """Whether predicates must be supplied."""
        return self.labels_roles and not self.finds_predicates

    @property
    def needs_parse(self) -> bool:
        """Whether a parse must be supplied."""
        return self.reads_parse and not self.parses
