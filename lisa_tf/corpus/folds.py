"""Splits a corpus into folds, for jackknifing and for ensembles."""

import hashlib
from collections.abc import Sequence

import numpy as np

from lisa_tf.corpus.sentence import Sentence


def deal_into_folds(corpus: Sequence[Sentence], folds: int) -> list[int]:
    """Returns each sentence's fold, whatever a run's seed. Copies of a sentence share one."""
    numbers: dict[bytes, int] = {}
    # Only hashes are kept, since a corpus on disk may not fit in memory.
    keys = (hashlib.blake2b(ascii(s.words).encode(), digest_size=16).digest() for s in corpus)
    distinct = [numbers.setdefault(key, len(numbers)) for key in keys]
    # Unlike NumPy's newer generators, this one gives the same numbers in every version.
    dealt = np.random.RandomState(0).permutation(len(numbers)) % folds
    return dealt[distinct].tolist()
