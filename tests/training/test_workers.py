import json
import os
import runpy
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import support
import tensorflow as tf
from descent import UPDATES, descend

from lisa_tf.training.feeding import distribute
from lisa_tf.training.run_directory import RunDirectory

LAUNCHER = support.ROOT / "bin/launch"


def test_one_replica_two_replicas_and_two_workers_reach_the_same_weights(tmp_path, mirrored):
    launcher = runpy.run_path(LAUNCHER)
    addresses, script = launcher["free_addresses"](2), support.ROOT / "tests/descent.py"
    paths = [tmp_path / f"{index}.npz" for index in range(2)]
    workers = [
        launcher["start"]([sys.executable, script, path], addresses, index, 0)
        for index, path in enumerate(paths)
    ]
    try:
        alone = descend(tf.distribute.get_strategy())
        replicated = descend(mirrored)
        assert [worker.wait(300) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
    for family, (start, clipped, unclipped) in alone.items():
        assert min(np.abs(clipped - other).max() for other in (start, unclipped)) > 1e-2
        for other in (replicated, *map(np.load, paths)):
            np.testing.assert_allclose(other[family], alone[family], atol=1e-4, rtol=0)


def test_the_replicas_see_each_sentence_once(mirrored):
    batches = distribute(UPDATES, mirrored)
    for update in UPDATES:
        shares = mirrored.experimental_local_results(next(batches))
        rows = [row[:n] for s in shares for row, n in zip(s.words.numpy(), s.lengths, strict=True)]
        seen = sorted(tuple(map(bytes.decode, row)) for row in rows if row.size)
        assert seen == sorted(sentence.words for batch in update for sentence in batch)


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
def test_a_run_that_loses_a_worker_says_so_and_resumes_on_fewer(tmp_path, interrupt_at):
    args = [*support.tiny_run(tmp_path, steps=5000), "--hparams", "eval_every_steps=20"]
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    options = {"stderr": subprocess.PIPE, "text": True, "env": {**os.environ, "PATH": path}}
    with subprocess.Popen([LAUNCHER, "2", *map(str, args)], **options) as launcher:
        while not any(tmp_path.glob("checkpoints/step-*")):
            assert launcher.poll() is None, launcher.stderr.read()
            time.sleep(0.02)
        children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        os.kill(int(children[1]), signal.SIGKILL)
        message = launcher.stderr.read()
    assert launcher.returncode == 128 + signal.SIGKILL
    assert "each of 2 workers" in message
    assert "the run lost a worker" in message
    assert "Traceback" not in message
    assert len(list((tmp_path / "logs").iterdir())) == 1
    step = RunDirectory(tmp_path).progress().step
    with interrupt_at(step + 1):
        assert f"Resuming from step {step}" in support.lisa(*args, status=130).stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("", "no cluster"),
        ({"cluster": {"worker": ["a:1"]}, "task": {"type": "worker", "index": 1}}, "no cluster"),
        ({"cluster": {"ps": ["a:1"]}, "task": {"type": "ps", "index": 0}}, "the job ps"),
    ],
)
def test_a_wrong_tf_config_is_refused(tmp_path, monkeypatch, config, cause):
    monkeypatch.setenv("TF_CONFIG", config and json.dumps(config))
    assert cause in support.refusal(*support.tiny_run(tmp_path), "--strategy", "multi_worker")
