import gzip
import json
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import support
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf.corpus import Columns, Frame, Sentence, read_corpus, read_sentences
from lisa_tf.corpus.formats.writing import WRITERS
from lisa_tf.corpus.joining import with_parses
from lisa_tf.corpus.tags import argument_spans, legalize, to_spans, to_tags
from lisa_tf.corpus.trees import find_fault
from lisa_tf.errors import CorpusError

TAGS = st.sampled_from(["O", "B-A0", "I-A0", "B-C-A1", "I-C-A1", "B-V"])
WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4)
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "spaces": lambda text: text.replace("\t", "   ").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n\n", "\n \n\t\n")).encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@st.composite
def sentences(draw):
    words = draw(st.lists(WORDS, min_size=1, max_size=6))
    size = len(words)
    tags = st.lists(TAGS, min_size=size, max_size=size).map(legalize)
    predicates = sorted(draw(st.sets(st.integers(0, size - 1))))
    heads = support.random_heads(np.random.default_rng(draw(st.integers(0, 99))), size)
    frames = tuple(Frame(p, draw(tags), "go", "01") for p in predicates)
    return Sentence(tuple(words), ("NN",) * size, tuple(heads), ("dep",) * size, frames)


@given(corpus=st.lists(sentences(), max_size=3))
def test_each_format_reads_back_what_it_holds(tmp_path_factory, corpus):
    read = {}
    for name, write in WRITERS.items():
        path = tmp_path_factory.getbasetemp() / f"round-trip.{name}"
        path.write_text("".join(map(write, corpus, count())), encoding="utf-8")
        read[name] = list(read_sentences(path))
    assert read["bio"] == read["jsonl"] == corpus
    assert [replace(s, frames=None) for s in read["conll09"]] == read["conllu"]
    for sentence, found in zip(corpus, read["conll09"], strict=True):
        for frame, on_heads in zip(sentence.frames, found.frames, strict=True):
            assert (on_heads.predicate, on_heads.roleset) == (frame.predicate, frame.roleset)
            pairs = zip(argument_spans(frame.tags), argument_spans(on_heads.tags), strict=True)
            for span, head in pairs:
                assert (head.role, span.start <= head.start < span.end) == (span.role, True)
                assert not span.start < sentence.heads[head.start] <= span.end
    assert read["conllu"] == [replace(s, frames=None) for s in corpus]
    unsensed = [tuple(replace(f, sense=None) for f in s.frames) for s in corpus]
    assert [s.frames for s in read["props"]] == unsensed


@given(st.lists(TAGS, max_size=8).map(legalize))
def test_spans_give_back_their_tags(tags):
    assert to_tags(to_spans(tags), len(tags)) == tags


@given(st.lists(st.integers(-1, 5), max_size=5))
def test_a_fault_is_found_unless_every_word_reaches_a_root(heads):
    reached = {0}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads, 1) if head in reached}
    assert (find_fault(heads) is None) == (len(reached) == len(heads) + 1)


@pytest.mark.parametrize("variant", SAVED_AS)
@pytest.mark.parametrize("name", WRITERS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name, variant):
    text = "".join(map(WRITERS[name], support.DEV, count()))
    clean, saved = tmp_path / f"a.{name}", tmp_path / f"b.{name}{'.gz' * (variant == 'gzip')}"
    clean.write_text(text)
    saved.write_bytes(SAVED_AS[variant](text))
    assert list(read_sentences(saved)) == list(read_sentences(clean))


def row(index, word, head, lemma="-", tags="O"):
    return f"d 0 {index} {word} NN NN {head} dep _ - {lemma} - - O {tags}\n"


def result(**frame):
    return json.dumps({"words": ["Dogs", "bark"], "frames": [{"predicate": 1, **frame}]})


