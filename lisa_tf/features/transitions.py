"""Which BIO tag may follow which, and how likely it is to."""

from collections.abc import Sequence

import numpy as np

from lisa_tf.corpus.tags import OUTSIDE, may_follow
from lisa_tf.features.labels import Labels


def bio_transitions(tags: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Returns what BIO allows: bool `[previous, next]`, and bool `[tag]` for the first word."""
    allowed = np.array([[may_follow(previous, tag) for tag in tags] for previous in tags])
    return allowed, np.array([may_follow(OUTSIDE, tag) for tag in tags])


def transition_log_probabilities(labels: Labels) -> np.ndarray:
    """Returns log P(next | previous), adding one to each legal count; 0 at illegal entries."""
    allowed, _ = bio_transitions(labels.tags)
    index = {tag: position for position, tag in enumerate(labels.tags)}
    counts = np.ones(allowed.shape)
    for previous, tag, count in labels.bigrams:
        counts[index[previous], index[tag]] += count
    totals = np.sum(counts, axis=1, keepdims=True, where=allowed)
    return np.where(allowed, np.log(counts / totals), 0).astype(np.float32)
