"""From frames to rows, on frames and trees that are written out, so that no model has a say."""

import csv
import io
import json

import pytest
import support
from events.written import rows_of, sentence
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.events import COLUMNS
from lisa_tf.views.event_writers import format_csv

PASSIVE = sentence(
    "Tea/NN/4/nsubj:pass was/VBD/4/aux:pass not/RB/4/advmod given/VBN/0/root to/IN/6/case "
    "Sam/NNP/4/obl by/IN/9/case Ana/NNP/9/compound Ruiz/NNP/4/obl:agent today/NN/4/obl",
    "be.03 1",
    "give.01 3 ARG1:0 ARGM-NEG:2 ARG2:4-5 ARG0:6-8 ARGM-TMP:9",
)
CASES = {
    "passive": (
        PASSIVE,
        {"lemma": "give", "voice": "passive", "negated": True, "start": 12, "end": 17}
        | {"agent": "Ana Ruiz", "agent_head": "Ana Ruiz", "goal": "to Sam", "time": "today"},
    ),
    "modal and particle": (
        sentence(
            "I/PRP/4/nsubj wo/MD/4/aux n't/RB/4/advmod turn/VB/0/root it/PRP/4/obj off/RP/4/compound:prt",
            "turn_off.07 3 A0:0 AM-MOD:1 AM-NEG:2 A1:4 C-V:5",
        ),
        {"lemma": "turn off", "modal": "will", "negated": True, "voice": "active", "other": None},
    ),
    "has to": (
        sentence(
            "He/PRP/3/nsubj never/RB/3/advmod has/VBZ/0/root to/TO/5/mark pay/VB/3/xcomp",
            "have.02 2 ARGM-NEG:1",
            "pay.01 4 ARG0:0",
        ),
        {"lemma": "pay", "modal": "have to", "negated": True, "agent": "He"},
    ),
    "perfect": (
        sentence(
            "We/PRP/3/nsubj have/VBP/3/aux eaten/VBN/0/root and/CC/5/cc left/VBN/3/conj",
            *("have.01 1", "eat.01 2 ARG0:0", "leave.11 4 ARG0:0"),
        ),
        {"lemma": "eat", "voice": "active"},
        {"lemma": "leave", "voice": "active", "event": 1},
    ),
    "relative pronoun": (
        sentence(
            "The/DT/3/det old/JJ/3/amod cook/NN/6/nsubj who/WP/5/nsubj left/VBD/3/acl:relcl wept/VBD/0/root",
            *("leave.11 4 ARG0:0-2 R-ARG0:3", "weep.01 5 ARG0:0-4"),
        ),
        {"agent": "The old cook", "agent_head": "cook", "within": None, "other": None},
        {"agent": "The old cook who left", "agent_head": "cook"},
    ),
    "relative pronoun alone": (
        sentence(
            "for/IN/3/case a/DT/3/det dog/NN/0/root that/WDT/5/nsubj barks/VBZ/3/acl:relcl",
            "bark.01 4 R-ARG0:3",
        ),
        {"agent": "a dog"},
    ),
    "reduced relative": (
        sentence("cars/NNS/0/root made/VBN/1/acl here/RB/2/advmod", "make.01 1 ARG1:0 ARGM-LOC:2"),
        {"voice": "passive", "place": "here", "agent": None},
    ),
    "within": (
        sentence(
            "Li/NNP/2/nsubj said/VBD/0/root he/PRP/4/nsubj refused/VBD/2/ccomp to/TO/6/mark go/VB/4/xcomp",
            *("say.01 1 ARG0:0 ARG1:2-5", "refuse.01 3 ARG0:2 ARG1:4-5", "go.02 5 ARG0:2"),
        ),
        *({"within": None}, {"within": 0, "patient_head": "go"}, {"within": 1}),
    ),
    "light verb": (
        sentence(
            "We/PRP/2/nsubj took/VBD/0/root a/DT/5/det long/JJ/5/amod walk/NN/2/obj today/NN/2/obl",
            "take.LV 1 ARG0:0 ARGM-PRR:4 ARGM-TMP:5",
            "walk.01 4 ARGM-LVB:1 ARGM-ADJ:3",
        ),
        {"lemma": "walk", "kind": "noun", "voice": None, "agent": "We", "time": "today"}
        | {"other": "long"},
    ),
    "copula and adjectives": (
        sentence(
            "It/PRP/4/nsubj is/VBZ/4/cop not/RB/4/advmod cold/JJ/0/root or/CC/6/cc wet/JJ/4/conj",
            *("be.01 1 ARG1:0 ARGM-NEG:2 ARG2:3-5", "cold.01 3 ARG1:0", "wet.02 5 ARG1:0"),
        ),
        {"lemma": "cold", "kind": "adjective", "patient": "It", "negated": True},
        {"lemma": "wet", "negated": True, "within": None},
    ),
    "copula and name": (
        sentence(
            "Bank/NNP/4/nsubj of/IN/3/case Peru/NNP/1/nmod rose/VBD/0/root then/RB/4/advmod "
            "and/CC/8/cc is/VBZ/8/cop big/JJ/4/conj now/RB/8/advmod too/RB/8/advmod",
            "be.01 6 ARG1:0-2 ARG2:7 ARGM-TMP:8 ARGM-TMP:9",
        ),
        {"lemma": "be", "patient_head": "Bank of Peru", "attribute": "big", "time": "now; too"},
    ),
    "interrupted, and a bare noun": (
        sentence(
            "War/NN/4/nsubj Bo/NNP/3/nsubj said/VBD/4/parataxis ends/VBZ/0/root",
            *("war.01 0", "say.01 2 ARG1:0 ARG0:1 C-ARG1:3"),
        ),
        {"event": 0, "patient": "War ends"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_rows_of(name):
    gold, *expected = CASES[name]
    rows = rows_of(gold)
    assert len(rows) == len(expected)
    assert [{key: row[key] for key in e} for row, e in zip(rows, expected, strict=True)] == expected


def test_arguments_have_their_meanings_and_characters():
    meanings = Meanings({"give.01": {"name": "hand over", "0": "who hands"}})
    [row] = rows_of(PASSIVE, meanings=meanings, arguments=True)
    assert row["meaning"] == "hand over"
    assert [a["description"] for a in row["arguments"]] == [
        None,
        "negation",
        None,
        "who hands",
        "time",
    ]
    assert all(row["text"][a["start"] : a["end"]] == a["text"] for a in row["arguments"])


def test_every_gold_frame_of_a_corpus_gives_whole_rows_that_nest_as_a_forest():
    rows = rows_of(*support.TRAIN)
    assert len(rows) > len(support.TRAIN) / 2
    assert {tuple(row) for row in rows} == {COLUMNS}
    assert all(row["text"][row["start"] : row["end"]] == row["predicate"] for row in rows)
    assert not any(row["within"] == row["event"] or row["roleset"] == "be.03" for row in rows)


@given(st.text(st.sampled_from('=+-@ \t\r\n",;a1é'), max_size=6))
def test_a_cell_survives_csv_and_is_no_formula(text):
    [row] = rows_of(PASSIVE)
    [read] = csv.DictReader(io.StringIO("".join(format_csv([row | {"agent": text}])), newline=""))
    assert read["agent"] in (text, f"'{text}")
    if read["agent"].lstrip()[:1] in tuple("=+-@"):
        assert isinstance(json.loads(read["agent"].lstrip("+")), int)
    assert (read["negated"], read["modal"]) == ("true", "")
