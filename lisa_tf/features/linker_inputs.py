"""What the entity linker reads and returns. `lisa_tf.events.entities.features` fills it in.

Saved linkers depend on these sizes, and on the order of the attributes and the bits.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from lisa_tf.errors import ConfigError

ATTRIBUTES = 10
ATTRIBUTE_VALUES = 18
CANDIDATES = 36
PAIR_BYTES = 7
BEST = 12
"""How many of each phrase's likeliest links the linker returns."""


class LinkerInputs(NamedTuple):
    """Phrases of one document, in order, as arrays or tensors.

    Attributes:
        vectors: int8 `[phrases, width]`: the linker's projection of the encoder's states at the
            head word. In training, float `[phrases, state width]`: those states themselves.
        attributes: int32 `[phrases, ATTRIBUTES]`, each below `ATTRIBUTE_VALUES`.
        candidates: int32 `[phrases, CANDIDATES]`: the rows that each may link to, or -1.
        pairs: uint8 `[phrases, CANDIDATES, PAIR_BYTES]`: facts about each pair, as packed bits.
    """

    vectors: Any
    attributes: Any
    candidates: Any
    pairs: Any


class Links(NamedTuple):
    """What the linker makes of each phrase.

    Attributes:
        antecedents: int32 `[phrases, BEST]`: its likeliest candidates' rows. -1 means no link.
        probabilities: float32 `[phrases, BEST]`: of each of those.
        types: float32 `[phrases, types]`: the probability of each of `ENTITY_TYPES`.
        feminine: float32 `[phrases]`: the probability that, if it is a person, "she" refers to it.
    """

    antecedents: Any
    probabilities: Any
    types: Any
    feminine: Any


@dataclass(frozen=True)
class Thresholds:
    """How sure of a link the linker must be before a phrase takes another's name.

    Attributes:
        pronoun: The least probability of a pronoun's entity.
        noun: The same for "we" and "this", and for a noun or a name to give up its own.
        speaker: The same for the speaker of a quotation that has no "said X".
    """

    pronoun: float = 0.6
    noun: float = 0.85
    speaker: float = 0.35

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (isinstance(value, int | float) and 0 < value <= 1):
                cure = "Use a number above 0, up to 1."
                raise ConfigError(f"Thresholds.{name} is {value!r}", cure)
