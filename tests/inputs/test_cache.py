import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import models
from lisa_tf.corpus import Sentence
from lisa_tf.features.batch import make_batch
from lisa_tf.models.frozen_cache import FrozenCache
from lisa_tf.pretrained import load_elmo

SENTENCES = support.DEV[:6]


@pytest.fixture
def elmo(weights):
    return load_elmo(weights / "elmo")


def check(elmo, cache):
    batch = cache.fill(make_batch(SENTENCES[::-2]))
    words, lengths = tf.constant(batch.words), tf.constant(batch.lengths)
    cached = elmo(words, lengths, [tf.constant(batch.cached[0])])
    np.testing.assert_allclose(cached, elmo(words, lengths), atol=1e-5)


def test_a_cache_is_computed_once_and_leaves_the_mix_free(elmo, tmp_path):
    FrozenCache([elmo], SENTENCES, tmp_path)
    [path] = tmp_path.rglob("*.float32")
    written = path.stat().st_mtime_ns
    check(tiny_models.shaken(elmo), FrozenCache([elmo], SENTENCES[::-1], tmp_path))
    assert [p.stat().st_mtime_ns for p in tmp_path.rglob("*.float32")] == [written]


def test_other_weights_or_sentences_get_another_entry(elmo, tmp_path):
    FrozenCache([elmo], SENTENCES[:2], tmp_path)
    check(elmo, FrozenCache([elmo], SENTENCES, tmp_path))
    elmo.forward[1].from_input.bias.assign_add(np.ones(64))
    check(elmo, FrozenCache([elmo], SENTENCES, tmp_path))


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: bytes(len(data))])
def test_a_damaged_cache_is_rebuilt(elmo, tmp_path, damage):
    FrozenCache([elmo], SENTENCES, tmp_path)
    [path] = tmp_path.rglob("*.float32")
    path.write_bytes(damage(path.read_bytes()))
    check(elmo, FrozenCache([elmo], SENTENCES, tmp_path))


def test_a_cache_holds_the_words_as_the_model_repairs_them(elmo, tmp_path):
    model, sentence = models.Flagship(support.LABELS, elmo, units=4), Sentence(("“", "a", "”"))
    cache = FrozenCache([elmo], [sentence], tmp_path, model.repair)
    expected = elmo.layers_of(tf.constant([['"', "a", '"']]), tf.constant([3]))
    np.testing.assert_allclose(cache.fill(make_batch([sentence])).cached[0], expected, atol=1e-6)
