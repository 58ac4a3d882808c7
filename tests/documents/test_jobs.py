"""`lisa events --output FOLDER/`: shards, resuming, and workers that are killed."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas
import pytest
import support
from filelock import FileLock
from sample_files import to_csv, to_jsonl

from lisa_tf.events import COLUMNS

pytestmark = pytest.mark.xdist_group("documents")
JOB = ["events", "--model=bundled-fast", "--input", "corpus", "--shard_size", "4", "--output"]
TEXTS = [" ".join(sentence.words) for sentence in support.DEV]


@pytest.fixture(autouse=True)
def _corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    for number, text in enumerate(TEXTS[:20]):
        Path(f"corpus/{number:02}.txt").write_text(text)
        # Where shards end depends on a hash of each file's time, so the times are fixed.
        os.utime(f"corpus/{number:02}.txt", (0, 0))
    rows = [(f"r{number}", text) for number, text in enumerate(TEXTS[:20] * 3)]
    Path("corpus/table.csv").write_text(to_csv([("id", "text"), *rows]))


@pytest.fixture
def unbroken():
    support.lisa(*JOB, "unbroken/")
    return pandas.read_parquet("unbroken")


def shards(folder="table"):
    """Returns what tells each shard's file from one that was written again."""
    return {(path.stat().st_ino, path.stat().st_mtime_ns) for path in Path(folder).glob("part-*")}


def start(*flags):
    command = [sys.executable, "-m", "lisa_tf", *JOB, "table/", *flags]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)


def wait_until(condition, process):
    deadline = time.monotonic() + 200
    while not (found := condition()):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def test_shards_hold_the_rows_of_a_single_file_and_a_second_run_does_nothing(unbroken):
    support.lisa(*JOB[:4], "--output", "one.parquet")
    single = pandas.read_parquet("one.parquet")
    pandas.testing.assert_frame_equal(unbroken, single, atol=0.002)
    before = shards("unbroken")
    assert "are done already" in support.lisa(*JOB, "unbroken").stderr
    assert shards("unbroken") == before


def test_a_killed_job_ends_with_the_rows_of_an_unbroken_run(unbroken):
    with start("--workers", "2") as process:
        wait_until(shards, process)
        os.killpg(process.pid, signal.SIGKILL)
    finished = shards()
    assert len(finished) < len(shards("unbroken"))
    assert not Path("table/_SUCCESS").exists()
    support.lisa(*JOB, "table/")
    assert finished < shards()
    assert sorted(os.listdir("table")) == sorted(os.listdir("unbroken"))  # noqa: PTH208
    assert pandas.read_parquet("table").equals(unbroken)


def test_a_cluster_that_loses_a_worker_ends_with_the_rows_of_an_unbroken_run(unbroken):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        pids = client.run(os.getpid)
        with start("--scheduler", cluster.scheduler_address) as process:
            wait_until(shards, process)
            busy = wait_until(
                lambda: [w for w, tasks in client.processing().items() if tasks], process
            )
            os.kill(pids[busy[0]], signal.SIGKILL)
            assert len(shards()) < len(shards("unbroken"))
            assert process.wait(200) == 0, process.stderr.read()
    assert pandas.read_parquet("table").equals(unbroken)


def test_only_the_shards_of_changed_inputs_are_redone(unbroken):
    before = shards("unbroken")
    Path("corpus/03.txt").write_text("Zoë painted the fence.")
    os.utime("corpus/03.txt", (1, 1))
    Path("corpus/19.txt").unlink()
    with Path("corpus/table.csv").open("a") as file:
        file.write("new,Zoë mended the gate.\n")
    support.lisa(*JOB, "unbroken/")
    support.lisa(*JOB, "fresh/")
    table = pandas.read_parquet("unbroken")
    assert table.equals(pandas.read_parquet("fresh"))
    assert table[table["agent"] == "Zoë"]["id"].tolist() == ["03.txt", "new"]
    assert len(before & shards("unbroken")) > len(before) / 2


def test_a_folder_of_other_results_or_other_files_is_refused_and_kept():
    job = [*JOB[:3], "corpus/00.txt", "--output", "table/"]
    support.lisa(*job)
    before = shards()
    assert "another model" in support.refusal(*job, "--model=bundled")
    assert "another input" in support.refusal(*job, "--input", "corpus/01.txt")
    assert "another choice of columns" in support.refusal(*job, "--keep", "stars")
    with FileLock("table/.lock"):
        assert "another job" in support.refusal(*job)
    assert shards() == before
    assert "not an empty folder" in support.refusal(*JOB, "corpus/")


def test_what_cannot_be_read_is_listed_and_the_rest_go_on():
    Path("mixed").mkdir()
    Path("mixed/a.csv").write_text("text,stars\nI ran.,1\nWell, no,2\nI hid.,3\n")
    Path("mixed/b.pdf").write_text("Hello")
    Path("mixed/c.jsonl").write_text(to_jsonl([{"text": "I sang.", "stars": None}]))
    job = [*JOB[:3], "mixed", "--keep", "stars", "--shard_size", "1", "--output", "mixed/table/"]
    for _ in range(2):
        assert "2 row(s) or file(s)" in support.lisa(*job, status=3).stderr
        errors = pandas.read_csv("mixed/table/_errors.csv")
        assert errors["file"].tolist() == ["mixed/a.csv", "mixed/b.pdf"]
        assert (errors["line"][0], "damaged" in errors["cause"][1]) == (3, True)
    table = pandas.read_parquet("mixed/table")
    assert tuple(table.columns) == (*COLUMNS, "stars")
    assert table["lemma"].tolist() == ["run", "hide", "sing"]
    Path("mixed/a.csv").unlink()
    Path("mixed/b.pdf").unlink()
    support.lisa(*job)
    assert not Path("mixed/table/_errors.csv").exists()
    assert pandas.read_parquet("mixed/table")["id"].tolist() == [0]
