"""What each BIO tag means to a decoder, as arrays that the graph and the light runtime index."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from lisa_tf.corpus.tags import OUTSIDE, VERB

WIDEST_GAP = 30.0
"""No tag's score counts as further below the best, so that exp() cannot underflow in float32."""


class RoleRules(NamedTuple):
    """All but the first are `[tags]`.

    Attributes:
        outside: The id of `O`.
        is_barred: Whether a predicate's own word may not have the tag.
        continuations: The tag that would continue its span, or -1.
        is_start: Whether it opens a span.
        is_argument: Whether its span is no part of the predicate.
        numbers: The number of a role that a frame has only once, or -1. `C-` and `R-` may repeat.
    """

    outside: int
    is_barred: np.ndarray
    continuations: np.ndarray
    is_start: np.ndarray
    is_argument: np.ndarray
    numbers: np.ndarray

    @classmethod
    def of(cls, tags: Sequence[str], predicate_tags: Sequence[str]) -> Self:
        """Returns the rules for `tags`. With no `predicate_tags`, a predicate may have any."""
        ids = {tag: number for number, tag in enumerate(tags)}
        numbered = (re.fullmatch(r"[BI]-A(?:RG)?(\d)", tag) for tag in tags)
        return cls(
            outside=ids.get(OUTSIDE, -1),
            is_barred=~np.isin(tags, predicate_tags or tags),
            continuations=np.array([ids.get(f"I{tag[1:]}", -1) for tag in tags], np.int32),
            is_start=np.array([tag.startswith("B") for tag in tags]),
            is_argument=np.array([tag[2:].removeprefix("C-") not in ("", VERB) for tag in tags]),
            numbers=np.array([int(match[1]) if match else -1 for match in numbered], np.int32),
        )
