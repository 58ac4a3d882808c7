"""Which BIO tag may follow which, and how likely it is to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lisa_tf.corpus.tags import OUTSIDE, long_spelling, may_follow
from lisa_tf.errors import CorpusError
from lisa_tf.features.labels import Labels
from lisa_tf.files import StrPath, read_lines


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


def with_transition_file(labels: Labels, path: StrPath) -> Labels:
    """Replaces the counted bigrams by those of the original LISA's `transition_probs.tsv`."""
    totals: Counter[str] = Counter()
    for previous, _, count in labels.bigrams:
        totals[previous] += count
    # The file may say A0 where the training data says ARG0, or the reverse.
    known = {_long_tag(tag): tag for tag in labels.tags}
    bigrams = []
    for number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            previous, tag, cell = line.split()
            probability = float(cell)
        except ValueError:
            probability = -1
        if not 0 <= probability <= 1:
            cure = "Write a tag, the next tag and a probability, or leave out --transition_stats."
            raise CorpusError("this is not a transition", cure, path, number)
        if _long_tag(previous) in known and _long_tag(tag) in known:
            previous, tag = known[_long_tag(previous)], known[_long_tag(tag)]
            bigrams.append((previous, tag, round(probability * totals[previous])))
    if not bigrams:
        cure = "Leave out --transition_stats: the statistics are counted in training."
        raise CorpusError("no transition joins two tags of the training data", cure, path)
    return replace(labels, bigrams=sorted(bigrams))


def _long_tag(tag: str) -> str:
    return tag[:2] + long_spelling(tag[2:])
