import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf.features.graph.tokenizer import tokenize
from lisa_tf.features.light.fingerprint import fingerprint64
from lisa_tf.labeler.backends.graph_tokenizer import find_words

TEXTS = st.text(st.sampled_from("aAn't’.-@1/ \t\n\u00a0é中😀\u0301\0\x1b\"?"), max_size=30)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, won’t & cannot.", "I ca n't , wo n’t & can not ."),
        (
            "Zoë’s “cats” (O'Neil's) were 45-year-olds",
            "Zoë ’s “ cats ” ( O'Neil 's ) were 45 - year - olds",
        ),
        (
            "E-mail mia.c@example.org or see http://example.org/a?b=1.",
            "E-mail mia.c@example.org or see http://example.org/a?b=1 .",
        ),
        (
            "Dr. Li paid $1,200.50 in the U.S. at 5pm...",
            "Dr. Li paid $ 1,200.50 in the U.S. at 5 pm ...",
        ),
        ("do n't split Mia 's words -- again :)", "do n't split Mia 's words -- again :)"),
    ],
)
def test_words_follow_the_treebank(text, words):
    assert [
        word.decode() for word in tokenize(tf.constant([text])).words[0].numpy()
    ] == words.split()


@given(st.lists(TEXTS, max_size=3))
def test_the_offsets_cover_all_but_white_space_in_order(texts):
    for text, offsets in zip(texts, find_words(texts), strict=True):
        assert "".join(text[start:end] for start, end in offsets) == "".join(text.split())
        assert all(start < end for start, end in offsets)


def test_the_light_fingerprint_is_tensorflows_at_every_length():
    texts = [
        ("Zoë's cat, 1984; " * 20)[length // 2 : length // 2 + length] for length in range(200)
    ]
    expected = tf.strings.to_hash_bucket_fast(texts, 2**62).numpy().tolist()
    assert [fingerprint64(text) % 2**62 for text in texts] == expected