GOOD = row(0, "Dogs", 2, tags="B-A0") + row(1, "bark", 0, "bark", "B-V")


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.bio", GOOD + row(2, "x", 2, tags=""), 3, "found 14 columns"),
        ("a.bio", GOOD + GOOD, 3, "start again"),
        ("a.bio", GOOD.replace("B-A0", "A0"), 1, "not a BIO tag"),
        ("a.bio", GOOD.replace("NN 0", "NN 1"), 1, "cycle"),
        ("a.bio", GOOD.replace("NN 0", "NN 9"), 2, "outside 0 to 2"),
        ("a.bio", GOOD.replace("NN 0", "NN x"), 2, "expected a head"),
        ("a.bio", GOOD.replace("- bark", "- -"), 1, "0 predicate"),
        ("a.bio", "Dogs bark\n", 1, "at least 14"),
        ("a.bio", GOOD + "\n\udce9\n", 4, "not UTF-8"),
        ("a.props", "-\t(A0*\nbark\t*\n", 1, "never closed"),
        ("a.props", "-\t*)\nbark\t(V*)\n", 1, "closes nothing"),
        ("a.txt", "1 Dogs bark . ||| B-A0 B-V\n", 1, "3 word.* 2 tag"),
        ("a.txt", "0 Go ||| B-V\n3 Dogs bark . ||| O O O\n", 2, "not the position"),
        ("a.gold_skel", "d 0 0 [WORD] NN (TOP*) - -\n", 1, "words are missing"),
        ("a.jsonl", "\n{'words': []}", 2, "not JSON"),
        ("a.jsonl", '{"text": "a"}', 1, 'no "words"'),
        ("a.jsonl", '{"words": ["a"], "heads": [1]}', 1, "cycle"),
        ("a.jsonl", result(predicate=2), 1, "predicate from 0 to 1"),
        ("a.jsonl", result(tags=["B-V"]), 1, "not one BIO tag for each"),
        ("a.jsonl", result(arguments=[{"role": "A", "start": 0, "end": 3}]), 1, "end <= 2"),
        ("a.jsonl", result(arguments=[{"role": "A", "start": 0, "end": 2}]), 1, "overlap"),
        ("a.jsonl", result(tags=["B-A0", "B-V"], arguments=[]), 1, "disagree"),
        ("a.conllu", "# text\n2 a _ _ _ _ 0 root _ _\n", 2, "expected word 1"),
    ],
)
def test_bad_input_names_its_line_cause_and_cure(tmp_path, name, text, line, cause):
    (tmp_path / name).write_bytes(text.encode(errors="surrogateescape"))
    with pytest.raises(CorpusError, match=f"{name}:{line}: .*{cause}.*\n.+"):
        list(read_sentences(tmp_path / name))


def test_columns_choose_what_is_read(tmp_path):
    (tmp_path / "a.bio").write_text("Dogs - B-A0 (1)\nbark bark B-V -\n")
    absent = dict.fromkeys(["pos", "head", "relation", "sense", "document", "sentence", "index"])
    columns = Columns(word=0, predicate=1, roles=2, trailing=1, **absent)
    expected = Sentence(("Dogs", "bark"), frames=(Frame(1, ("B-A0", "B-V"), "bark"),))
    assert read_corpus([tmp_path / "a.bio"], columns) == [expected]


def test_conllu_skips_ranges_and_empty_nodes_and_keeps_spaces_in_words(tmp_path):
    rows = ["1-2\tab", "1\ta", "1.1\te", "2\tNew York"]
    (tmp_path / "a.conllu").write_text("".join(f"{r}\t_\tX\t_\t_\t0\troot\t_\t_\n" for r in rows))
    [sentence] = read_sentences(tmp_path / "a.conllu")
    assert (sentence.words, sentence.pos) == (("a", "New York"), ("X", "X"))


@pytest.mark.parametrize(
    ("parses", "cause"),
    [
        (support.DEV[:1], "after the end"),
        (support.DEV[:3], "one more"),
        (support.DEV[1:], "where|word\\(s\\)"),
        (support.requests(support.DEV), "has no parse"),
    ],
)
def test_a_parse_file_that_does_not_match_is_refused_by_sentence(parses, cause):
    with pytest.raises(CorpusError, match=f'the sentence ".*({cause})'):
        list(with_parses(support.DEV[:2], parses))


def test_the_real_corpus_has_its_published_counts(shared):
    corpus = read_corpus([shared / "ewt/dev.bio"])
    counts = len(corpus), sum(map(len, corpus)), sum(len(s.frames) for s in corpus)
    assert counts == (1968, 24892, 4963)
    assert len(read_corpus([shared / "ewt/en_ewt-ud-dev.conllu"])) == 2001
