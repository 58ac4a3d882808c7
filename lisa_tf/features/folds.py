"""Deals a corpus into folds, for jackknifing and for ensembles."""

import numpy as np


def deal_into_folds(size: int, folds: int) -> list[int]:
    """Returns each sentence's fold: shuffled, balanced, and the same whatever a run's seed."""
    # Unlike NumPy's newer generators, this one gives the same numbers in every version.
    return (np.random.RandomState(0).permutation(size) % folds).tolist()
