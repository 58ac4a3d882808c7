"""Cleaning, blocks and sentences. No model is needed."""

# ruff: noqa: E501 (a case is easier to read on one line)

import textwrap
from itertools import pairwise

import pytest
import support
from hypothesis import given, settings
from hypothesis import strategies as st

from lisa_tf.corpus.sentence import find_excess
from lisa_tf.documents import parts
from lisa_tf.documents.document import Document, sentences_of
from lisa_tf.documents.sentences import split_documents
from lisa_tf.features.light.tokenizer import find_words


def split(text):
    return split_documents([Document(None, text)], find_words)[0]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("The jury re\xadject\xaded the ap\u200bpeal.", "The jury rejected the appeal ."),
        ("They ac-\r\n  cepted a long-\nterm loan.", "They accepted a long - term loan ."),
        ("Mrs Kowal-\nczyk deliv\xad\nered it.", "Mrs Kowalczyk delivered it ."),
        ("It fell.[12]We ran [3, 4].[a][citation needed] I hid.\u00b2", "It fell .|We ran .|I hid ."),
        ("To do:\n1) Wash it\n2) Dry the\n   cups\nThen rest", "To do :|Wash it|Dry the cups|Then rest"),
        ("- Buy milk\n\u2022Call Jo\n(a) Go home", "Buy milk|Call Jo|Go home"),
        ("1. Cut it 2. Fold it", "Cut it|Fold it"),
        ("\x1b[1mWe\x0bwon.\x07 They\x7f lost.\x0c\n\x1a", "We won .|They lost ."),
        ("* * * *\n\nIt rained.", "* * * *|It rained ."),
        ("> We sent the form\n> on Monday.", "We sent the form on Monday ."),
        ("I didn ’t, didn´t, didnâ€™t, did'nt, didn t", "I did n't , did n't , did n't , did n't , did n't"),
        ("We won t-shirts. It`s Don T. Lee.", "We won t - shirts .|It 's Don T. Lee ."),
        ("<p>Tom &amp; Jo can&amp;#39;t <a href='x'>g</a>o<script>f()</script></p>No", "Tom & Jo ca n't go|No"),
        ("If a<b and c>d, ask <jo@example.org> &etc;", "If a < b and c > d , ask < jo@example.org > & etc ;"),
        ("The ﬂoor is ﬁne", "The floor is fine"),
        ("Add 3 tsp. of salt.", "Add 3 tsp. of salt ."),
    ],
)  # fmt: skip
def test_text_is_cleaned(text, sentences):
    assert [" ".join(s.words) for s in split(text).sentences] == sentences.split("|")


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Li left at 5 p.m. on Friday. |It rained! |Nobody came.",
        '"Why?" she asked. |"Because." |He lives in the U.S. |She does not.',
        '"Where is it?" Mia asked.',
        'Lee said, "The roof leaks. |Nobody came." |Then he left.',
        "It weighs approx. 4 kg and costs $3.",
        "We sold it to Acme Inc. |Profits doubled the next year.",
        "Acme Inc. Chairman Bob Lee met the U.S. President.",
        "Smith et al. (2020) found no effect in Fig. 3.",
        "J. K. Rowling chose plan B. |It failed.",
        "The regl. office closed early.",
        "He joined Yahoo! in 2004 as a clerk.",
        "He paused . . . and then he left.",
        "The food was great 👍 |Service was slow. 😡 |We left.",
        "The room was 🔥 and the staff were kind.",
        "It fell.|We ran to example.com.",
        "Acme buys Beta\n|Shares rose",
        "Hi Tom,\n|The parcel arrived today.",
        "Checked the fuse\n|Reset the breaker\n|Tested the socket",
        "Mia fed\nthe cat.",
        "The company said on Monday that its chief executive, Maria\nLopez, would step down in May.",
        "The board had asked the treasurer for the accounts of the year\n- which he had lost - twice.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    found = [sentence.text for sentence in split(marked.replace("|", "")).sentences]
    assert found == [sentence.strip() for sentence in marked.split("|")]


def test_layout_gives_blocks_that_leave_out_their_markers():
    text = "Storm warning\nStaff must:\n 1. lock up\n 2. go home. Now.\nThe shop stays shut.\n# Notes\nNone"
    assert [(block.kind, text[block.start : block.end]) for block in split(text).blocks] == [
        ("heading", "Storm warning"),
        ("paragraph", "Staff must:"),
        ("item", "lock up"),
        ("item", "go home. Now."),
        ("paragraph", "The shop stays shut."),
        ("heading", "Notes"),
        ("paragraph", "None"),
    ]


PIECES = [
    *"aB1. -\n\r\xad\u200b\x07[]\ud800😀\u2029\xa0\ufeff",
    "1. ",
    "[2]",
    "well",
    "<b>",
    "<li>",
    "<br>",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_offsets_point_into_the_original(text):
    document = split(text)
    spans = [(s.start, s.start + len(s.text)) for s in document.sentences]
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    assert all(any(b.start <= s and e <= b.end for b in document.blocks) for s, e in spans)
    for sentence in document.sentences:
        assert text.startswith(sentence.text, sentence.start)
        for word, (start, end) in zip(sentence.words, sentence.offsets, strict=True):
            written = iter(sentence.text[start:end].replace("\ud800", "\ufffd"))
            assert all(character in written for character in word)


@given(st.text(st.sampled_from('kKn’.!@/ \t\n\u00a0é中😀\u0301"?'), max_size=30))
def test_sentences_hold_every_word_of_a_text_that_needs_no_cleaning(text):
    words = [word for sentence in split(text).sentences for word in sentence.words]
    assert "".join(words) == "".join(text.split())


@pytest.mark.parametrize(
    "clause", ["and then we walked to the shop ", "a b c d\n", "中" * 32 + " "]
)
def test_prose_without_punctuation_is_cut_into_pieces_that_a_model_takes(clause):
    sentences = split(clause * 500).sentences
    assert [word for s in sentences for word in s.words] == clause.split() * 500
    assert not any(find_excess(s.words) for s in sentences)


def test_a_long_text_has_the_same_sentences_in_parts(monkeypatch):
    paragraphs = [textwrap.fill(" ".join(s.words), 60) for s in support.DEV if len(s) < 30]
    whole = Document("d", "\n\n".join(paragraphs))
    monkeypatch.setattr(parts, "PART_CHARACTERS", 500)
    cut = list(parts.in_parts(whole))
    assert len(cut) > 2
    assert list(parts.gather_parts(whole.text.splitlines(True), Document("d", ""))) == cut
    assert tuple(sentences_of(split_documents(cut, find_words))) == split(whole.text).sentences


def test_sentence_f1_on_ewt_dev_has_not_dropped(shared):
    script = support.ROOT / "bin/measure/score_tokenizer.py"
    code = "import runpy, sys; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    plain, wrapped, _ = support.python(
        code, script, shared / "ewt/en_ewt-ud-dev.conllu"
    ).splitlines()
    assert float(plain.split()[-1]) >= 89.5
    assert float(wrapped.split()[-1]) >= 88.5
