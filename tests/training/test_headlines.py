"""Labelled sentences that are rewritten, or cut down, as headlines, notes and titles."""

import random
from collections import Counter

import support

from lisa_tf.corpus import Frame, Sentence
from lisa_tf.corpus.tags import Span, argument_spans, legalize, to_tags
from lisa_tf.training.distillation.excerpts import (
    HEADLINES_PER_VERB,
    NOTES_PER_VERB,
    TITLES_PER_NOUN,
    Excerpts,
)
from lisa_tf.training.distillation.terse import tersely


def test_a_statement_becomes_a_headline_with_the_same_roles():
    tags = ("B-ARG0", "I-ARG0", "B-V", "B-ARG1", "I-ARG1", "O")
    sentence = Sentence(
        ("The", "council", "shelved", "a", "plan", "."),
        ("DT", "NN", "VBD", "DT", "NN", "."),
        (2, 3, 0, 5, 3, 3),
        ("det", "nsubj", "root", "det", "obj", "punct"),
        (Frame(2, tags, "shelve", "01"),),
    )
    headlines = [tersely(sentence, random.Random(seed)) for seed in range(9)]
    assert {" ".join(s.words) for s in headlines} == {
        "Council Shelves Plan",
        "Council shelves plan",
    }
    headline = headlines[0]
    assert (headline.pos, headline.heads) == (("NN", "VBZ", "NN"), (2, 0, 2))
    assert headline.frames == (Frame(1, ("B-ARG0", "B-V", "B-ARG1"), "shelve", "01"),)


def test_a_headline_tells_the_future_with_to():
    frame = Frame(2, ("B-ARG0", "B-ARGM-MOD", "B-V", "B-ARG1", "O"))
    words, tags = ("Acme", "will", "buy", "Beta", "."), ("NNP", "MD", "VB", "NNP", ".")
    relations = ("nsubj", "aux", "root", "obj", "punct")
    headline = tersely(
        Sentence(words, tags, (3, 3, 0, 3, 3), relations, (frame,)), random.Random(0)
    )
    assert " ".join(headline.words).lower() == "acme to buy beta"
    assert (headline.pos[1], headline.relations[1]) == ("TO", "mark")
    assert headline.frames == (Frame(2, ("B-ARG0", "O", "B-V", "B-ARG1")),)


def test_a_long_statement_loses_whole_phrases_with_their_frames_but_not_its_negation():
    words = "Acme , a firm that makes very small tools in Ohio , never sold the plant last year ."
    tags = "NNP , DT NN WDT VBZ RB JJ NNS IN NNP , RB VBD DT NN JJ NN ."
    relations = "nsubj punct det appos nsubj acl:relcl advmod amod obj case obl punct advmod root"
    relations += " det obj amod obl:unmarked punct"
    heads = (14, 4, 4, 1, 6, 4, 8, 9, 6, 11, 6, 4, 14, 0, 16, 14, 18, 14, 14)
    makes = [Span("ARG0", 2, 4), Span("V", 5, 6), Span("ARG1", 6, 9)]
    sold = [Span("ARG0", 0, 12), Span("ARGM-NEG", 12, 13), Span("V", 13, 14), Span("ARG1", 14, 16)]
    frames = Frame(5, to_tags(makes, 19)), Frame(13, to_tags(sold, 19))
    words, tags, relations = (tuple(text.split()) for text in (words, tags, relations))
    headline = tersely(Sentence(words, tags, heads, relations, frames), random.Random(0))
    assert " ".join(headline.words).lower() == "acme never sells plant last year"
    assert headline.heads == (3, 3, 0, 3, 6, 3)
    assert headline.frames == (Frame(2, ("B-ARG0", "B-ARGM-NEG", "B-V", "B-ARG1", "O", "O")),)


def test_every_terse_sentence_keeps_its_tree_and_the_last_words_of_its_arguments():
    def facts(sentence):
        words = [word.lower() for word in sentence.words]
        spans = (span for frame in sentence.frames for span in argument_spans(frame.tags))
        return [(span.role, words[span.end - 1]) for span in spans if span.end - span.start > 1]

    chance = random.Random(0)
    pairs = [(s, terse) for s in support.TRAIN if (terse := tersely(s, chance))]
    assert len(pairs) > 50
    for sentence, terse in pairs:
        assert len(terse) < len(sentence)
        assert terse.heads.count(0) == 1
        assert all(legalize(frame.tags) == frame.tags for frame in terse.frames)
        assert set(facts(terse)) <= set(facts(sentence))


