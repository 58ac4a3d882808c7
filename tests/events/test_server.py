"""`lisa serve` in a process of its own, and both pages in a browser."""

import csv
import http.client
import json
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
import support
import urllib3
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import lisa_tf
from lisa_tf.server.limits import MAX_BYTES
from lisa_tf.views.html import format_page

pytestmark = pytest.mark.xdist_group("server")
TEXTS = [" ".join(sentence.words) for sentence in support.DEV]
HOSTILE = "Jo said <img src=x onerror=alert(1)> twice."


@contextmanager
def serving():
    command = [sys.executable, "-m", "lisa_tf", "serve", "--model=bundled-fast", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stderr.readline().split()[-1]
        finally:
            process.kill()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LISA_HOME", str(tmp_path_factory.mktemp("home")))
        with serving() as (_, address):
            yield address


@pytest.fixture(scope="module")
def local():
    return lisa_tf.load("bundled-fast")


@pytest.fixture(scope="module")
def browser():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def post(url, **body):
    return urllib3.request("POST", url, json=body, retries=False, timeout=60)


def address_of(url):
    return "127.0.0.1", urllib3.util.parse_url(url).port


def test_concurrent_requests_each_get_their_own_answer(url, local):
    assert url.startswith("http://127.0.0.1:")
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda text: post(f"{url}/label", items=[text]).json(), TEXTS)
        support.assert_same_results([r["results"][0] for r in replies], local.label(TEXTS))


def test_events_come_as_json_or_csv(url, local):
    documents = [{"id": "d", "text": "Mia slept. Jo won't leave."}, {"words": ["a"] * 600}]
    reply = post(f"{url}/events", documents=documents).json()
    assert reply["events"] == local.events(documents, arguments=True)
    assert [error["id"] for error in reply["errors"]] == [1]
    lines = post(f"{url}/events", documents=documents, format="csv").data.decode().splitlines()
    assert [row["modal"] for row in csv.DictReader(lines)] == ["", "will"]


def test_the_client_gives_a_local_models_results(url, local):
    items = [*TEXTS, "What a day!", {"words": ["a", "b"], "predicates": [1], "heads": [0, 1]}]
    support.assert_same_results(lisa_tf.connect(url).label(items), local.label(items))


def test_mistakes_are_explained(url):
    assert {"/label", "/events", "/health"} == set(
        urllib3.request("GET", f"{url}/openapi.json").json()["paths"]
    )
    wrong, empty = post(f"{url}/label", text="Hi"), post(f"{url}/events", documents=[{"id": 1}])
    assert (wrong.status, empty.status) == (422, 400)
    assert "body.items" in wrong.json()["error"]
    assert "no text" in empty.json()["error"]
    assert "already in use" in support.refusal(
        "serve", "--model=bundled-fast", "--port", address_of(url)[1]
    )


def test_past_its_limits_it_refuses_without_waiting_for_the_body(url):
    def announce(size):
        connection = stack.enter_context(socket.create_connection(address_of(url), 60))
        head = f"POST /label HTTP/1.1\r\nHost: a\r\nContent-Length: {size}\r\n\r\n"
        connection.sendall(head.encode())
        assert urllib3.request("GET", f"{url}/health").status == 200
        return connection

    with ExitStack() as stack:
        assert b" 413 " in announce(MAX_BYTES + 1).recv(99)
        assert b" 503 " in [announce(MAX_BYTES) for _ in range(5)][-1].recv(99)
    assert lisa_tf.connect(url).label(["Hi"])[0]["words"] == ["Hi"]


def test_it_finishes_its_requests_on_sigterm():
    with serving() as (process, url):
        connection = http.client.HTTPConnection(*address_of(url), timeout=60)
        body = json.dumps({"items": TEXTS * 5})
        connection.request("POST", "/label", body, {"Content-Type": "application/json"})
        urllib3.request("GET", f"{url}/health")
        process.send_signal(signal.SIGTERM)
        assert len(json.load(connection.getresponse())["results"]) == 5 * len(TEXTS)
        assert process.wait(60) in (0, -signal.SIGTERM)


def visible(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
    return browser.execute_script(script + ".map(e => e.textContent.trim())", selector)


def test_the_page_of_results_shows_one_frame_at_a_time_and_filters(browser, local, tmp_path):
    results = local.label(["Mia said that Jo left today.", HOSTILE, "What a day!", "We ate."])
    (tmp_path / "a.html").write_text("".join(format_page(results * 250)))
    browser.get((tmp_path / "a.html").as_uri())
    first = ".sentence:first-of-type .v"
    assert visible(browser, first) == ["saidV"]
    browser.find_element("css selector", ".sentence input").send_keys(Keys.ARROW_RIGHT)
    assert visible(browser, first) == ["leftV"]
    browser.find_element("css selector", ".sentence label").click()
    assert visible(browser, first) == ["saidV"]
    browser.find_element("id", "lemma").send_keys("Leave")
    assert (visible(browser, "#count"), visible(browser, first)) == (
        ["250 of 1000 sentences"],
        ["leftV"],
    )
    Select(browser.find_element("id", "role")).select_by_visible_text("ARGM-TMP")
    assert visible(browser, "#count") == ["250 of 1000 sentences"]
    assert not browser.find_elements("tag name", "img")


def test_the_servers_page_labels_and_downloads(browser, url, tmp_path):
    behaviour = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Page.setDownloadBehavior", behaviour)
    browser.get(url)
    browser.find_element("id", "text").clear()
    browser.find_element("id", "text").send_keys(f"Mia fed the cat. {HOSTILE}")
    browser.find_element("tag name", "button").click()
    assert "feed" in WebDriverWait(browser, 60).until(lambda _: visible(browser, "td"))
    assert visible(browser, "#count") == ["2 of 2 sentences"]
    assert not browser.find_elements("tag name", "img")
    fetched = browser.execute_script(
        "return performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert fetched == [f"{url}/preview"]
    browser.find_element("id", "download").click()
    WebDriverWait(browser, 60).until(lambda _: (tmp_path / "events.csv").exists())
    assert (
        next(csv.DictReader((tmp_path / "events.csv").read_text().splitlines()))["agent"] == "Mia"
    )
