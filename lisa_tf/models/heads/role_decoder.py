"""From role scores to legal tags."""

from dataclasses import dataclass
from typing import Any

import tensorflow as tf

from lisa_tf.decoding.graph.roles import decode_roles
from lisa_tf.decoding.rules import RoleRules
from lisa_tf.decoding.transitions import bio_transitions, transition_log_probabilities
from lisa_tf.errors import ConfigError
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer, Settings, register
from lisa_tf.layers.crf import Crf
from lisa_tf.layers.viterbi import Viterbi


@register
@dataclass(frozen=True)
class Decoding(Settings):
    """How roles are trained and decoded. Illegal BIO transitions are always forbidden.

    Attributes:
        crf: Learn the transitions, and train by the likelihood of whole sequences.
        transition_weight: Multiplies the log-probabilities of the training data's transitions.
        label_smoothing: For roles without a CRF, and for a tagger of POS alone.
        per_frame: Average the loss over predicates, not over predicate-word pairs.
        temperature: Divides the scores before confidences are computed, to calibrate them.
        min_confidence: Arguments with less are left out. The best value is about half the F1.
        own_roles: Allow only the numbered roles that the roleset has. It needs a lexicon.
        unique_roles: Keep only the most probable span of each numbered role, `C-` and `R-` aside.
    """

    crf: bool = False
    transition_weight: float = 0.0
    label_smoothing: float = 0.0
    per_frame: bool = False
    temperature: float = 1.0
    min_confidence: float = 0.0
    own_roles: bool = False
    unique_roles: bool = False

    def __post_init__(self) -> None:
        if not self.temperature >= 0.5:
            raise ConfigError(f"Decoding.temperature is {self.temperature}", "Use 0.5 or more.")
        for name in ("label_smoothing", "min_confidence"):
            if not 0 <= (value := getattr(self, name)) < 1:
                raise ConfigError(f"Decoding.{name} is {value}", "Use a number from 0 to below 1.")


@register
class RoleDecoder(Layer):
    """Decodes `[frames, tokens, tags]` logits.

    Args:
        weight: Multiplies the loss of the roles.
    """

    def __init__(
        self, labels: Labels, decoding: Decoding, weight: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.labels = labels
        self.decoding = decoding
        self.weight = weight
        transitions = decoding.transition_weight * transition_log_probabilities(labels)
        chain = Crf if decoding.crf else Viterbi
        self.chain = chain(*bio_transitions(labels.tags), transitions=transitions)
        self.chain.build((len(labels.tags),))
        self.built = True

    def potentials(self) -> tuple[tf.Tensor, ...]:
        """Returns the scores of transitions, first tags and last tags."""
        return self.chain.potentials()

    def decode(
        self, logits: tf.Tensor, predicates: tf.Tensor, mask: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns tag ids, and the probability of the span that each word is in.

        A predicate's own word can only get a tag that predicates had in training.
        """
        return decode_roles(
            logits,
            predicates,
            mask,
            RoleRules.of(self.labels.tags, self.labels.predicate_tags),
            self.potentials(),
            temperature=self.decoding.temperature,
            min_confidence=self.decoding.min_confidence,
            unique_roles=self.decoding.unique_roles,
        )
