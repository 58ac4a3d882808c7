"""The pages in a real browser: the served one, the saved one, and that of `predict`."""

import base64
import csv
import http.server
import io
import threading
from contextlib import contextmanager
from dataclasses import replace

import openpyxl
import pytest
import support
from live_server import serving, wait_until
from openpyxl.utils.escape import unescape
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from lisa_tf.documents.mentions import Entity, Mention
from lisa_tf.events import COLUMNS, STATUSES
from lisa_tf.views.event_page import format_served_page
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import to_bytes
from lisa_tf.views.html import format_page
from lisa_tf.views.wording import COLUMN_HELP, STATUS_HELP

pytestmark = pytest.mark.xdist_group("server")
MARKUP = "Jo said </script><img src=x onerror=alert(1)> twice."
STORY = (
    "Mia saw the dog. The dog seemed tired. \U0001f415 Jo did not see the cat. "
    f"Jo will sell the farm. {MARKUP}"
)
DROP = """
const [name, data] = arguments, transfer = new DataTransfer();
transfer.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], name));
document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: transfer, bubbles: true}));
"""


class Page:
    """What a user does, and sees."""

    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder
        behaviour = {"behavior": "allow", "downloadPath": str(folder)}
        browser.execute_cdp_cmd("Page.setDownloadBehavior", behaviour)

    def open(self, html):
        (self.folder / "page.html").write_bytes(html)
        self.browser.get((self.folder / "page.html").as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def see(self, selector):
        """Returns the text of each matching element that is visible."""
        found = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.browser.execute_script(
            f"return {found}.map(e => e.textContent.trim())", selector
        )

    def wait_for(self, selector):
        return wait_until(lambda: list(filter(None, self.see(selector))))

    def actions(self):
        return self.see("td.action")

    def roles(self):
        """Returns the words of each role in the chosen sentence, by the role's name."""
        spans = zip(self.see("#text .span > small"), self.see("#text .span"), strict=True)
        return {name: whole.removesuffix(name) for name, whole in spans}

    def filter(self, **values):
        for name, value in values.items():
            field = self.find(f"#filters [name={name}]")
            if field.tag_name == "select":
                Select(field).select_by_value(value)
            else:
                field.send_keys(Keys.CONTROL, "a", Keys.NULL, value or Keys.DELETE)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def has_focus(self, selector):
        return self.browser.execute_script(
            "return document.activeElement.matches(arguments[0])", selector
        )

    def submit(self, text):
        if self.see("#workspace"):
            self.find("#switch").click()
        self.browser.execute_script("byId('draft').value = arguments[0]", text)
        self.find("#find").send_keys(Keys.ENTER)

    def drop(self, name, data):
        self.browser.execute_script(DROP, name, base64.b64encode(data).decode())

    def download(self, kind):
        path = self.folder / {"csv": "events.csv", "excel": "events.xlsx"}[kind]
        self.find(f"#download-{kind}").click()
        wait_until(lambda: path.exists() and path.stat().st_size)
        return path

    def assert_failed(self, text, words):
        """The message is clear, the text is kept, and no way leads to any earlier results."""
        assert words in self.wait_for("#message")[0]
        assert self.find("#draft").get_property("value") == text
        assert self.see("#workspace, #switch, .download, #busy") == []
        assert self.has_focus("#find")


@pytest.fixture
def page(chromium, tmp_path):
    yield Page(chromium, tmp_path)
    # An error in a script, or something that the page's policy had to block, fails the test.
    assert [entry for entry in chromium.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture(scope="module")
def story(labeler):
    """It has no entities, as if its model had no linker."""
    [document] = labeler.label_documents([STORY], entities=False)
    return document


def saved(documents, keep=()):
    return to_bytes(EventTable(documents, keep=keep), "html")


def read_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_every_column_and_status_is_explained():
    assert set(COLUMNS) <= set(COLUMN_HELP)
    assert tuple(STATUS_HELP) == tuple(STATUSES)


def test_a_spreadsheet_is_dropped_filtered_read_and_downloaded(page, url, labeler, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Guest", "Stars", "Review"])
    book.active.append(["Ann", 2, "We arrived late. The porter carried our bags. We thanked him."])
    book.active.append(["Bo", 5, "The chef cooked a fish."])
    book.active.append(["Cy", 1, "The lift broke. A guard did not carry my suitcase. I paid."])
    book.save(path := tmp_path / "reviews.xlsx")
    page.browser.get(url)
    page.drop(path.name, path.read_bytes())
    assert page.wait_for("#file-columns label:has(:checked)") == ["Review"]
    page.find("[name=keep][value=Stars]").click()
    page.find("#find").click()
    assert page.wait_for("#count") == ["7 events"]

    page.filter(action="carried")
    page.find("th.who button").click()
    assert page.see("#count") == ["2 of 7 events"]
    assert page.see("#rows td") == [
        *("A guard", "NOT carry", "my suitcase", "fact", "1"),
        *("The porter", "carry", "our bags", "fact", "2"),
    ]
    page.find("#rows tbody tr:last-child").click()
    assert page.roles()["who"] == "The porter"
    assert page.see("#text .filtered-out")[0] == "We arrived late."
    assert "chef" not in page.see("#text")[0]

    rows = labeler.events(path, text_column="Review", keep="Stars")
    expected = [{**r, "file": path.name} for r in reversed(rows) if r["lemma"] == "carry"]
    header, *lines = openpyxl.load_workbook(page.download("excel")).active.values
    assert [dict(zip(header, line, strict=True)) for line in lines] == [
        {**row, "score": pytest.approx(row["score"], abs=0.002)} for row in expected
    ]
    downloaded = read_csv(page.download("csv").read_bytes())
    assert [row["agent"] for row in downloaded] == ["A guard", "The porter"]
    fetched = page.browser.execute_script("return performance.getEntriesByType('resource')")
    assert [entry["name"].partition("?")[0] for entry in fetched] == [
        f"{url}/page/columns",
        f"{url}/page/events",
    ]


def test_a_file_in_another_encoding_is_read_and_its_bad_rows_are_listed(page, url):
    page.browser.get(url)
    page.drop("a.csv", "text\tcafé\nZoë slept.\t1\nToo\tmany\tcells\n".encode("cp1252"))
    assert "encoding" in page.wait_for("#message")[0]
    Select(page.find("#encoding")).select_by_value("cp1252")
    page.wait_for("#file-columns")
    page.find("#find").click()
    assert "1 problem" in page.wait_for("#problems summary")[0]
    assert "a.csv, line 3: the row has 3 cell(s)" in page.see("#problems")[0]
    assert page.see("td.who") == ["Zoë"]


def test_filters_take_any_form_of_a_verb_and_whole_names(page, story):
    page.open(saved([story]))
    for query, actions in {
        "see": ["see", "NOT see"],
        "Seen": ["see", "NOT see"],
        "says, sold": ["sell", "say"],
        "se": [],
    }.items():
        page.filter(action=query)
        assert page.actions() == actions
    assert page.see("[name=type]") == []
    assert {"see", "sell"} <= set(page.see("#nothing button"))
    page.filter(action="", entity="DOG", side="whom")
    assert page.actions() == ["see"]
    page.filter(entity="jo", side="who", status="fact", negated="no")
    assert page.actions() == ["say"]
    assert "<img src=x" in page.see("#text")[0]
    assert not page.browser.find_elements("tag name", "img")


def test_a_pronoun_shows_whom_it_stands_for_and_is_filtered_as_that_one(page, labeler):
    [document] = labeler.label_documents(["Mia Lund sold the farm. She left."], entities=False)
    mentions = [(0, 1, 0, 2, 0, "person"), (0, 4, 3, 5, 1, "place"), (1, 0, 0, 1, 0, "person")]
    entities = Entity("Mia Lund", "person", (0, 2)), Entity("farm", "place", (1,))
    linked = replace(document, mentions=tuple(Mention(*m) for m in mentions), entities=entities)
    page.open(saved([linked]))
    assert page.see("#entities button") == ["Mia Lund2", "farm1"]
    page.filter(entity="lund")
    assert page.see("td.who") == ["Mia Lund", "Mia Lund “She”"]
    page.find("#text .verb").click()
    assert page.roles()["who"] == "She[Mia Lund]"
    page.filter(type="place")
    assert page.actions() == ["sell"]


def test_the_overview_counts_what_a_click_on_it_shows(page, story):
    page.open(saved([story]))
    assert page.see("#entities [value=Jo]") == ["Jo3"]
    page.find("#entities [value=Jo]").click()
    assert page.actions() == ["NOT see", "sell", "say"]
    assert page.see("#actions button") == ["see1", "sell1", "say1"]
    page.find("#actions button").click()
    assert page.actions() == ["NOT see"]
    assert page.roles() == {
        "who": "Jo",
        "negation": "not",
        "did what": "see",
        "to whom or what": "the cat",
    }


def test_the_keyboard_reaches_every_row_and_its_text(page, story):
    page.open(saved([replace(story, id=number) for number in range(30)]))
    assert page.browser.execute_script("return byId('rows').clientHeight") > 14 * 36
    page.press("/", "saw")
    assert page.see("#count")[0].startswith("60 of")
    page.find("#clear").send_keys(Keys.ENTER)
    page.find("#rows th:last-child button").send_keys(Keys.TAB)
    page.press(Keys.ARROW_DOWN, Keys.END, Keys.ARROW_UP)
    assert page.see("#pager [aria-disabled=true]") == ["Next"]
    assert (page.roles()["did what"], page.see("#text h3")[-1]) == ("sell", "Document 29")
    page.press(*[Keys.PAGE_UP] * 2)
    is_uncovered = """const line = document.activeElement, {x, y} = line.getBoundingClientRect();
        return line.contains(document.elementFromPoint(x + 9, y + 3))"""
    assert page.browser.execute_script(is_uncovered)
    page.press(Keys.ENTER)
    assert page.has_focus("#text")
    page.press(Keys.ESCAPE)
    assert page.has_focus("tr[aria-selected=true]")


def test_downloads_hold_what_the_command_writes_and_never_a_formula(page, story):
    notes = ["=1+1", " @A1", "-2", '-x "y",\r\n<z>&', "\x0b_x0041_ é", 10**17 + 1, 2.5, True, None]
    one = replace(story, sentences=story.sentences[:1])
    documents = [replace(one, id=f"+{n}a", metadata={"=note": v}) for n, v in enumerate(notes)]
    page.open(saved(documents, ["=note"]))
    data = page.download("csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfid,")
    expected = read_csv(to_bytes(EventTable(documents, keep=["=note"]), "csv"))
    for row, wanted in zip(read_csv(data), expected, strict=True):
        assert float(row.pop("score")) == float(wanted.pop("score"))  # JavaScript has no "1.0".
        assert row == wanted
    sheet = openpyxl.load_workbook(page.download("excel")).active
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    found = [unescape(r[-1]) if isinstance(r[-1], str) else r[-1] for r in sheet.values]
    assert found == ["=note", *notes[:5], str(notes[5]), *notes[6:]]


def test_the_saved_page_tells_of_a_sentence_that_was_not_labelled(page, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"text": "Mia slept."}\n{"words": [' + '"a", ' * 600 + '"a"]}'
    )
    arguments = ["--input", tmp_path / "a.jsonl", "--output", tmp_path / "a.html"]
    support.lisa("events", "--model=bundled-fast", *arguments)
    page.open((tmp_path / "a.html").read_bytes())
    assert "1 sentence could not be labelled" in page.see("#problems summary")[0]
    assert (page.actions(), len(page.see("#text .unlabelled"))) == (["sleep"], 1)


def test_no_filter_outlives_its_text_and_the_text_outlives_a_reload(page, url):
    page.browser.get(url)
    page.submit("Mia fed the cat.")
    page.wait_for("#count")
    assert page.has_focus("#count")
    page.filter(action="feed", status="fact")
    page.submit("Jo will sleep.")
    assert page.wait_for("td.action") == ["sleep"]
    page.browser.refresh()
    assert page.find("#draft").get_property("value") == "Jo will sleep."


def test_a_server_that_has_stopped_leaves_a_message_and_no_results(page, labeler):
    with serving(labeler) as url:
        page.browser.get(url)
        page.submit("Mia fed the cat.")
        page.wait_for("#count")
    page.submit("Jo slept.")
    page.assert_failed("Jo slept.", "cannot be reached")


def test_slow_work_shows_progress_and_can_be_cancelled_and_a_failure_is_told(
    page, url, gate, monkeypatch
):
    text = "Mia fed the cat and then went home. " * 300  # About four batches.
    page.browser.get(url)
    page.submit("Jo slept.")
    page.wait_for("#count")
    with gate.closed() as step:
        page.submit(text)
        wait_until(lambda: gate.batches)
        step()
        assert wait_until(lambda: page.find("progress").get_property("value")) < 0.5
        page.press(Keys.ENTER)  # The focus is on Cancel.
        page.assert_failed(text, "Cancelled")
    monkeypatch.setattr(gate, "run", lambda *_, **__: 1 / 0)
    page.submit("Jo left.")
    page.assert_failed("Jo left.", "ran into an error")


@contextmanager
def broken_proxy():
    """Serves the page. What it does with a request for events is what that request's text says."""
    released = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, format_served_page(100))

        def do_POST(self):
            wish = self.rfile.read(int(self.headers["Content-Length"]))
            if wish == b"hang":
                released.wait(60)
            elif wish == b"fail":
                self.answer(502, "<h1>Bad Gateway</h1>")
            else:
                self.answer(200, '{"progress": 0.5}\n')

        def answer(self, status, text):
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            released.set()
            server.shutdown()


def test_a_proxy_that_fails_breaks_off_or_hangs_is_explained(page):
    with broken_proxy() as url:
        page.browser.get(url)
        for text, words in {"fail": "(HTTP 502)", "break": "broke off", "a" * 101: "up to"}.items():
            page.submit(text)
            page.assert_failed(text, words)
        page.browser.execute_script("byId('ask').dataset.timeoutSeconds = 0.3")
        page.submit("hang")
        page.assert_failed("hang", "has not answered")


def test_predicts_page_shows_one_frame_at_a_time_and_filters(page, labeler):
    texts = ["Mia said that Jo left today.", MARKUP, "It seems fine.", "Mia gave Jo a book."]
    results = labeler.label([{"id": 0, "text": text} for text in texts])
    page.open("".join(format_page(results * 10)).encode())
    first = ".sentence:first-of-type .v"
    assert (page.see(first), page.see("h2")) == (["saidV"], [])
    assert page.see(".sentence .a2")[-1].startswith("JoARG2 (goal or recipient)")
    page.find(".sentence input").send_keys(Keys.ARROW_RIGHT)
    assert page.see(first) == ["leftV"]
    for query, count in {"said": 20, "see": 0, "Leaves": 10}.items():
        page.find("#lemma").send_keys(Keys.CONTROL, "a", Keys.NULL, query)
        assert page.see("#count") == [f"{count} of 40 sentences"]
    Select(page.find("#role")).select_by_visible_text("ARG2")
    assert page.see("#count") == ["0 of 40 sentences"]
    assert not page.browser.find_elements("tag name", "img")
