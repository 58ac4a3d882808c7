"""From role scores to legal tags."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.errors import ConfigError
from lisa_tf.features.labels import Labels
from lisa_tf.features.role_rules import RoleRules
from lisa_tf.features.transitions import bio_transitions, transition_log_probabilities
from lisa_tf.layers.base import Layer, Settings, register
from lisa_tf.layers.confidence import span_probabilities
from lisa_tf.layers.crf import Crf
from lisa_tf.layers.viterbi import Viterbi, viterbi


@register
@dataclass(frozen=True)
class Decoding(Settings):
    """How roles are trained and decoded. Illegal BIO transitions are always forbidden.

    Attributes:
        crf: Learn the transitions, and train by the likelihood of whole sequences.
        transition_weight: Multiplies the log-probabilities of the training data's transitions.
        label_smoothing: For roles without a CRF, and for a tagger of POS alone.
        per_frame: Average the loss over predicates, not over predicate-word pairs.
        temperature: Divides the scores that confidences come from.
        min_confidence: Arguments with less are left out. F1 peaks at about half its own value.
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

        A predicate's own word gets a tag that such words had in training.
        """
        rules = RoleRules.of(self.labels.tags, self.labels.predicate_tags)
        own = tf.stack([tf.range(tf.shape(predicates)[0]), predicates], 1)
        logits = tf.cast(logits, tf.float32)
        own_logits = tf.where(rules.is_barred, -np.inf, tf.gather_nd(logits, own))
        logits = tf.tensor_scatter_nd_update(logits, own, own_logits)
        tags = viterbi(logits, mask, *self.potentials())
        scores, *potentials = (x / self.decoding.temperature for x in (logits, *self.potentials()))
        confidences = span_probabilities(scores, tags, potentials, rules.continuations)
        if not (self.decoding.min_confidence or self.decoding.unique_roles):
            return tags, confidences
        is_weak = _of_tags(rules.is_argument, tags, False)
        is_weak &= confidences < self.decoding.min_confidence
        if self.decoding.unique_roles:
            is_weak |= _repeats(tags, confidences, rules)
        tags = tf.where(is_weak, rules.outside, tags)
        return tags, tf.where(is_weak, 1 - confidences, confidences)


def _repeats(tags: tf.Tensor, confidences: tf.Tensor, rules: RoleRules) -> tf.Tensor:
    """Marks the words of each numbered role but those of its most probable span."""
    numbers = _of_tags(rules.numbers, tags, -1)
    spans = tf.cumsum(tf.cast(_of_tags(rules.is_start, tags, False), tf.int32), 1)
    # [frames, tokens, numbers]. The 1 sets a span of any confidence above the other words.
    strengths = tf.one_hot(numbers, 10) * (1 + confidences[..., None])
    strongest = tf.gather(spans, tf.argmax(strengths, 1), batch_dims=1)
    kept = tf.gather(strongest, tf.maximum(numbers, 0), batch_dims=1)
    return (numbers >= 0) & (spans != kept)


def _of_tags(table: np.ndarray, tags: tf.Tensor, at_padding: Any) -> tf.Tensor:
    return tf.gather(np.insert(table, 0, at_padding), tags + 1)
