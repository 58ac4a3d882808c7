import json
import os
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


def has_namespaces():
    code = "import runpy, sys; runpy.run_path(sys.argv[1])['enter_private_network']()"
    return not subprocess.run(
        [sys.executable, "-c", code, LAUNCHER], capture_output=True
    ).returncode


needs_namespaces = pytest.mark.skipif(not has_namespaces(), reason="needs a network namespace")


def launch(*command, prelude=""):
    """Starts two workers of any command, as bin/launch starts those of `lisa`."""
    code = f"{prelude}\nimport runpy, sys\n"
    code += "sys.exit(runpy.run_path(sys.argv[1])['launch'](sys.argv[2:], 2))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code, LAUNCHER, *command], **pipes)


@needs_namespaces
def test_the_workers_share_a_network_that_has_only_loopback():
    code = "import os, socket; links = [name for _, name in socket.if_nameindex()]\n"
    code += "os.write(1, f'{os.readlink(\"/proc/self/ns/net\")} {links}\\n'.encode())"
    first, second = launch(sys.executable, "-c", code).communicate()[0].splitlines()
    assert first == second
    assert first.endswith(" ['lo']")
    assert first.split()[0] != str(Path("/proc/self/ns/net").readlink())


def test_without_a_private_network_no_worker_starts():
    process = launch(sys.executable, "-c", "print(1)", prelude="import sys; sys.platform = 'other'")
    printed, said = process.communicate()
    assert (process.returncode, printed, "--open_ports" in said) == (2, "", True)


@needs_namespaces
def test_one_replica_two_replicas_and_two_workers_reach_the_same_weights(tmp_path, mirrored):
    paths = [tmp_path / f"{index}.npz" for index in range(2)]
    launcher = launch(sys.executable, support.ROOT / "tests/descent.py", tmp_path)
    try:
        alone = descend(tf.distribute.get_strategy())
        replicated = descend(mirrored)
        said = launcher.communicate(timeout=300)[1]
        assert launcher.returncode == 0, said
    finally:
        launcher.terminate()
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


@needs_namespaces
def test_a_run_that_loses_a_worker_says_so_and_resumes_on_fewer(tmp_path, interrupt_at):
    args = [*support.tiny_run(tmp_path, steps=5000), "--hparams", "eval_every_steps=20"]
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    options = {"stderr": subprocess.PIPE, "text": True, "env": {**os.environ, "PATH": path}}
    with subprocess.Popen([LAUNCHER, "2", *map(str, args)], **options) as launcher:
        while not any(tmp_path.glob("checkpoints/step-*")):
            assert launcher.poll() is None, launcher.stderr.read()
            time.sleep(0.02)
        children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        networks = {Path(f"/proc/{pid}/ns/net").readlink() for pid in ("self", *children)}
        os.kill(int(children[1]), signal.SIGKILL)
        message = launcher.stderr.read()
    assert launcher.returncode == 128 + signal.SIGKILL
    assert len(networks) == 2
    assert "each of 2 workers" in message
    assert "the run lost a worker" in message
    assert "Traceback" not in message
    assert len(list((tmp_path / "logs").iterdir())) == 1
    step = RunDirectory(tmp_path).progress().step
    with interrupt_at(step + 1), support.eagerly():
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
