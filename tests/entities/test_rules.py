"""The rules around the linker, on the bundled model's trees and with links that the test sets."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lisa_tf
from lisa_tf.corpus.coreference import ENTITY_TYPES
from lisa_tf.documents.document import Document
from lisa_tf.events import events_of
from lisa_tf.events.entities import features
from lisa_tf.events.entities.linking import Candidates, to_records
from lisa_tf.events.entities.words import singular_of
from lisa_tf.features.linker_inputs import Links, Thresholds


@pytest.fixture(scope="module")
def labeler():
    return lisa_tf.load(threads=1)


@pytest.fixture
def names_given(labeler):
    """Returns each mention's name by its head word, given links from word to word."""

    def decode(text, links, people):
        [document] = labeler.label_documents([text], entities=False)
        found = Candidates.of(document)
        words = [found.sentences[p.sentence].words[p.head] for p in found.phrases]
        antecedents, chances = np.full((len(words), 3), -1), np.zeros((len(words), 3))
        for row, word in enumerate(words):
            options = links.get(word, {None: 1.0})
            antecedents[row, : len(options)] = [words.index(w) if w else -1 for w in options]
            chances[row, : len(options)] = list(options.values())
        types = np.eye(len(ENTITY_TYPES))[[0 if word in people else 3 for word in words]]
        given = Links(antecedents, chances, types, np.full(len(words), 0.5))
        mentions, entities, _ = to_records(found, given, Thresholds())
        return {
            found.sentences[m.sentence].words[m.head]: m.entity is not None
            and entities[m.entity].name
            for m in mentions
        }

    return decode


def test_votes_for_mentions_of_one_person_add_up(names_given):
    text = "Tom Reed met Bob. Reed smiled. He left."
    links = {"He": {"Bob": 0.38, "Tom": 0.32, "Reed": 0.3}}
    assert names_given(text, links, ["Tom", "Bob", "Reed"])["He"] == "Tom Reed"


def test_an_unsure_pronoun_has_no_name(names_given):
    links = {"He": {"Bob": 0.4, "Tom": 0.35, None: 0.25}}
    assert not names_given("Tom met Bob. He left.", links, ["Tom", "Bob"])["He"]


def test_a_pronoun_must_agree_with_the_whole_chain(names_given):
    text = "Mr. Reed met a doctor. The visitor smiled. She left."
    links = {"visitor": {"Reed": 1.0}, "She": {"visitor": 0.6, "doctor": 0.4}}
    assert names_given(text, links, ["Reed", "doctor", "visitor"])["She"] == "doctor"


def test_a_name_that_comes_late_names_the_whole_chain(names_given):
    text = "A stranger knocked. She waited. It was Ada Byrne."
    links = {"She": {"stranger": 1.0}, "Ada": {"stranger": 0.95, None: 0.05}}
    names = names_given(text, links, ["stranger", "Ada"])
    assert names["stranger"] == names["She"] == "Ada Byrne"


def test_the_it_of_the_weather_links_to_nothing(names_given):
    assert not names_given("The wind rose. It rained.", {"It": {"wind": 1.0}}, [])["It"]


def test_plurals():
    plurals = "lamps cities boxes houses women geese viruses species heroes ties glasses 1990s"
    singulars = "lamp city box house woman goose virus species hero tie glass 1990s"
    assert list(map(singular_of, plurals.split())) == singulars.split()


def test_windows_describe_each_pair_as_one_whole_window_does(labeler, monkeypatch):
    text = 'Ann met Bo in Rome. "I lost my hat," she said. He bought her a hat. ' * 12
    [document] = labeler.label_documents([text], entities=False)
    table = Candidates.of(document).table()
    vectors = np.arange(len(table.kind))[:, None]

    def pairs():
        described = []
        for rows, context, inputs in table.windows(vectors):
            assert (inputs.vectors[:, 0] == rows).all()
            candidates = np.where(inputs.candidates < 0, -1, rows[inputs.candidates])
            assert (candidates < rows[:, None]).all()
            described += zip(
                candidates[context:].tolist(), inputs.pairs[context:].tolist(), strict=True
            )
        return described

    whole = pairs()
    monkeypatch.setattr(features, "_WINDOW", 7)
    assert pairs() == whole


def test_a_sentence_that_was_not_labelled_is_passed_over(labeler):
    text = f'Ann Lee arrived.\n\n"{"word " * 600}," she said.\n\nShe left.'
    [split] = labeler.split([Document(0, text)])
    first, *middle, last = split.sentences
    broken = (first, *(replace(sentence, error="too long") for sentence in middle), last)
    [document] = labeler.annotate_documents([replace(split, sentences=broken)])
    assert [(e.name, len(e.mentions)) for e in document.entities] == [("Ann Lee", 2)]


SOUP = "Mr. Mrs. Ann Lee of and , . ? \" ' I he she they it said am the cat two WHO \n\n & Inc."


@given(st.lists(st.sampled_from(SOUP.split(" ")), max_size=40))
def test_any_text_gives_records_that_point_at_each_other(labeler, words):
    [document] = labeler.label_documents([" ".join(words)])
    for number, entity in enumerate(document.entities):
        assert entity.name
        own = [n for n, mention in enumerate(document.mentions) if mention.entity == number]
        assert list(entity.mentions) == own
    for mention in document.mentions:
        assert (
            mention.start <= mention.head < mention.end <= len(document.sentences[mention.sentence])
        )
    assert all(row["agent"] or not row["agent_entity"] for row in events_of(document))
