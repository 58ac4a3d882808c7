import itertools

import numpy as np
import pytest
import tensorflow as tf

from lisa_tf import layers
from lisa_tf.corpus.tags import legalize, to_spans
from lisa_tf.decoding.graph.chain import span_probabilities

TAGS = ["O", "B-A", "I-A", "B-V"]


@pytest.mark.parametrize("seed", range(4))
def test_a_spans_probability_is_that_of_all_sequences_that_hold_it(seed):
    random, lengths = np.random.default_rng(seed), [5, 1, 3]
    scores = random.normal(0, 1.5, (3, 5, 4)).astype(np.float32)
    chain = layers.Crf(*layers.bio_transitions(TAGS))
    chain.build((4,))
    chain.set_weights([random.normal(size=weight.shape) for weight in chain.weights])
    tags, _ = chain(scores, mask=tf.sequence_mask(lengths))
    found = span_probabilities(scores, tags, chain.potentials(), np.array([-1, 2, 2, -1], np.int32))
    pairs, first, last = (part.numpy() for part in chain.potentials())
    for row, length in enumerate(lengths):
        weights = {
            tuple(TAGS[tag] for tag in path): np.exp(
                scores[row, range(length), path].sum()
                + pairs[path[:-1], path[1:]].sum() * (length > 1)
                + first[path[0]]
                + last[path[-1]]
            )
            for path in map(np.array, itertools.product(range(4), repeat=length))
        }
        legal = {path: weight for path, weight in weights.items() if legalize(path) == path}
        for span in to_spans([TAGS[tag] for tag in tags[row, :length]]):
            share = sum(w for path, w in legal.items() if span in to_spans(path))
            np.testing.assert_allclose(
                found[row, span.start : span.end], share / sum(legal.values()), rtol=1e-4
            )
        assert not found[row, length:].numpy().any()
