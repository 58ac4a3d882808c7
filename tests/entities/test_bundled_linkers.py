"""What users see, with the linkers that ship."""

import csv
import io
import json
import pickle
import runpy

import networkx
import pytest
import support

import lisa_tf
from lisa_tf.documents import spooled_sentences
from lisa_tf.events import mended_trees
from lisa_tf.events.entities.cells import ENTITY_COLUMNS
from lisa_tf.storage.finding import BUNDLED_FOLDERS

STORY = """Nora Quill opened the shop. She greeted Mr. Pike, and he bought two lamps.

"Who mended the roof?" asked Pike.

"I mended it," said Quill.

"I admire the work."

It rained. Quill and Pike closed the door."""


@pytest.fixture(scope="module")
def labeler():
    return lisa_tf.load(threads=1)


def cells(rows, *columns):
    return {row["lemma"]: tuple(row[column] for column in columns) for row in rows}


def test_an_animal_that_acts_is_no_person(labeler):
    rows = labeler.events(["The dogs bit the postman.", "Humans hunted."])
    assert cells(rows, "agent_type", "patient_type") == {
        "bite": ("animal", "person"),
        "hunt": ("person", None),
    }


@pytest.mark.parametrize("model", list(BUNDLED_FOLDERS))
def test_a_story_gets_one_name_for_each_person(model):
    rows = lisa_tf.load(model, threads=1).events([STORY])
    found = cells(rows, "agent_entity", "patient_entity", "source_entity")
    assert found["greet"] == ("Nora Quill", "Mr. Pike", None)
    assert found["buy"] == ("Mr. Pike", "lamp", None)
    assert found["mend"][::2] == ("Nora Quill", "Nora Quill")
    assert found["admire"] == ("Mr. Pike", "work", "Mr. Pike")
    assert found["say"] == ("Nora Quill", None, None)  # A clause has no entity.
    assert found["close"] == ("Nora Quill; Mr. Pike", "door", None)
    assert cells(rows, *ENTITY_COLUMNS)["rain"] == (None,) * 5
    assert cells(rows, "agent_type", "patient_type")["buy"] == ("person", "object")
    size = sum(path.stat().st_size for path in (BUNDLED_FOLDERS[model] / "linker").iterdir())
    assert size < 5_000_000


def test_a_speaker_goes_on_after_a_tag_unless_it_was_a_question(labeler):
    goes_on = '"I fed the cat," said Ann. "Good," said Bob. "I washed the car."'
    answers = '"I am home," said Ann. "Who fed the cat?" asked Bob. "I washed the car."'
    own, other = (cells(labeler.events([text]), "source_entity") for text in (goes_on, answers))
    assert own["wash"] == ("Bob",) != other["wash"]


@pytest.mark.parametrize(
    ("text", "agents"),
    [
        (
            "John Marsh sang. Mary Marsh danced. Mrs. Marsh laughed. Mr. Marsh smiled.",
            ["John Marsh", "Mary Marsh", "Mary Marsh", "John Marsh"],
        ),
        (
            "Jane Hale sang. Mrs. Hale danced. Miss Hale laughed. Jane smiled.",
            ["Jane Hale", "Mrs. Hale", "Miss Hale", "Jane Hale"],
        ),
        ("Ruiz laughed. Senator Ana Ruiz smiled.", ["Ana Ruiz"] * 2),
        ("Tom Vane Jr. sang. Tom Vane danced.", ["Tom Vane Jr.", "Tom Vane"]),
        ("Orbix Widgets Ltd. hired a clerk. Orbix paid taxes.", ["Orbix Widgets Ltd."] * 2),
        ("The World Trade Organization objected. The WTO sued.", ["World Trade Organization"] * 2),
        ("The Bank of Spain objected. The Bank of Italy sued.", ["Bank of Spain", "Bank of Italy"]),
        ("Astronaut Lee King Jr. spoke. King smiled.", ["Lee King Jr."] * 2),
        ("Moss phoned Ann Moss. Ann laughed.", ["Moss", "Ann Moss"]),
        ('A woman knocked. "I am Ada Byrne," she said.', ["Ada Byrne"] * 2),
        ("We sang. You danced. I laughed.", ["we", "you", "I"]),
        ("Hundreds of students sang. The women danced.", ["student", "woman"]),
    ],
)
def test_names_merge_only_if_they_must_be_one(labeler, text, agents):
    assert [row["agent_entity"] for row in labeler.events([text]) if row["agent"]] == agents


