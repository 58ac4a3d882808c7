"""From role scores to legal tags, as `decoding/graph/roles.py` does with TensorFlow."""

from collections.abc import Sequence

import numpy as np

from lisa_tf.decoding.light.chain import Chain
from lisa_tf.decoding.rules import RoleRules


class RoleDecoder:
    """Made from a model's description. The last three arguments are those of `Decoding`.

    Args:
        potentials: The scores of transitions, first tags and last tags; `None` where forbidden.
    """

    def __init__(
        self,
        tags: Sequence[str],
        predicate_tags: Sequence[str],
        potentials: Sequence[Sequence[object]],
        temperature: float,
        min_confidence: float,
        unique_roles: bool,
    ) -> None:
        self.tags = tags
        self._rules = RoleRules.of(tags, predicate_tags)
        arrays = (np.array(part, np.float32) for part in potentials)
        self._chain = Chain(*(np.where(np.isnan(array), -np.inf, array) for array in arrays))
        self._temperature = temperature
        self._min_confidence = min_confidence
        self._unique_roles = unique_roles

    def decode(
        self, logits: np.ndarray, predicates: np.ndarray, mask: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns tag ids, and the probability of each word's span. It overwrites `logits`."""
        rules = self._rules
        self._bar_tags(logits, predicates)
        tags = self._chain.best_tags(logits, mask)
        confidences = self._chain.span_probabilities(
            logits, tags, rules.continuations, self._temperature
        )
        is_weak = rules.is_argument[tags] & (confidences < self._min_confidence)
        if self._unique_roles:
            is_weak |= self._repeats(tags, confidences)
        is_weak &= mask
        return np.where(is_weak, rules.outside, tags), np.where(
            is_weak, 1 - confidences, confidences
        )

    def marginals(self, logits: np.ndarray, predicates: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Returns `[frames, tokens, tags]` probabilities. It overwrites `logits`."""
        self._bar_tags(logits, predicates)
        return self._chain.marginals(logits, mask, self._temperature)

    def _bar_tags(self, logits: np.ndarray, predicates: np.ndarray) -> None:
        """A predicate's own word may only get a tag that such words had in training."""
        own = np.arange(len(logits)), predicates
        logits[own] = np.where(self._rules.is_barred, -np.inf, logits[own])

    def _repeats(self, tags: np.ndarray, confidences: np.ndarray) -> np.ndarray:
        """Marks the words of every span of a numbered role, except its most probable one."""
        numbers = np.where(tags >= 0, self._rules.numbers[tags], -1)
        spans = np.cumsum(self._rules.is_start[tags], 1)
        # [frames, tokens, numbers]. Adding 1 ranks even a confidence of 0 above other words.
        strengths = (numbers[..., None] == np.arange(10)) * (1 + confidences[..., None])
        rows = np.arange(len(tags))[:, None]
        strongest = spans[rows, strengths.argmax(1)]
        return (numbers >= 0) & (spans != strongest[rows, numbers])
