import itertools

import numpy as np
import pytest
import tensorflow as tf
import tiny_models

from lisa_tf.corpus.tags import legalize
from lisa_tf.corpus.trees import find_fault
from lisa_tf.decoding.graph.trees import likeliest_heads
from lisa_tf.layers import Crf, CrfLoss, Viterbi, best_trees, bio_transitions

TAGS = ["O", "B-A0", "I-A0", "B-A1", "I-A1"]
MASK = np.array([[1, 1, 1, 1], [1, 0, 0, 0], [0, 1, 0, 1], [1, 1, 1, 0]], bool)


def random_rules(random, size=4):
    allowed, first, last = (random.random(shape) < 0.6 for shape in ((size, size), size, size))
    allowed[0, 0] = first[0] = last[0] = allowed[:, 1] = True
    return (
        allowed,
        first,
        last,
        random.normal(size=(size, size)) * (random.random((size, size)) < 0.7),
    )


def path_scores(scores, transitions, first, last):
    def total(path):
        moves = sum(transitions[a, b] for a, b in itertools.pairwise(path))
        return scores[range(len(path)), path].sum() + moves + first[path[0]] + last[path[-1]]

    return {p: total(p) for p in itertools.product(range(len(first)), repeat=len(scores))}


def potentials(allowed, first, last, transitions):
    pairs = ((allowed, transitions), (first, 0), (last, 0))
    return [np.where(is_allowed, score, -np.inf) for is_allowed, score in pairs]


@pytest.mark.parametrize("seed", range(10))
def test_viterbi_finds_the_best_allowed_sequence(seed):
    random = np.random.default_rng(seed)
    rules, scores = random_rules(random), random.normal(size=(*MASK.shape, 4))
    found = Viterbi(*rules)(scores, mask=tf.constant(MASK)).numpy()
    for tags, own, present in zip(found, scores, MASK, strict=True):
        paths = path_scores(own[present], *potentials(*rules))
        assert tuple(tags[present]) == max(paths, key=paths.get)
    assert (found[~MASK] == -1).all()


@pytest.mark.parametrize("seed", range(5))
def test_the_crf_equals_enumeration(seed):
    random = np.random.default_rng(seed)
    rules, scores = (
        random_rules(random),
        tf.constant(random.normal(size=(*MASK.shape, 4)), "float32"),
    )
    crf = Crf(*rules)
    crf.build(scores.shape)
    learned = [weight.numpy() for weight in tiny_models.shaken(crf).weights]
    fixed = [a + b for a, b in zip(potentials(*rules), learned, strict=True)]
    gold = np.zeros(MASK.shape, np.int32)
    with tf.GradientTape() as tape:
        tape.watch(scores)
        tags, lattice = crf(scores, mask=tf.constant(MASK))
        losses = CrfLoss(reduction=None)(gold, lattice)
    gradient = tape.gradient(losses, scores).numpy()
    for row, present in enumerate(MASK):
        paths = path_scores(scores.numpy()[row, present], *fixed)
        total = np.logaddexp.reduce(list(paths.values()))
        marginals = sum(np.exp(score - total) * np.eye(4)[list(p)] for p, score in paths.items())
        assert tuple(tags.numpy()[row, present]) == max(paths, key=paths.get)
        assert losses[row].numpy() == pytest.approx(total - paths[(0,) * present.sum()], abs=1e-4)
        np.testing.assert_allclose(gradient[row, present], marginals - np.eye(4)[0], atol=1e-5)


def test_any_scores_at_all_give_legal_bio():
    scores = np.random.default_rng(0).choice([0, 1e30, -1e30, np.inf, -np.inf, np.nan], (300, 6, 5))
    for row in Viterbi(*bio_transitions(TAGS))(scores).numpy():
        tags = tuple(TAGS[index] for index in row)
        assert legalize(tags) == tags


@pytest.mark.parametrize("seed", range(5))
def test_the_best_tree_has_one_root_and_the_best_score(seed):
    logits, lengths = np.random.default_rng(seed).normal(size=(3, 4, 4)), [4, 3, 1]
    found = best_trees(tf.constant(logits), tf.constant(lengths)).numpy()
    for heads, own, size in zip(found, logits, lengths, strict=True):
        candidates = itertools.product(range(size + 1), repeat=size)
        trees = [tree for tree in candidates if tree.count(0) == 1 and not find_fault(tree)]
        scores = [sum(own[i, h - 1 if h else i] for i, h in enumerate(tree)) for tree in trees]
        assert heads.tolist() == [*trees[np.argmax(scores)], *[-1] * (4 - size)]


@pytest.mark.parametrize("seed", range(5))
def test_the_likeliest_heads_are_cut_only_where_they_form_a_cycle(seed):
    logits, size = np.random.default_rng(seed).normal(size=(20, 10, 10)), 9
    logits[..., size:] = -1e9
    found = likeliest_heads(tf.constant(logits), tf.fill([20], size)).numpy()
    for heads, best in zip(found, logits.argmax(-1), strict=True):
        for word in range(size):
            way_up = list(itertools.accumulate(range(size), lambda at, _: best[at], initial=word))  # noqa: B023
            is_first_of_cycle = word in way_up[1:] and word == min(way_up)
            assert heads[word] == (0 if is_first_of_cycle else best[word] + 1)
        assert heads[size] == -1
