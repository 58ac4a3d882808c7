"""Features and decoding exist twice, in the graph and in Python. These hold the two equal."""

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf import layers, models
from lisa_tf.corpus.trees import find_fault
from lisa_tf.decoding.light.roles import RoleDecoder
from lisa_tf.decoding.light.trees import best_trees
from lisa_tf.export.onnx.network import describe_decoder
from lisa_tf.export.onnx.splitters import to_tokenizer
from lisa_tf.features.graph.pieces.windows import Windows
from lisa_tf.features.light import tokenizer
from lisa_tf.features.light.paths import Frames, Trees
from lisa_tf.features.light.words import Pieces, Spellings
from lisa_tf.labeler.backends import graph_tokenizer as graph_text
from lisa_tf.models.heads import role_decoder as decoder
from lisa_tf.pretrained.splitters import read_splitter

FRAGMENTS = [
    *"aAzSé中😀ß½Σσ٣19 \t\n\u00a0\u200b\u200d\u0301\0\x1b'’“.,:;-@/()<>$&_=!?…",
    *("n't", "can", "not", "www.", "http://", ".com", "Dr", "U.S", "pre", "pm", "w/o", "555-"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)
# TensorFlow's string operations stop at NUL, which is no part of any real word.
WORDS = TEXTS.map(lambda text: text.replace("\0", ""))
SEEDS = st.integers(0, 2**32)


@given(st.lists(TEXTS, min_size=20, max_size=20))
def test_the_tokenizers_agree(texts):
    assert tokenizer.find_words(texts) == graph_text.find_words(texts)


@given(st.lists(WORDS, min_size=1, max_size=8))
def test_spellings_hash_alike(words):
    layer = layers.Spelling(4, 997)
    ids = Spellings(997)([words], np.ones((1, len(words)), bool))["ids"]
    expected = layer(tf.constant([words]), tf.constant([len(words)]))
    np.testing.assert_allclose(layer.embedding.table.numpy()[ids].sum(2), expected, atol=1e-6)


@pytest.fixture(scope="module", params=["bert", "roberta", "xlm-roberta"])
def splitters(request, weights):
    splitter = read_splitter(weights / request.param / "tokenizer.json")
    translated = to_tokenizer(splitter).to_str()
    return splitter, Pieces(translated, splitter.start, splitter.end, splitter.unknown, 9)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=4), min_size=1, max_size=3))
def test_pieces_and_their_windows_agree(splitters, sentences):
    words, lengths = tf.ragged.constant(sentences).to_tensor(), list(map(len, sentences))
    expected, mask = Windows(splitters[0], words, lengths, 9), tf.sequence_mask(lengths).numpy()
    found = splitters[1](sentences, mask)
    assert found["ids"].tolist() == expected.ids[expected.mask].numpy().tolist()
    firsts = found["places"][found["firsts"][found["words"]]]
    places = np.stack(np.unravel_index(firsts, found["grid"].shape), 2)
    np.testing.assert_array_equal(places[mask], expected.firsts.numpy()[mask])


@given(SEEDS, st.sampled_from([0, 3]))
def test_the_best_trees_agree(seed, pull_of_the_root):
    random = np.random.default_rng(seed)
    logits = (random.normal(size=(6, 9, 9)) + pull_of_the_root * np.eye(9)).astype(np.float32)
    lengths = random.integers(0, 10, 6, np.int32)
    np.testing.assert_array_equal(best_trees(logits, lengths), layers.best_trees(logits, lengths))


def test_scores_that_are_no_numbers_still_give_a_tree():
    [heads] = best_trees(np.full((1, 5, 5), np.nan), np.array([5])).tolist()
    assert (heads.count(0), find_fault(heads)) == (1, None)


@given(SEEDS, st.integers(1, 3))
def test_paths_meet_at_the_same_ancestors(seed, roots):
    random = np.random.default_rng(seed)
    heads = np.array([support.random_heads(random, 8, roots) for _ in range(3)], np.int32)
    frames = np.argwhere(heads >= 0)
    found = Frames(frames, np.full(3, 8), Trees(heads))
    forest, frames = layers.Forest(tf.constant(heads)), tf.constant(frames, tf.int32)
    np.testing.assert_array_equal(
        [found.ancestors, found.from_word, found.from_predicate], forest.meet(frames)
    )
    np.testing.assert_array_equal(found.highest, forest.highest(frames))
    for name in ("parents", "depths", "lineages"):
        np.testing.assert_array_equal(getattr(Trees(heads), name), getattr(forest, name))


@pytest.fixture(
    scope="module",
    params=[
        models.Decoding(),
        models.Decoding(True, 0.5, temperature=1.3, min_confidence=0.3, unique_roles=True),
    ],
    ids=["plain", "crf"],
)
def decoders(request):
    graph = tiny_models.shaken(decoder.RoleDecoder(support.LABELS, request.param), 1.0)
    return tf.function(graph.decode, autograph=False), RoleDecoder(**describe_decoder(graph))


@given(SEEDS, st.sampled_from([1, 4, 40]))
def test_the_decoders_agree(decoders, seed, sharpness):
    random = np.random.default_rng(seed)
    logits = random.normal(0, sharpness, (12, 7, len(support.LABELS.tags))).astype(np.float32)
    lengths = random.integers(1, 8, 12)
    inputs = logits, random.integers(0, lengths).astype(np.int32), np.arange(7) < lengths[:, None]
    expected_tags, expected_confidences = decoders[0](*inputs)
    tags, confidences = decoders[1].decode(*inputs)
    np.testing.assert_array_equal(tags, expected_tags)
    np.testing.assert_allclose(confidences, expected_confidences, atol=1e-4)
