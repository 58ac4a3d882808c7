"""Labelers among threads and processes, and with nothing but the light set installed."""

import json
import multiprocessing
import pickle
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import packages_distributions

import pytest
import support
import tiny_models

import lisa_tf
from lisa_tf import models
from lisa_tf.export.onnx import add_light_form
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.backends.live import LiveBackend

TEXTS = [" ".join(sentence.words) for sentence in support.DEV]
ONLY_THE_LIGHT_SET = """if True:
    import json, sys
    sys.modules.update(dict.fromkeys(json.loads(sys.argv[1])))
    from lisa_tf.cli import main
    main(sys.argv[2:])
"""
FORK = """if True:
    import multiprocessing, sys, lisa_tf
    labeler, texts = lisa_tf.load("bundled-fast"), sys.argv[1:]
    def label(_):
        return labeler.label(texts)
    expected = label(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        print(pool.map_async(label, range(2)).get(60) == [expected] * 2)
    assert not {"tensorflow", "keras"} & set(sys.modules)
"""


@pytest.fixture(scope="module")
def fast():
    return lisa_tf.load("bundled-fast")


def in_the_light_set(*args):
    """Runs `lisa` with every package hidden that the documented command does not install."""
    [line] = [c for c in support.examples("docs/labelling.md", "sh") if "--no-deps" in c]
    wanted = {"lisa_tf", *re.findall(r"[\w-]+", line)}
    owners = packages_distributions().items()
    hidden = [name for name, packages in owners if not wanted & set(map(str.lower, packages))]
    hidden = [name for name in hidden if name not in sys.stdlib_module_names]
    command = [sys.executable, "-c", ONLY_THE_LIGHT_SET, json.dumps(hidden), *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_light_set_labels_and_scores_and_says_how_to_get_the_rest(tmp_path):
    assert "feed.01" in in_the_light_set("predict", "Mia fed the cat.").stdout
    scored = in_the_light_set(
        "evaluate", "bundled-fast", "--test_files", support.DEV_FILE, "--json"
    )
    assert json.loads(scored.stdout)["srl_strict"]["f1"] > 90
    assert "predict" in in_the_light_set("--help").stdout
    for command in (["train", "ewt-lisa-small", "--save_dir"], ["pack", "bundled"]):
        refused = in_the_light_set(*command, tmp_path / "new")
        assert (refused.returncode, refused.stderr.count("pip install .")) == (2, 1)


def test_forks_read_a_spool_at_the_same_time():
    code = """if True:
        import multiprocessing
        from lisa_tf.spool import Spool
        spool, items = Spool(), [str(n) * 999 for n in range(3000)]
        for item in items:
            spool.append(item)
        def read(_):
            return list(spool) == items
        with multiprocessing.get_context("fork").Pool(4) as pool:
            print(all(pool.map(read, range(8))))
    """
    assert support.python(code) == "True\n"


def test_a_warm_labeler_works_after_a_fork():
    assert support.python(FORK, *TEXTS) == "True\n"


def test_one_on_tensorflow_refuses_after_a_fork_and_does_not_hang(monkeypatch):
    labeler = tiny_models.labeler_of(tiny_models.tiny_lisa())
    monkeypatch.setattr("os.getpid", lambda: -1)
    with pytest.raises(lisa_tf.LisaError, match="lisa pack"):
        labeler.label([["Hello"]])


def test_a_pickle_is_small_and_opens_once_in_each_process(fast):
    data = pickle.dumps(fast)
    assert len(data) < 1000
    assert str(support.ROOT).encode() not in data
    assert pickle.loads(data) is pickle.loads(data)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(fast.label, [TEXTS]) == fast.label(TEXTS)


def test_a_pickle_notices_that_its_model_was_replaced(tmp_path):
    def save():
        shutil.rmtree(tmp_path)
        models.save_model(tiny_models.tiny_bilstm(), tmp_path)
        add_light_form(tmp_path)

    save()
    data = pickle.dumps(lisa_tf.load(tmp_path))
    save()
    with pytest.raises(lisa_tf.LisaError, match="has changed"):
        pickle.loads(data)


def test_threads_share_a_labeler_within_its_bound(fast):
    running, most = [], []

    class Watched:
        abilities, find_words = fast.abilities, staticmethod(fast.backend.find_words)

        def __call__(self, batch):
            running.append(batch)
            time.sleep(0.01)
            most.append(len(running))
            running.pop()
            return fast.backend(batch)

    labeler = Labeler(Watched(), threads=2)
    with ThreadPoolExecutor(8) as pool:
        found = [result for [result] in pool.map(lambda text: labeler.label([text]), TEXTS)]
    support.assert_same_results(found, fast.label(TEXTS))
    assert max(most) == 2


def test_cold_threads_compile_a_model_once():
    backend = LiveBackend(tiny_models.tiny_bilstm(), quick_start=True)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(Labeler(backend).label, [[["Mia", "slept"]]] * 4))
    support.assert_same_results(found, found[:1] * 4)
    assert backend._annotate.experimental_get_tracing_count() == 1


def test_workers_keep_the_order(monkeypatch):
    monkeypatch.setattr("lisa_tf.labeler.workers._TASK", 7)
    args = ["predict", "--model=bundled-fast", "--input", support.DEV_FILE, "--format=bio"]
    assert support.lisa(*args, "--workers", 2).stdout == support.lisa(*args).stdout


def test_the_documented_dask_program_labels_every_partition(fast, tmp_path):
    for number in range(2):
        (tmp_path / f"{number}.txt").write_text("\n".join(TEXTS[number::2]))
    program = support.ROOT / "docs/examples/partitions.py"
    subprocess.run([sys.executable, program, "*.txt", "out/*.jsonl"], cwd=tmp_path, check=True)
    for number in range(2):
        lines = (tmp_path / f"out/{number}.jsonl").read_text().splitlines()
        support.assert_same_results(list(map(json.loads, lines)), fast.label(TEXTS[number::2]))
