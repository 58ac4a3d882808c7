"""Bikel's randomized test and the bootstrap, over counts for each sentence.

Counts are `[sentences, 3]`: the correct, excess and missed arguments.
"""

from collections.abc import Iterator

import numpy as np

MEASURES = ("precision", "recall", "f1")
_DRAWS_AT_ONCE = 2_000_000


def randomized_test(
    first: np.ndarray, second: np.ndarray, rounds: int, seed: int
) -> dict[str, float]:
    """Returns each measure's one-sided p-value for the difference between two systems.

    Each round swaps every sentence between the systems with probability 1/2, and checks whether
    the system that was ahead still leads by as much.
    """
    random = np.random.default_rng(seed)
    totals = first.sum(0), second.sum(0)
    observed = _measure(totals[0]) - _measure(totals[1])
    direction, extremes = np.sign(observed), np.zeros(len(MEASURES))
    for size in _chunks(rounds, len(first)):
        # [rounds, 3]: what the swaps move from the second system's totals to the first's.
        moved = (random.random((size, len(first))) < 0.5) @ (second - first).astype(float)
        leads = _measure(totals[0] + moved) - _measure(totals[1] - moved)
        extremes += (direction * leads >= abs(observed) - 1e-9).sum(0)
    return dict(zip(MEASURES, ((extremes + 1) / (rounds + 1)).tolist(), strict=True))


def bootstrap(counts: np.ndarray, rounds: int, seed: int) -> dict[str, list[float]]:
    """Returns each measure's 95% percentile interval, from resampling sentences."""
    random, samples = np.random.default_rng(seed), []
    for size in _chunks(rounds, len(counts)):
        picks = random.integers(len(counts), size=(size, len(counts)))
        samples.append(_measure(np.stack([column[picks].sum(1) for column in counts.T], 1)))
    bounds = np.percentile(np.concatenate(samples), [2.5, 97.5], axis=0)
    return dict(zip(MEASURES, bounds.T.tolist(), strict=True))


def _measure(totals: np.ndarray) -> np.ndarray:
    """Turns `[..., 3]` counts into `[..., 3]` percentages, in the order of `MEASURES`."""
    correct, excess, missed = np.moveaxis(totals, -1, 0)
    wholes = np.stack([correct + excess, correct + missed, correct + (excess + missed) / 2], -1)
    return 100 * correct[..., None] / np.maximum(wholes, 0.5)


def _chunks(rounds: int, sentences: int) -> Iterator[int]:
    """Yields numbers of rounds that are small enough to draw at once."""
    size = max(_DRAWS_AT_ONCE // sentences, 1)
    return (min(size, rounds - start) for start in range(0, rounds, size))
