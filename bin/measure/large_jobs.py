"""Measures `lisa events` on large inputs. Run it on a quiet machine with two free cores.

python bin/measure/large_jobs.py rate     --workers 2 against two single-core Dask workers
python bin/measure/large_jobs.py memory   peak memory for 10,000 and 100,000 documents
python bin/measure/large_jobs.py length   peak memory for a chapter, and for 10 and 100 in one file
python bin/measure/large_jobs.py first    seconds to the first result

The documents are the sample corpus's sentences, over and over.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import lisa_tf
from lisa_tf.corpus import read_corpus

CHAPTER_WORDS = 5000
SAMPLE = Path(lisa_tf.__file__).parent / "bundled/sample-train.bio"


class Usage(NamedTuple):
    """Of a command. CPU time includes its child processes; memory is that of the largest."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def run(*arguments: object) -> Usage:
    command = [sys.executable, "-m", "lisa_tf", "events", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Usage(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit
    )


def sentences(words: int | None = None) -> list[str]:
    return [" ".join(sentence.words[:words]) for sentence in read_corpus([SAMPLE])]


def write_table(path: Path, documents: int, words: int | None) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = enumerate(islice(cycle(sentences(words)), documents))
        csv.writer(file).writerows([("id", "text"), *rows])
    return path


def rate(folder: Path, options: argparse.Namespace) -> None:
    """Both times include starting the command and opening the model, but not the cluster."""
    from distributed import Client, LocalCluster

    table = write_table(folder / "table.csv", options.documents, options.words)
    job = ["--model", options.model, "--input", table, "--output"]
    local = run(*job, f"{folder}/local/", "--workers", 2)
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):

        def cluster_cpu() -> float:
            return time.process_time() + sum(client.run(time.process_time).values())

        before = cluster_cpu()
        dask = run(*job, f"{folder}/dask/", "--scheduler", cluster.scheduler_address)
        dask = dask._replace(cpu_seconds=dask.cpu_seconds + cluster_cpu() - before)
    for name, usage in (("--workers 2", local), ("Dask", dask)):
        per_second = options.documents / usage.seconds
        print(f"{name}: {per_second:.0f} documents/s, {usage.cpu_seconds:.0f} s of CPU")
    print(f"Dask has {local.seconds / dask.seconds:.0%} of the rate")


def memory(folder: Path, options: argparse.Namespace) -> None:
    for count in (options.documents, 10 * options.documents):
        table = write_table(folder / f"{count}.csv", count, options.words)
        usage = run(
            "--model",
            options.model,
            "--threads=1",
            "--input",
            table,
            "--output",
            f"{folder}/{count}/",
        )
        print(f"{count:,} documents: {usage.megabytes:.0f} MB, {usage.cpu_seconds:.0f} s of CPU")


def length(folder: Path, options: argparse.Namespace) -> None:
    for chapters in options.chapters:
        words = islice(cycle(" ".join(sentences()).split()), chapters * CHAPTER_WORDS)
        (path := folder / "novel.txt").write_text(" ".join(words), encoding="utf-8")
        usage = run(
            "--model", options.model, "--threads=1", "--input", path, "--output", folder / "a.csv"
        )
        print(f"{chapters} chapter(s): {usage.megabytes:.0f} MB, {usage.cpu_seconds:.0f} s of CPU")


def first(_: Path, options: argparse.Namespace) -> None:
    runs = [run("Mia fed the cat. It purred.", "--model", options.model) for _ in range(7)]
    seconds, cpu_seconds, _ = map(min, zip(*runs, strict=True))
    print(f"best of {len(runs)}: {seconds:.2f} s, {cpu_seconds:.2f} s of CPU")


def main() -> None:
    measures = {measure.__name__: measure for measure in (rate, memory, length, first)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--model", default="bundled-fast")
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--words", type=int, help="Cut each document short, to finish sooner.")
    parser.add_argument("--chapters", type=int, nargs="+", default=[1, 10, 100])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measures[options.measure](Path(folder), options)


if __name__ == "__main__":
    main()
