"""Measures `lisa serve` and the page of events.

Usage: python bin/measure/serving.py clients dev.bio [MODEL] [THREADS]
       python bin/measure/serving.py filters dev.bio [MODEL] [EVENTS]    (needs Chromium)
"""

import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import psutil
from selenium import webdriver

import lisa_tf
from lisa_tf.corpus import read_corpus
from lisa_tf.events import events_of
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import to_bytes

CLIENTS = 32
SENTENCES_IN_A_DOCUMENT = 20
FILTERS = [
    *(("action", value) for value in ("said", "is", "go, take, make", "")),
    *(("entity", value) for value in ("I", "company", "xyz", "")),
    *(("status", value) for value in ("fact", "reported", "")),
    *(("negated", value) for value in ("no", "yes", "")),
]
# Sets a filter as typing does, and returns the milliseconds until the next frame has been drawn.
TIME_A_FILTER = """
const [name, value, done] = arguments;
const field = document.forms.filters.elements[name], start = performance.now();
field.value = value;
field.dispatchEvent(new Event(field.tagName === "SELECT" ? "change" : "input"));
requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
"""


async def post(port: int, bodies: Iterator[list[str]]) -> list[float]:
    """Sends requests in turn, and times each. It is bare HTTP, to leave the cores to the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    seconds = []
    for items in bodies:
        start, body = time.perf_counter(), json.dumps({"items": items})
        head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"POST /label HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        size = (await reader.readuntil(b"\r\n\r\n")).split(b"content-length:")[1].split()[0]
        results = json.loads(await reader.readexactly(int(size)))["results"]
        if [result["text"] for result in results] != items:
            raise SystemExit("An answer went to another request.")
        seconds.append(time.perf_counter() - start)
    writer.close()
    return seconds


async def many_clients(port: int, texts: Sequence[str]) -> None:
    """Has all the texts labelled, one in each request."""
    remaining = ([text] for text in texts)
    await asyncio.gather(*(post(port, remaining) for _ in range(CLIENTS)))


async def small_beside_large(port: int, texts: Sequence[str]) -> tuple[float, float]:
    """Returns the median seconds of a small request: alone, and during one for all the texts."""
    alone = await post(port, ([text] for text in texts[:15]))
    large = asyncio.ensure_future(post(port, iter([list(texts)])))
    await asyncio.sleep(0.3)
    beside = await post(port, ([text] for text in texts[:15] if not large.done()))
    large.cancel()
    return statistics.median(alone), statistics.median(beside)


def clocks(process: psutil.Process) -> tuple[float, float]:
    """Returns the time, and the CPU time that a process has used."""
    return time.perf_counter(), sum(process.cpu_times()[:2])


def measure_clients(texts: Sequence[str], model: str = "bundled", threads: str = "") -> None:
    """Compares the server with `label` on the same sentences. Each is warmed up first."""
    labeler = lisa_tf.load(model, threads=int(threads) if threads else None)
    labeler.label(texts[:50])
    before = clocks(psutil.Process())
    labeler.label(texts)
    offline = [end - start for start, end in zip(before, clocks(psutil.Process()), strict=True)]
    print(f"Offline: {len(texts) / offline[0]:.0f} sentences a second")

    command = [sys.executable, "-m", "lisa_tf", "serve", "--model", model, "--port=0"]
    command += ["--threads", threads] if threads else []
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().split(":")[-1])
            asyncio.run(many_clients(port, texts[:50]))
            before = clocks(server)
            asyncio.run(many_clients(port, texts))
            served = [end - start for start, end in zip(before, clocks(server), strict=True)]
            alone, beside = asyncio.run(small_beside_large(port, texts))
        finally:
            server.terminate()
    shares = [ours / theirs for ours, theirs in zip(offline, served, strict=True)]
    print(f"{CLIENTS} clients get {shares[0]:.0%} of that rate; by CPU time, {shares[1]:.0%}")
    print(f"A small request takes {alone:.3f} s alone, and {beside:.3f} s beside a large one")


def measure_filters(texts: Sequence[str], model: str = "bundled", events: str = "5000") -> None:
    """Times the filters of a saved page. The corpus is repeated until it has enough events."""
    starts = range(0, len(texts), SENTENCES_IN_A_DOCUMENT)
    prose = ["\n\n".join(texts[start : start + SENTENCES_IN_A_DOCUMENT]) for start in starts]
    labelled = [(one, len(events_of(one))) for one in lisa_tf.load(model).label_documents(prose)]
    documents, count = [], 0
    for document, own in cycle(labelled):
        documents.append(replace(document, id=len(documents)))
        if (count := count + own) >= int(events):
            break

    options = webdriver.ChromeOptions()
    flags = ["headless", "disable-gpu", "disable-background-networking", "window-size=1280,940"]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*flags, "no-sandbox"] if is_root else flags:
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with tempfile.TemporaryDirectory() as folder, webdriver.Chrome(options, service) as browser:
        page = Path(folder, "events.html")
        size = page.write_bytes(to_bytes(EventTable(documents), "html"))
        start = time.perf_counter()
        browser.get(page.as_uri())
        opening = time.perf_counter() - start
        shown = browser.find_element("id", "count").text
        print(f"{shown}: {size / 1e6:.1f} MB, and {opening:.1f} s to open")
        browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        timings = [time_filter(browser, *one) for one in FILTERS * 3]
    for clock, times in zip(("real", "CPU"), zip(*timings, strict=True), strict=True):
        middle, most = statistics.median(times), max(times)
        print(f"A filter takes {middle:.0f} ms of {clock} time (median), and {most:.0f} at most")


def time_filter(browser: webdriver.Chrome, name: str, value: str) -> tuple[float, float]:
    """Returns the milliseconds that one filter takes: real ones, and those of the page's thread."""

    def busy_seconds() -> float:
        metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    before = busy_seconds()
    real = browser.execute_async_script(TIME_A_FILTER, name, value)
    return real, 1000 * (busy_seconds() - before)


if __name__ == "__main__":
    measures = {"clients": measure_clients, "filters": measure_filters}
    if len(sys.argv) < 3 or sys.argv[1] not in measures:
        raise SystemExit(__doc__)
    corpus = [" ".join(sentence.words) for sentence in read_corpus([sys.argv[2]])]
    measures[sys.argv[1]](corpus, *sys.argv[3:])
