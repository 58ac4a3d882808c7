import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf.scoring.entities.coreference import count_coreference, f1_scores

# Each mention's chain, or None if that side lacks the mention.
SIDE = st.lists(st.none() | st.integers(0, 3), min_size=7, max_size=7)


def chains_of(side):
    return [{n for n, own in enumerate(side) if own == chain} for chain in set(side) - {None}]


def test_the_worked_example_of_pradhan_and_others():
    counts = count_coreference(["abc", "defg"], ["ab", "cd", "fghi"])
    np.testing.assert_allclose(f1_scores(counts), [0.4, 0.4545, 0.52], atol=1e-4)


def muc(keys, responses):
    def parts(key):
        return sum(bool(key & r) for r in responses) + len(key.difference(*responses))

    return sum(len(key) - parts(key) for key in keys), sum(len(key) - 1 for key in keys)


def b_cubed(keys, responses):
    shares = (len(k & r) / len(k) for k in keys for m in k for r in responses if m in r)
    return sum(shares), sum(map(len, keys))


def ceaf(keys, responses):
    orders = itertools.permutations([*responses, *[set()] * (len(keys) - len(responses))])
    pairings = (zip(keys, order, strict=False) for order in orders)
    best = max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in pairs) for pairs in pairings)
    return best, len(keys)


@given(SIDE, SIDE)
def test_the_counts_equal_those_of_the_definitions(gold, predicted):
    gold, predicted = chains_of(gold), chains_of(predicted)
    expected = [[m(predicted, gold), m(gold, predicted)] for m in (muc, b_cubed, ceaf)]
    assert count_coreference(gold, predicted) == pytest.approx(np.array(expected))
