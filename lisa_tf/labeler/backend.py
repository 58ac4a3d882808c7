"""What a labeler needs from whatever runs the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lisa_tf.corpus.sentence import Offsets
from lisa_tf.features.batch import Batch

OK = "ok"
"""The status of an item that an export has labelled."""
MAX_REQUEST_ITEMS = 64
"""A server that batches refuses a request with more items than its largest batch."""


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


class Backend(Protocol):
    """A live model, an export or a server."""

    abilities: Abilities

    def find_words(self, texts: Sequence[str]) -> list[Offsets]:
        """Returns the start and end of each word of each text."""

    def __call__(self, batch: Batch) -> dict[str, np.ndarray]:
        """Returns the outputs of the `annotated` signature, with strings as bytes."""


def to_inputs(batch: Batch) -> dict[str, np.ndarray]:
    """Returns the inputs of the `annotated` signature."""
    names = ("words", "lengths", "predicates", "heads", "relations")
    return {
        **{name: getattr(batch, name) for name in names},
        "use_predicates": batch.predicates[:, 0] >= 0,
        "use_parse": batch.heads[:, 0] >= 0,
    }
