import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf.corpus import Sentence
from lisa_tf.corpus.formats.lines import cut_at
from lisa_tf.documents.sentences import split_sentences
from lisa_tf.features.graph.tokenizer import tokenize
from lisa_tf.labeler.backends.graph_tokenizer import find_words

TEXTS = st.text(st.sampled_from("aAn't’.-@1/ \t\n\u00a0é中😀\u0301\0\x1b\"?"), max_size=30)


def sentences_of(text):
    lines = text.splitlines(keepends=True)
    pairs = zip(lines, find_words(lines), strict=True)
    return list(split_sentences(cut_at(Sentence((), text=line), at) for line, at in pairs))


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


@given(TEXTS)
def test_sentences_hold_every_word_and_lie_where_they_say(text):
    sentences = sentences_of(text)
    assert "".join(word for s in sentences for word in s.words) == "".join(text.split())
    for s in sentences:
        assert text.startswith(s.text, s.start)
        assert s.words == tuple(s.text[start:end] for start, end in s.offsets)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Li left at 5 p.m. on Friday.", "It rained!", "ok"],
        ['"Why?" she asked.', '"Because."', "He lives in the U.S.", "She does not."],
        ["Wait... what?", "1. Go\nhome."],
    ],
)
def test_prose_is_split_after_its_stops(sentences):
    assert [s.text for s in sentences_of(" ".join(sentences))] == sentences


def test_lines_without_punctuation_never_pile_up_past_the_limit():
    assert [len(s) for s in sentences_of("a b c d\n" * 200)] == [500, 300]
