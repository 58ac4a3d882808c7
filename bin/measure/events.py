"""Measures the participants, the time and the memory of events with a bundled model.

Usage: python bin/measure/events.py dev.bio [MODEL]
       python bin/measure/events.py dev.bio MODEL ROWS    (only the memory for so many rows of CSV)
"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle, islice

import lisa_tf
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.documents.document import document_of
from lisa_tf.events import events_of
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.evaluation import relabel

LISA = [sys.executable, "-m", "lisa_tf"]
ROUNDS = 20  # On shared cores, two runs can differ by more than events cost.


def triples(sentences: Iterable[Sentence]) -> Counter[tuple[object, ...]]:
    """Returns each event's predicate, by its place, with the heads of its agent and patient."""
    events = (
        e for n, sentence in enumerate(sentences) for e in events_of(document_of(sentence, n))
    )
    return Counter((e["id"], e["start"], e["agent_head"], e["patient_head"]) for e in events)


def cpu_seconds(action: Callable[[], object]) -> float:
    """Returns the processor time of one call, over all threads."""
    start = time.process_time()
    action()
    return time.process_time() - start


def peak_megabytes(model: str, texts: Sequence[str], rows: int) -> float:
    """Returns the peak memory of `lisa events` on a table."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(islice(cycle(texts), rows))])
        file.flush()
        command = [*LISA, "events", "--model", model, "--input", file.name, "--format=csv"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def print_times(labeler: Labeler, texts: Sequence[str]) -> None:
    """The two kinds of output take turns, so that a change in the machine's load hits both."""
    labeler.events(texts[:10])  # The first call reads the lists of words.
    bare_events = partial(labeler.events, entities=False)  # entities.py measures those.
    frames = events = 0.0
    for _ in range(ROUNDS):
        frames += cpu_seconds(partial(labeler.label, texts)) / ROUNDS
        events += cpu_seconds(partial(bare_events, texts)) / ROUNDS
    print(f"Frames: {len(texts) / frames:.0f} sentences a second of processor time")
    print(f"Events take {events / frames - 1:.1%} more time")
    documents = list(labeler.label_documents(texts, entities=False))
    rules = cpu_seconds(lambda: [events_of(document) for document in documents])
    print(f"Making rows from labelled documents takes {rules / frames:.1%} of the time of frames")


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
    print_times(labeler, texts)


if __name__ == "__main__":
    main(*sys.argv[1:])
