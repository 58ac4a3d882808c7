import importlib
import json
import os
import shutil

import pytest
import support
from click.testing import CliRunner

from lisa_tf.corpus import read_sentences
from lisa_tf.scoring.analysis.comparison import compare


@pytest.fixture
def grid(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(support.ROOT / "bin")
    module = importlib.import_module("grid")
    for name in ("train", "dev", "test", "wsj", "brown"):
        shutil.copy(support.DEV_FILE, tmp_path / f"{name}.bio")
    monkeypatch.setattr(module, "lisa", lambda args: support.lisa(*args).stdout)

    def run(corpus, *args, status=0):
        args = [corpus, str(tmp_path), f"--save_dir={tmp_path / 'runs'}", *args]
        result = CliRunner().invoke(module.main, args, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output.splitlines()

    return run


@pytest.mark.parametrize(("corpus", "rows", "commands"), [("ewt", 29, 25), ("conll05", 28, 23)])
def test_a_dry_run_lists_each_row_and_each_run_once(grid, tmp_path, corpus, rows, commands):
    lines = grid(corpus, "--dry_run")
    assert len(lines) == len(set(lines)) == rows + commands
    assert sum(line.startswith("# ") for line in lines) == rows
    assert not (tmp_path / "runs").exists()


def test_a_row_brings_the_runs_that_it_needs(grid):
    lines = grid("ewt", "--dry_run", "--only", "5-x-tpf*")
    assert [line.split()[1] for line in lines[1:]] == ["train", "jackknife", "ensemble"]
    assert "jackknife/jackknifed.bio" in lines[-1]
    assert "conll05-parser-elmo" in grid("conll05", "--dry_run", "--only", "lisa+parser-glove")[1]
    assert "names no row" in grid("ewt", "--only", "lisa", status=2)[-1]


def test_other_seeds_share_the_trees_and_give_a_mean_and_a_spread(grid):
    *shared, first, _, again = grid("ewt", "--dry_run", "--only", "pe-glove,pe-glove-seed-2")
    assert [line.split()[1] for line in shared[1:]] == ["train", "jackknife"]
    seed = " '--gin_param=Experiment.seed = 2'"
    assert seed in again
    assert again.replace(seed, "").replace("pe-seed-2", "pe") == first
    tables, grids = map(importlib.import_module, ("grid_tables", "grids"))
    dev = json.loads((support.ROOT / "docs/ewt-grid.json").read_text())["pe-glove"]["dev"]
    f1s = {"pe-glove": 70, "pe-glove-seed-1": 72, "pe-glove-seed-2": 77, "tpf-glove": 60}
    scores = {n: {"dev": dev | {"srl": dev["srl"] | {"f1": f1}}} for n, f1 in f1s.items()}
    *_, spread = tables.format_tables(grids.ewt(), scores, "srl").split("--:|\n")
    assert spread == "| PE | GloVe | dev | 70.00, 72.00, 77.00 | 73.00 | 3.61 |\n"


def test_a_row_is_scored_as_evaluate_scores_it_and_then_skipped(grid, trained, tmp_path):
    shutil.copytree(trained, tmp_path / "runs/lisa")
    grid("ewt", "--only", "lisa+gold-glove")
    scores = json.loads((tmp_path / "runs/scores.json").read_text())["lisa+gold-glove"]["dev"]
    args = ["evaluate", trained, "--test_files", support.DEV_FILE, "--parse", "given", "--json"]
    assert scores["srl_strict"] == json.loads(support.lisa(*args).stdout)["srl_strict"]
    f1, (low, high) = scores["srl_strict"]["f1"], scores["interval"]
    assert low < f1 < high
    assert f"| {f1:.2f} | {low:.2f} to" in (tmp_path / "runs/scores.md").read_text()
    predicted = tmp_path / "runs/predictions/dev/lisa+gold-glove.bio"
    gold = list(read_sentences(support.DEV_FILE))
    [report] = compare(gold, {"": read_sentences(predicted)}, 1, 0)["systems"].values()
    assert scores["oracles"] == {name: {"f1": at["f1"]} for name, at in report["oracles"].items()}
    assert "lisa+gold-glove" in (tmp_path / "runs/plots/lisa-glove-oracles.svg").read_text()
    assert grid("ewt", "--only", "lisa+gold-glove") == ["# lisa+gold-glove: finished"]


@pytest.mark.skipif(not os.environ.get("LISA_SLOW"), reason="trains many models: set LISA_SLOW=1")
def test_every_row_of_the_papers_grid_runs_at_toy_size(grid, weights, tmp_path):
    sentences = support.TRAIN_FILE.read_text().split("\n\n")
    for name, start in (("train", 0), ("dev", 0), ("wsj", 20), ("brown", 40)):
        (tmp_path / f"{name}.bio").write_text("\n\n".join(sentences[start : start + 20]))
    lines = [
        *support.TOY_SIZES,
        f"elmo.source = '{weights / 'elmo'}'",
        "Optimization.max_steps = 2",
    ]
    vectors = f"--word_vectors={weights / 'vectors.txt'}"
    grid("conll05", vectors, *(f"--gin_param={line}" for line in lines))
    scores = json.loads((tmp_path / "runs/scores.json").read_text())
    assert set(scores) == set(importlib.import_module("grid_tables").PUBLISHED)
    assert all(list(row) == ["dev", "WSJ", "Brown", "both"] for row in scores.values())
    assert (tmp_path / "runs/scores.md").read_text().count("| Brown |") == len(scores)


def test_the_manual_shows_the_committed_scores(grid):
    tables, grids = map(importlib.import_module, ("grid_tables", "grids"))
    assert {row.name for row in grids.conll05()} == set(tables.PUBLISHED)
    scores = json.loads((support.ROOT / "docs/ewt-grid.json").read_text())
    expected = tables.format_tables(grids.ewt(), scores, "srl_strict")
    assert expected
    assert expected in (support.ROOT / "docs/results.md").read_text()
