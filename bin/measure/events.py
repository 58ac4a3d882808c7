"""Measures events and the server with a bundled model.

Usage: python bin/measure/events.py dev.bio [MODEL]
       python bin/measure/events.py dev.bio MODEL ROWS    (only the memory for so many rows of CSV)
"""

import asyncio
import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice

import lisa_tf
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.documents.document import document_of
from lisa_tf.events import events_of
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.evaluation import relabel

LISA = [sys.executable, "-m", "lisa_tf"]
CLIENTS = 32


def triples(sentences: Iterable[Sentence]) -> Counter[tuple[object, ...]]:
    """Returns each event's predicate, by its place, with the heads of its agent and patient."""
    events = (
        e for n, sentence in enumerate(sentences) for e in events_of(document_of(sentence, n))
    )
    return Counter((e["id"], e["start"], e["agent_head"], e["patient_head"]) for e in events)


def seconds(action: Callable[[], object]) -> float:
    """Returns the time of one call."""
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


async def ask(port: int, texts: Iterator[str]) -> None:
    """Sends one sentence at a time. It is bare HTTP, to leave the cores to the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for text in texts:
        body = json.dumps({"items": [text]})
        head = f"Host: a\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"POST /label HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        size = (await reader.readuntil(b"\r\n\r\n")).split(b"content-length:")[1].split()[0]
        if json.loads(await reader.readexactly(int(size)))["results"][0]["text"] != text:
            raise SystemExit("An answer went to another request.")
    writer.close()


def server_seconds(model: str, texts: Sequence[str]) -> float:
    """Returns the time in which the clients get all of `texts` labelled."""

    async def ask_all(port: int) -> None:
        remaining = iter(texts)
        await asyncio.gather(*(ask(port, remaining) for _ in range(CLIENTS)))

    command = [*LISA, "serve", "--model", model, "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().split(":")[-1])
            return seconds(lambda: asyncio.run(ask_all(port)))
        finally:
            server.terminate()


def peak_megabytes(model: str, texts: Sequence[str], rows: int) -> float:
    """Returns the peak memory of `lisa events` on a table."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(islice(cycle(texts), rows))])
        file.flush()
        command = [*LISA, "events", "--model", model, "--input", file.name, "--format=csv"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def print_times(labeler: Labeler, model: str, texts: Sequence[str]) -> None:
    """The two kinds of output take turns, so that a change in the machine's load hits both."""
    pairs = [
        [seconds(lambda f=f: f(texts)) for f in (labeler.label, labeler.events)] for _ in "abc"
    ]
    frames, events = (sum(times) / len(pairs) for times in zip(*pairs, strict=True))
    print(f"Frames: {len(texts) / frames:.0f} sentences a second")
    print(f"Events take {events / frames - 1:.1%} more time")
    print(f"The server reaches {frames / server_seconds(model, texts):.0%} of that rate")


def main(path: str, model: str = "bundled", rows: str | None = None) -> None:
    """Prints the figures."""
    gold = read_corpus([path])
    texts = [" ".join(sentence.words) for sentence in gold]
    if rows:
        print(f"Peak memory: {peak_megabytes(model, texts, int(rows)):.0f} MB")
        return
    labeler = lisa_tf.load(model)
    wanted = triples(gold)
    found = triples(relabel(labeler, gold, keep_predicates=False, keep_parse=False))
    f1 = 200 * (wanted & found).total() / (wanted.total() + found.total())
    print(f"F1 of (predicate, agent head, patient head): {f1:.1f}, on {wanted.total():,} events")
    print_times(labeler, model, texts)


if __name__ == "__main__":
    main(*sys.argv[1:])
