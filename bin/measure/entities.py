"""Measures what entities cost: in time beside frames alone, and in memory on one long text.

Usage: python bin/measure/entities.py litbank-dev.jsonl [MODEL]
       python bin/measure/entities.py litbank-dev.jsonl MODEL WORDS    (one text of so many words)

The file is any that `lisa data coreference` wrote. `lisa evaluate --entities` measures accuracy.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

import lisa_tf
from lisa_tf.corpus.coreference import read_coreference
from lisa_tf.documents.document import Document
from lisa_tf.events import events_of

ROUNDS = 10


def timed(action: Callable[[], list]) -> tuple[list, float]:
    """Returns the result of a call, and its processor time."""
    start = time.process_time()
    return action(), time.process_time() - start


def print_costs(model: str, texts: Sequence[str]) -> None:
    """The kinds of output take turns on each text, so that a change of load hits all alike."""
    labeler = lisa_tf.load(model, threads=1)
    labeler.events(texts[:1])  # The first call reads the lists of words, and opens the linker.
    frames = events = 0.0
    for start in [*range(0, len(texts), size := max(len(texts) // 10, 1))] * ROUNDS:
        some = texts[start : start + size]
        frames += timed(lambda some=some: list(labeler.label_documents(some, entities=False)))[1]
        events += timed(lambda some=some: labeler.events(some))[1]
    frames, events = frames / ROUNDS, events / ROUNDS
    print(f"Events with entities take {events / frames - 1:.1%} more time than frames")

    split = labeler.split(Document(None, text) for text in texts)
    labelled = list(labeler.annotate_sentences_of(split, vectors=True))
    linked, linking = timed(lambda: list(map(labeler.link, labelled)))
    _, rows = timed(lambda: list(map(events_of, linked)))
    print(f"As shares of frames, linking takes {linking / frames:.1%} and rows {rows / frames:.1%}")


def print_scaling(model: str, texts: Sequence[str], words: int) -> None:
    """Runs `lisa events` on the texts, joined and repeated until they have enough words."""
    chosen, size = [], 0
    for text in cycle(texts):
        if size >= words:
            break
        chosen.append(text)
        size += len(text.split())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.txt")
        path.write_text("\n\n".join(chosen), encoding="utf-8")
        flags = ["--model", model, "--threads=1", "--input", path, "--format=csv"]
        command = [sys.executable, "-m", "lisa_tf", "events", *flags]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"{size:,} words: {seconds:.0f} seconds of processor time, and {megabytes:.0f} MB")


def main(path: str, model: str = "bundled", words: str | None = None) -> None:
    """Prints the figures."""
    texts = [text.text for text in read_coreference(path)]
    if words:
        print_scaling(model, texts, int(words))
    else:
        print_costs(model, texts)


if __name__ == "__main__":
    main(*sys.argv[1:])
