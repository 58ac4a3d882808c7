"""The routes of `lisa serve` give what a local model gives."""

import csv
import gc
import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urlencode

import pytest
import sample_files
import support
import urllib3
from live_server import post, wait_until

import lisa_tf
from lisa_tf.documents import parts
from lisa_tf.documents.document import Document
from lisa_tf.server import scheduler, uploads

pytestmark = pytest.mark.xdist_group("server")
TEXTS = [" ".join(sentence.words) for sentence in support.DEV]


def upload(url, route, body, **parameters):
    """Returns the messages, other than those of progress, that the page would get."""
    query = urlencode(parameters)
    headers = {"Content-Type": "application/octet-stream"}
    reply = urllib3.request("POST", f"{url}/page/{route}?{query}", body=body, headers=headers)
    messages = map(json.loads, reply.data.splitlines())
    return [message for message in messages if "progress" not in message]


def test_concurrent_requests_each_get_their_own_answer(url, labeler):
    with ThreadPoolExecutor(16) as pool:
        large = pool.submit(post, f"{url}/label", items=TEXTS * 2)
        replies = pool.map(lambda text: post(f"{url}/label", items=[text]).json(), TEXTS)
        expected = labeler.label(TEXTS)
        support.assert_same_results([r["results"][0] for r in replies], expected)
        support.assert_same_results(large.result().json()["results"], expected * 2)


def test_events_come_as_json_or_csv(url, labeler):
    documents = [{"id": "d", "text": "Mia slept. Jo won't leave."}, "", "She left."]
    reply = post(f"{url}/events", documents=documents).json()
    assert reply == {"events": labeler.events(documents, arguments=True), "errors": []}
    lines = post(f"{url}/events", documents=documents, format="csv").data.decode().splitlines()
    assert [row["modal"] for row in csv.DictReader(lines)] == ["", "will", ""]
    assert "error" not in lines[0]


def test_the_manuals_first_example_holds(url):
    [command] = [block for block in support.examples("docs/serving.md", "sh") if "/events" in block]
    [shown] = json.loads(support.examples("docs/serving.md", "json")[0])["events"]
    [event] = post(f"{url}/events", **json.loads(shlex.split(command)[-1])).json()["events"]
    assert shown.items() <= event.items()


def test_a_sentence_past_a_limit_is_reported_in_json_and_in_csv(url):
    documents = ["Mia slept.", {"id": "long", "words": ["a"] * 600}]
    [error] = post(f"{url}/events", documents=documents).json()["errors"]
    assert (error["id"], "500" in error["error"]) == ("long", True)
    reply = post(f"{url}/events", documents=documents, format="csv")
    rows = csv.DictReader(reply.data.decode().splitlines())
    assert [(r["id"], r["lemma"], r["error"]) for r in rows] == [
        ("0", "sleep", ""),
        ("long", "", error["error"]),
    ]
    assert reply.headers["Unlabelled-Sentences"] == "1"


def test_the_client_gives_a_local_models_results(url, labeler):
    items = [*TEXTS, "What a day!", {"words": ["a", "b"], "predicates": [1], "heads": [0, 1]}]
    support.assert_same_results(lisa_tf.connect(url).label(items), labeler.label(items))


def test_the_client_gets_the_labels_of_a_models_further_heads(url, labeler, monkeypatch):
    def with_extras(sentence):
        frames = tuple(replace(f, extras={"place": str(f.predicate)}) for f in sentence.frames)
        return replace(
            sentence, frames=frames, extras={"upper": tuple(map(str.upper, sentence.words))}
        )

    annotate = labeler.annotate
    monkeypatch.setattr(labeler, "annotate", lambda *a, **k: map(with_extras, annotate(*a, **k)))
    found = lisa_tf.connect(url).label(items := ["Mia said that Jo slept.", "Hello!"])
    assert (found[1]["extras"], found[0]["frames"][0]["extras"]) == (
        {"upper": ["HELLO", "!"]},
        {"place": "1"},
    )
    support.assert_same_results(found, labeler.label(items))


def test_mistakes_are_explained(url):
    assert {"/label", "/events", "/health"} == set(
        urllib3.request("GET", f"{url}/openapi.json").json()["paths"]
    )
    wrong, empty = post(f"{url}/label", text="Hi"), post(f"{url}/events", documents=[{"id": 1}])
    assert (wrong.status, empty.status) == (422, 400)
    assert "body.items" in wrong.json()["error"]
    assert "no text" in empty.json()["error"]
    assert "Content-Type" in post(f"{url}/page/events", text="Hi").json()["error"]
    assert "already in use" in support.refusal("serve", "--port", url.rpartition(":")[2])


@pytest.mark.parametrize("suffix", [*sample_files.TABLES, *sample_files.FILES])
def test_an_upload_of_any_format_gives_its_events_and_is_not_kept(url, suffix):
    text, choices = "Zebedee sold the farm.", {"name": f"a.{suffix}"}
    if suffix in sample_files.TABLES:
        body = sample_files.to_table(suffix, [{"stars": 3, "review": text}])
        columns = upload(url, "columns", body, **choices)[0]["columns"]
        assert [tuple(c.values()) for c in columns] == [
            ("stars", "3", False),
            ("review", text, True),
        ]
        choices["column"] = "review"
    else:
        body = sample_files.FILES[suffix]([("paragraph", text)])
    _, message, end = upload(url, "events", body, **choices)
    assert [event["cells"]["agent"] for event in message["document"]["events"]] == ["Zebedee"]
    assert end == {"end": True}
    wait_until(lambda: not any(type(o) is Document and text in o.text for o in gc.get_objects()))


def test_the_parts_of_a_long_upload_are_numbered_as_one_document(url, monkeypatch):
    monkeypatch.setattr(parts, "PART_CHARACTERS", 30)
    monkeypatch.setattr(scheduler, "_WINDOW", 1)
    text = "Mia fed the cat. Jo slept.\n\nThen Ann sold the old farm."
    messages = upload(url, "events", text.encode())
    first, second = (message["document"] for message in messages if "document" in message)
    [event] = second["events"]
    assert (first["continues"], second["continues"]) == (False, True)
    cells, sentence = event["cells"], second["sentences"][event["sentence"]]["text"]
    assert (cells["event"], cells["sentence"], cells["start"]) == (2, 2, text.index("sold"))
    roles = {name: sentence[start:end] for start, end, _, name in event["spans"]}
    assert (roles["who"], roles["did what"]) == ("Ann", "sold")


def test_an_upload_that_cannot_be_read_is_explained_in_the_pages_terms(url, monkeypatch):
    def error(name, body):
        return upload(url, "events", body, name=name)[-1]["error"]

    assert "a.pdf: the file is damaged" in error("a.pdf", b"Mia slept.")
    assert "choose its encoding" in error("a.txt", "Zoë slept.".encode("cp1252"))
    monkeypatch.setattr(uploads, "MAX_CHARACTERS", 50)
    assert "limit of 50 characters" in error("a.csv", b"text\n" + b"Mia slept.\n" * 9)
