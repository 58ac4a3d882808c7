"""Deals a corpus into folds, for jackknifing and for ensembles."""

from collections.abc import Sequence

import numpy as np

from lisa_tf.corpus.sentence import Sentence


def deal_into_folds(corpus: Sequence[Sentence], folds: int) -> list[int]:
    """Returns each sentence's fold, whatever a run's seed. Copies of a sentence share one."""
    distinct = dict.fromkeys(sentence.words for sentence in corpus)
    # Unlike NumPy's newer generators, this one gives the same numbers in every version.
    dealt = np.random.RandomState(0).permutation(len(distinct)) % folds
    fold_of = dict(zip(distinct, dealt.tolist(), strict=True))
    return [fold_of[sentence.words] for sentence in corpus]