def parsed(rows, *frames):
    """Each row is word/tag/head/relation."""
    words, tags, heads, relations = zip(*(row.split("/") for row in rows.split()), strict=True)
    frames = tuple(
        Frame(predicate, to_tags([Span(*span) for span in spans], len(words)), lemma, "01")
        for predicate, lemma, *spans in frames
    )
    return Sentence(words, tags, tuple(map(int, heads)), relations, frames)


def text_of(sentence):
    return " ".join(sentence.words).lower()


RELATIVE = parsed(
    "a/DT/2/det plan/NN/0/root that/WDT/5/nsubj has/VBZ/5/aux cut/VBN/2/acl:relcl the/DT/8/det"
    " city/NN/8/compound budget/NN/5/obj in/IN/10/case May/NNP/5/obl",
    (1, "plan", ("V", 1, 2), ("ARG1", 2, 10)),
    (4, "cut", ("ARG0", 0, 2), ("R-ARG0", 2, 3), ("V", 4, 5), ("ARG1", 5, 8), ("ARGM-TMP", 8, 10)),
)


def test_a_relative_clause_becomes_a_headline_that_is_no_argument_of_its_subject():
    headline, *_ = Excerpts(random.Random(0))(RELATIVE)
    assert text_of(headline) == "plan cuts city budget in may"
    assert headline.heads == (2, 0, 4, 2, 6, 2)
    assert headline.relations[:2] == ("nsubj", "root")
    assert [argument_spans(frame.tags) for frame in headline.frames] == [
        [],
        [Span("ARG0", 0, 1), Span("ARG1", 2, 4), Span("ARGM-TMP", 4, 6)],
    ]


def test_a_clause_becomes_a_note_without_its_agent():
    *_, note = Excerpts(random.Random(0))(RELATIVE)
    assert (text_of(note), note.pos[0], note.heads[0]) == ("cutting city budget in may", "VBG", 0)
    [frame] = note.frames
    assert argument_spans(frame.tags) == [Span("ARG1", 1, 3), Span("ARGM-TMP", 3, 5)]


def test_a_common_word_gives_no_more_excerpts_than_a_rare_one_may():
    excerpts = Excerpts(random.Random(0))
    firsts = Counter(one.words[0].lower() for _ in range(99) for one in excerpts(RELATIVE))
    assert (firsts["plan"], firsts["city"]) == (HEADLINES_PER_VERB, TITLES_PER_NOUN)
    assert 0 < firsts["cutting"] == NOTES_PER_VERB - firsts["cut"]


def test_a_pronoun_gives_way_to_the_last_speaker():
    said = parsed("Police/NNS/2/nsubj said/VBD/0/root", (1, "say", ("ARG0", 0, 1), ("V", 1, 2)))
    frame = 1, "raid", ("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 3)
    raided = parsed("She/PRP/2/nsubj raided/VBD/0/root clubs/NNS/2/obj", frame)
    excerpts = Excerpts(random.Random(0))
    found = [text_of(one) for sentence in (raided, said, raided) for one in excerpts(sentence)]
    assert [text for text in found if not text.startswith("raid")] == ["police raid clubs"]


def test_a_noun_phrase_becomes_a_title_without_the_verb_around_it():
    sentence = parsed(
        "Raise/VB/0/root the/DT/5/det state/NN/5/compound sales/NNS/5/compound tax/NN/1/obj",
        (0, "raise", ("V", 0, 1), ("ARG1", 1, 5)),
    )
    title, _ = Excerpts(random.Random(0))(sentence)
    assert (text_of(title), title.heads, title.frames) == ("state sales tax", (3, 3, 0), ())


def test_a_plural_moves_before_its_noun_and_keeps_its_role():
    sentence = parsed(
        "A/DT/2/det review/NN/0/root of/IN/5/case travel/NN/5/compound costs/NNS/2/nmod",
        (1, "review", ("V", 1, 2), ("ARG1", 2, 5)),
    )
    title, _ = Excerpts(random.Random(0))(sentence)
    assert (text_of(title), title.heads) == ("travel costs review", (2, 3, 0))
    assert title.frames == (Frame(2, ("B-ARG1", "I-ARG1", "B-V"), "review", "01"),)


def test_every_excerpt_is_one_tree_with_legal_frames():
    excerpts = Excerpts(random.Random(0))
    found = [one for sentence in support.TRAIN for one in excerpts(sentence)]
    assert len(found) > 50
    for one in found:
        assert one.heads.count(0) == 1
        for word in range(1, len(one) + 1):
            for _ in one.words:
                word = word and one.heads[word - 1]
            assert word == 0
        for frame in one.frames:
            assert legalize(frame.tags) == frame.tags
            assert frame.tags[frame.predicate].endswith("-V")