def test_a_document_holds_its_mentions_entities_and_quotations(labeler):
    [document] = labeler.label_documents([STORY])
    nora = document.entities[0]
    mentions = [document.mentions[index] for index in nora.mentions]
    texts = [document.sentences[m.sentence].text_of(m.start, m.end) for m in mentions]
    assert (nora.name, nora.type) == ("Nora Quill", "person")
    assert texts == ["Nora Quill", "She", "I", "Quill", "Quill"]
    last = document.quotations[-1]
    assert STORY[last.start : last.end] == '"I admire the work."'
    assert document.entities[last.speaker].name == "Mr. Pike"
    assert all(sentence.vectors is None for sentence in document.sentences)


def test_rows_depend_neither_on_neighbours_nor_on_workers(labeler, tmp_path):
    texts = ["Bo Pike lost a lamp.", STORY, "", "?", '""', "She thanked him."]
    columns = ("lemma", *ENTITY_COLUMNS)
    alone = [[row[name] for name in columns] for text in texts for row in labeler.events([text])]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    output = support.lisa(
        "events", "--input", tmp_path / "in.jsonl", "--format=jsonl", "--workers=2"
    )
    assert [[json.loads(line)[n] for n in columns] for line in output.stdout.splitlines()] == alone
    assert alone[-1] == ["thank", None, None, None, "person", "person"]


def test_a_long_document_is_kept_on_disk_and_gives_the_same_rows(labeler, monkeypatch):
    class Unpicklable:
        __reduce_ex__ = None

    documents = [{"id": Unpicklable(), "text": STORY}, "She left.", {"id": 7, "text": STORY}]
    in_memory = list(labeler.label_documents(documents))
    rows = labeler.events(documents, arguments=True)
    monkeypatch.setattr(spooled_sentences, "MOST_IN_MEMORY", 2)
    monkeypatch.setattr(mended_trees, "RECENT_SENTENCES", 1)
    spooled = list(labeler.label_documents(documents))
    assert [type(one.sentences) is tuple for one in spooled] == [False, True, False]
    assert spooled == in_memory
    assert spooled[0].sentences[-1].id is documents[0]["id"]
    assert spooled[0].sentences[1:4] == in_memory[0].sentences[1:4]
    assert pickle.loads(pickle.dumps(spooled[2])) == in_memory[2]
    assert labeler.events(documents, arguments=True) == rows


def test_the_read_ahead_for_entities_is_bounded_in_words(labeler, monkeypatch):
    monkeypatch.setattr("lisa_tf.labeler.labeler._WORDS_WITH_VECTORS", 30)
    unread = iter(list(labeler.tokenize(["Ann fed the old grey cat in the barn ."] * 50)))
    assert next(labeler.annotate(unread, vectors=True)).vectors is not None
    assert len(list(unread)) == 50 - 2 * 3


def test_no_entities_leaves_only_their_columns_empty():
    full, bare = (
        list(
            csv.DictReader(io.StringIO(support.lisa("events", STORY, "--format=csv", *flag).stdout))
        )
        for flag in ([], ["--no_entities"])
    )
    assert bare == [row | dict.fromkeys(ENTITY_COLUMNS, "") for row in full] != full


def test_graphml_has_entities_as_nodes_and_events_as_edges(tmp_path):
    text = STORY + " Quill did not sell the <b> & \x0b clock."
    support.lisa("events", text, "--output", tmp_path / "story.graphml")
    graph = networkx.read_graphml(tmp_path / "story.graphml", force_multigraph=True)
    labels = {(agent, label, patient) for agent, patient, label in graph.edges(data="label")}
    assert {("Nora Quill", "greet", "Mr. Pike"), ("Mr. Pike", "close", "door")} <= labels
    assert ("Nora Quill", "not sell") in {edge[:2] for edge in labels}
    assert graph.nodes["lamp"] == {
        "label": "lamp",
        "type": "object",
        "as_agent": 0,
        "as_patient": 1,
    }


def test_the_spacy_component_sets_entities():
    import spacy

    import lisa_tf.integrations.spacy  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("lisa_tf")
    doc = nlp("Nora Quill opened  the shop. She smiled.")
    mentions = [{"start": 0, "end": 2, "head": 0, "text": "Nora Quill"}]
    mentions.append({"start": 7, "end": 8, "head": 7, "text": "She"})
    assert doc._.entities[0] == {"name": "Nora Quill", "type": "person", "mentions": mentions}
    assert doc[7]._.entity == "Nora Quill"


def test_the_manuals_example_prints_what_it_shows(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(support.ROOT)
    exec("".join(support.examples("docs/entities.md", "python")), {})
    assert capsys.readouterr().out.startswith(support.examples("docs/entities.md", "text")[0])
    monkeypatch.setattr("sys.argv", ["", "docs/examples/story.txt", str(tmp_path / "a.svg")])
    runpy.run_path("docs/examples/characters.py")
    assert "Elias Pike" in (tmp_path / "a.svg").read_text()
