import json
import shutil
import subprocess
import sys
import time

import support
import tensorflow as tf
from filelock import FileLock

import lisa_tf
from lisa_tf.training.config.experiment import configured
from lisa_tf.training.loop import fit
from lisa_tf.training.run_directory import RunDirectory


def contents(run):
    """Returns the weights of every saved model of a run, and its optimizer's state."""
    paths = [p for p in run.rglob("*.safetensors") if "export" not in p.parts]
    return {path.relative_to(run): path.read_bytes() for path in paths}


def test_a_run_keeps_its_config_best_models_summaries_and_export(trained):
    progress = RunDirectory(trained).progress()
    assert (progress.step, progress.finished) == (120, True)
    assert {p.name for p in (trained / "best").iterdir()} == {
        f"step-{b['step']}" for b in progress.best
    }
    assert len(progress.best) == 2
    assert progress.best[0]["score"] >= progress.best[1]["score"] > 50
    printed = support.lisa("evaluate", trained, "--test_files", support.DEV_FILE, "--json").stdout
    assert json.loads(printed)["srl_strict"]["f1"] == progress.best[0]["score"]
    [log] = (trained / "logs").iterdir()
    tags = {v.tag for e in tf.compat.v1.train.summary_iterator(str(log)) for v in e.summary.value}
    assert {"train/loss", "train/learning_rate", "dev/srl_strict.f1"} <= tags


def test_a_killed_run_resumes_to_the_same_bytes(trained, tmp_path, export_without_graph):
    args = [*support.tiny_run(tmp_path), "--keep_k_best_models", 2]
    # TensorFlow is set up as it is here, since optimizing a graph changes how its sums round.
    code = "import conftest, support, tensorflow; conftest.set_up_tensorflow(); support.main()"
    command = [sys.executable, "-c", code, *map(str, args)]
    with subprocess.Popen(
        command, cwd=support.ROOT / "tests", stderr=subprocess.DEVNULL
    ) as process:
        while not (tmp_path / "checkpoints/step-30").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    # These are what a kill in the middle of saving leaves.
    (tmp_path / "checkpoints/.partial-0").mkdir()
    (tmp_path / "checkpoints/.partial-0/state.safetensors").write_text("half")
    shutil.copytree(tmp_path / "best/step-30", tmp_path / "best/step-59")
    assert "Resuming" in support.lisa(*args).stderr
    assert contents(tmp_path) == contents(trained)


def test_a_finished_run_is_left_alone_and_its_config_describes_it(trained):
    before = contents(trained)
    result = support.lisa("train", trained / "config.gin", "--save_dir", trained)
    assert result.stdout == f"{trained}/export/1\n"
    assert contents(trained) == before


def test_another_configuration_is_refused_by_its_difference(trained):
    before = contents(trained)
    message = support.refusal(*support.tiny_run(trained, steps=7), "--keep_k_best_models", 2)
    assert (
        "it has Optimization.max_steps = 120; this command has Optimization.max_steps = 7"
        in message
    )
    assert contents(trained) == before


def test_a_folder_that_is_in_use_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "not an empty folder" in support.refusal(*support.tiny_run(tmp_path))
    with FileLock(tmp_path / ".lock"):
        assert "another process" in support.refusal(*support.tiny_run(tmp_path))


def test_patience_ends_a_run_whose_data_may_not_change_afterwards(tmp_path, eagerly):
    data = shutil.copy(support.DEV_FILE, tmp_path / "data.bio")
    lines = [f"Experiment.{name}_files = ['{data}']" for name in ("train", "dev")]
    lines += [
        "Optimization.learning_rate = 0",
        "Selection.patience = 2",
        "Selection.every_steps = 1",
    ]
    config = [str(support.DATA / "tiny.gin")]
    with configured(config, gin_params=lines) as (experiment, text):
        fit(experiment, tmp_path / "run", text)
    assert RunDirectory(tmp_path / "run").progress().step == 3
    data.write_text(data.read_text().replace("Mia", "Max"))
    args = ["train", tmp_path / "run/config.gin", "--save_dir", tmp_path / "run"]
    assert "started on other sentences" in support.refusal(*args)


def test_fine_tuning_on_bare_lines_learns_a_new_role_and_keeps_the_rest(
    trained, tmp_path, export_without_graph
):
    lines = [
        f"{f.predicate} {' '.join(s.words)} ||| {' '.join(f.tags).replace('ARG0', 'DOER')}\n"
        for s in support.TRAIN[:20]
        for f in s.frames
    ]
    (tmp_path / "new").write_text("".join(lines))
    args = [
        "--init_from",
        trained,
        "--train_files",
        tmp_path / "new",
        "--save_dir",
        tmp_path / "run",
    ]
    support.lisa("train", *args, "--hparams", "learning_rate=0.02,num_train_epochs=12")
    [result] = lisa_tf.load(tmp_path / "run/export").label(["Mia fed the cat."])
    assert result["frames"][0]["tags"][:2] == ["B-DOER", "B-V"]
    assert result["pos"][2] == "DT"
