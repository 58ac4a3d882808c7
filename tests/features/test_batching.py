from collections import Counter
from itertools import chain, islice

import numpy as np
import pytest
import support

from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.corpus.folds import deal_into_folds
from lisa_tf.decoding.transitions import (
    bio_transitions,
    transition_log_probabilities,
    with_transition_file,
)
from lisa_tf.errors import CorpusError
from lisa_tf.features.batching import (
    Batching,
    labelling_size,
    size_in_pieces,
    split_by_pieces,
)
from lisa_tf.training.plans import UpdatePlan


def test_an_epoch_holds_each_sentence_once_within_every_limit():
    plan = UpdatePlan(support.TRAIN, Batching(60, 7, 8, accumulate=3), seed=1)
    epoch = islice(plan.updates(2 * plan.steps_per_epoch), plan.steps_per_epoch)
    batches = [batch for update in epoch for batch in update]
    assert sorted(s.line for b in batches for s in b) == [s.line for s in support.TRAIN]
    for batch in batches:
        assert len(batch) * max(map(len, batch)) <= 60
        assert len(batch) <= 7
        assert sum(len(s.frames) for s in batch) <= 8


def test_updates_depend_on_the_seed_and_the_step_alone():
    def updates(seed, first):
        return list(islice(UpdatePlan(support.TRAIN, Batching(200), seed).updates(first), 30))

    assert updates(0, 0)[13:] == updates(0, 13)[:17]
    assert updates(0, 0) != updates(1, 0)


def test_replicas_get_whole_batches_only_if_those_go_round_and_cost_the_same():
    assert Batching().deal(["abc", "de", "f", "gh"], 2) == [["abc", "de"], ["f", "gh"]]
    assert Batching().deal(["abc"], 2) == [["ac", "b"]]
    assert Batching(frames=9).deal(["abc", "d"], 2) == [["ac", "b"], ["d", ""]]


def test_real_batches_hold_little_padding(shared):
    corpus = read_corpus([shared / "ewt/train.bio"])
    plan = UpdatePlan(corpus, Batching(1500), 0)
    updates = islice(plan.updates(0), plan.steps_per_epoch)
    assert sum(len(b) * max(map(len, b)) for [b] in updates) < 1.03 * sum(map(len, corpus))


def test_folds_are_balanced_and_keep_copies_together():
    folds = deal_into_folds(support.TRAIN * 2, 5)
    assert folds[:200] == folds[200:]
    assert np.bincount(folds).tolist() == [80] * 5


def test_transitions_are_a_distribution_over_legal_tags():
    allowed, _ = bio_transitions(support.LABELS.tags)
    probabilities = np.exp(transition_log_probabilities(support.LABELS)) * allowed
    np.testing.assert_allclose(probabilities.sum(1), 1, rtol=1e-5)


def test_the_originals_transition_file_replaces_the_counts(tmp_path):
    path = tmp_path / "transition_probs.tsv"
    path.write_text("O\tB-V\t1.0\nO\tB-UNSEEN\t0.0\n")
    after_outside = sum(count for tag, _, count in support.LABELS.bigrams if tag == "O")
    assert with_transition_file(support.LABELS, path).bigrams == [("O", "B-V", after_outside)]
    path.write_text("O\tB-V\n")
    with pytest.raises(CorpusError, match=r"tsv:1: this is not a transition"):
        with_transition_file(support.LABELS, path)


def test_an_address_is_not_labelled_in_a_batch_of_single_words():
    sentences = [Sentence(("Hi",))] * 50 + [Sentence(("https://" + "a/" * 50,))]
    groups = Batching(tokens=100).group(sentences, range(51), labelling_size)
    assert list(groups) == [list(range(50)), [50]]


def test_a_transformer_does_not_get_dates_in_a_batch_of_plain_words():
    sentences = [Sentence(("Hi",)), Sentence(("08/16/2000",))] * 4
    groups = Batching(tokens=24).group(sentences, range(8), size_in_pieces)
    assert list(groups) == [[0, 2, 4, 6], [1, 3, 5, 7]]


def test_a_url_does_not_pad_a_whole_training_batch_to_its_subwords():
    url = Sentence(("http://example.org/" + "a/1?" * 25,))
    greetings = [Sentence((f"Hi{'!' * (n % 3)}",)) for n in range(399)]
    usual = [Sentence(("Dogs", "bark", ".")), Sentence(("Cats", "purr"))]
    *parts, last = split_by_pieces([[*greetings[:7], url, *greetings[7:]], usual])
    assert last is usual
    assert Counter(chain(*parts)) == Counter([url, *greetings])
    assert len(parts) == 2
    assert all(len(part) * max(map(size_in_pieces, part)) <= 1600 for part in parts)
