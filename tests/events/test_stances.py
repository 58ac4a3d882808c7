"""Negation, status and source on written-out trees, on no trees, and on nonsense."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from events.claims import broken_claims
from events.written import rows_of, sentence
from hypothesis import given, settings
from hypothesis import strategies as st

from lisa_tf.corpus import Frame, Sentence
from lisa_tf.corpus.tags import legalize
from lisa_tf.documents.document import Block, Document, document_of
from lisa_tf.events import STATUSES, events_of
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.words import operators


def read_cases():
    _, *cases = (Path(__file__).parent / "trees.txt").read_text("utf-8").split("\n\n")
    read = {}
    for *lines, claims in map(str.splitlines, cases):
        pairs = zip(lines[::2], lines[1::2], strict=True)
        sentences = [sentence(tree, *frames.split("|")) for tree, frames in pairs]
        read[" ".join(sentences[0].words)] = sentences, claims.removeprefix("=> ")
    return read


CASES = read_cases()


def document_with(*blocks):
    """Lays out (kind, sentence) pairs, each on a line of its own."""
    text, placed, sentences = "", [], []
    for kind, words in blocks:
        text += "- " if kind == "item" else ""
        [own] = document_of(words).sentences
        sentences.append(replace(own, start=len(text)))
        placed.append(Block(kind, len(text), len(text) + len(own.text)))
        text += own.text + "\n"
    return Document("d", text, tuple(placed), sentences=tuple(sentences))


@pytest.mark.parametrize("name", CASES)
def test_the_rows_of(name):
    sentences, claims = CASES[name]
    assert broken_claims(claims, rows_of(*sentences)) == []


@pytest.mark.parametrize("missing", [("heads", "relations"), ("pos", "heads", "relations")])
@pytest.mark.parametrize(
    "name",
    [
        *("Do not feed the goats .", "If it rains , we stop .", "He failed to vote ."),
        *("He did not forget to vote .", "They are not going to move .", "You need not wait ."),
        *("Nobody saw the fox .", "She found no key .", "He left without waving ."),
        *("It no longer rings .", "Members may borrow books .", "We are not allowed to swim ."),
        *("Perhaps it broke .", "Ivo denies that he lied .", "Nobody knew that she won ."),
        *("She hopes to win .", "Has the ferry left ?", "Tom asked whether it sank ."),
        *("At no time did he pay .", "Under no circumstances may guests smoke ."),
    ],
)
def test_frames_alone_give_the_same_stance(name, missing):
    [whole], claims = CASES[name]
    assert broken_claims(claims, rows_of(replace(whole, **dict.fromkeys(missing)))) == []


def test_a_negation_and_a_modal_in_another_language_come_from_the_frame():
    german = sentence(
        "Er/PRON/4/nsubj kann/AUX/4/aux nicht/PART/4/advmod gehen/VERB/0/root",
        "go.02 3 A0:0 AM-MOD:1 AM-NEG:2",
    )
    assert broken_claims("gehen possible not modal=kann", rows_of(german)) == []


def test_a_lead_in_covers_its_items_and_nothing_after_them():
    lead_in = sentence("Guests/NNS/2/nsubj must/MD/0/root not/RB/2/advmod :/:/2/punct")
    item = sentence("light/VB/0/root fires/NNS/1/obj", "light.04 0 ARG1:1")
    order = sentence("Ring/VB/0/root first/RB/1/advmod", "ring.05 0 ARGM-TMP:1")
    document = document_with(
        ("paragraph", lead_in), ("item", item), ("item", item), ("paragraph", order)
    )
    rows = events_of(document, arguments=True)
    assert [(row["status"], row["modal"], row["agent"]) for row in rows] == [
        *[("forbidden", "must", "Guests")] * 2,
        ("required", None, None),
    ]
    agent = rows[1]["arguments"][0]
    assert document.text[agent["start"] : agent["end"]] == "Guests"


def test_a_quotation_that_is_never_closed_ends_with_its_sentence():
    [opening, _], _ = CASES['" It sank .']
    [later], _ = CASES["Nobody saw the fox ."]
    rows = events_of(document_with(("paragraph", opening), ("paragraph", later)))
    assert [row["status"] for row in rows] == ["reported", "fact"]


# What each says of the ways in which things may go, as a function of the rule below it.
RULES = {operators.REQUIRES: (all, False), operators.ALLOWS: (any, False)}
RULES |= {operators.FORBIDS: (all, True), operators.EXEMPTS: (any, True)}
MEANINGS = {"required": (all, False), "allowed": (any, False)}
MEANINGS |= {"forbidden": (all, True), "optional": (any, True)}


@pytest.mark.parametrize(("rule", "above", "below"), list(product(RULES, range(3), range(3))))
def test_a_status_means_what_its_operators_mean(rule, above, below):
    """A rule is true or false of a set of permitted worlds, in each of which the event is or is not."""
    stance = Stance()
    for _ in range(above):
        stance = stance.under(operators.IMPLIES_NOT)
    stance = stance.under(rule)
    for _ in range(below):
        stance = stance.negate()

    def holds(quantifier, negations, worlds):
        return quantifier(happens != bool(negations % 2) for happens in worlds)

    for worlds in ([True], [False], [True, False]):
        quantifier, negates = RULES[rule]
        said = holds(quantifier, negates + below, worlds) != bool(above % 2)
        assert holds(*MEANINGS[stance.status], worlds) == said


WORDS = """no not never to have had 'd better may must shall need going if whether said denies fail
    allowed who that nobody neither nor but or and we you of a ( ) : ; , ? - " ' “ sell selling sale
    according following without too enough use long as do be Acme & thousands"""
TAGS = "VB VBD VBG VBN VBP MD NN NNP PRP JJ RB DT IN TO WP CD HYPH `` ."
RELATIONS = """root nsubj nsubj:pass csubj obj obl nmod aux cop mark case det advmod amod compound
    conj cc xcomp ccomp advcl acl acl:relcl parataxis fixed punct expl"""
ROLES = "O O B-ARG0 I-ARG0 B-ARG1 I-ARG1 B-ARG2 B-C-ARG1 B-R-ARG0 B-ARGM-NEG B-ARGM-MOD B-ARGM-PRR"


@st.composite
def nonsense(draw):
    length = draw(st.integers(0, 9))

    def each_word(choices):
        return tuple(draw(st.sampled_from(choices.split())) for _ in range(length))

    order = draw(st.permutations(range(length)))
    heads = [0] * length
    for rank, word in enumerate(order):
        heads[word] = draw(st.sampled_from([0, *(above + 1 for above in order[:rank] * 3)]))
    rolesets = st.sampled_from(["say.01", "be.01", "have.02", "sell.01", "take.LV", None])
    frames = [
        Frame(word, legalize("B-V" if at == word else tag for at, tag in enumerate(each_word(ROLES))))
        .with_roleset(draw(rolesets))
        for word in sorted(order[: draw(st.integers(0, 4))])
    ]  # fmt: skip
    whole = Sentence(
        each_word(WORDS), each_word(TAGS), tuple(heads), each_word(RELATIONS), tuple(frames)
    )
    missing = draw(st.sampled_from([(), (), (), ("pos",), ("heads", "relations"), ("relations",)]))
    return replace(whole, **dict.fromkeys(missing))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["paragraph", "item"]), nonsense()), max_size=3))
def test_any_labels_give_rows_that_do_not_contradict_themselves(blocks):
    document = document_with(*blocks)
    for row in events_of(document, arguments=True):
        assert row["status"] in STATUSES
        if row["status"] in MEANINGS:
            assert row["negated"] == MEANINGS[row["status"]][1]
        assert not (row["status"] == "fact" and row["source"])
        assert document.text[row["start"] : row["end"]] == row["predicate"]
