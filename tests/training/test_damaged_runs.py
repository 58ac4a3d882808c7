"""A run's model survives damaged files, deleted checkpoints and a full disk."""

import errno
import json
import os
import shutil

import pytest
import safetensors.numpy
import support
import tiny_models

import lisa_tf
from lisa_tf import models
from lisa_tf.checksums import write_checksums
from lisa_tf.storage.runs import Run


@pytest.fixture
def run(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "run")


def resume(run, status=0):
    return support.lisa("train", run / "config.gin", "--save_dir", run, status=status).stderr


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.safetensors")}


def test_a_run_without_its_checkpoints_keeps_its_model_and_still_opens(run):
    best = files_of(Run(run).best_model())
    shutil.rmtree(run / "checkpoints")
    before = files_of(run)
    assert "no checkpoint to resume from" in resume(run, 2)
    assert "no checkpoint to resume from" in support.refusal(*support.tiny_run(run, steps=1))
    assert files_of(run) == before
    assert files_of(Run(run).best_model()) == best


def test_after_a_damaged_checkpoint_and_a_full_disk_a_run_ends_as_it_would_have(
    run, trained, monkeypatch, interrupt_at
):
    assert {path.name for path in (run / "checkpoints").iterdir()} == {"step-90", "step-120"}
    (run / "checkpoints/step-120/progress.json").write_text('{"step": 1')

    def fill_the_disk(arrays, path):
        path.write_bytes(safetensors.numpy.save(arrays)[:100])
        raise safetensors.SafetensorError(f"I/O error: {os.strerror(errno.ENOSPC)} (os error 28)")

    with monkeypatch.context() as patch, support.eagerly(), interrupt_at(91):
        patch.setattr(safetensors.numpy, "save_file", fill_the_disk)
        said = resume(run, 2)
    assert "checksum differs). Using step-90" in said
    assert "the disk is full" in said
    assert "step-90 is whole" in said
    assert [path.name for path in (run / "checkpoints").iterdir()] == ["step-90"]
    assert "Resuming from step 90" in resume(run)
    assert files_of(run) == files_of(trained)


def test_weights_can_be_read_by_whoever_can_read_the_rest(run):
    assert len({path.stat().st_mode for path in (run / "checkpoints/step-120").iterdir()}) == 1


def test_damaged_weights_are_passed_over_and_with_no_whole_checkpoint_nothing_is_touched(run):
    (run / "checkpoints/step-120/state.safetensors").write_bytes(b"")
    assert Run(run).sound_checkpoint().name == "step-90"
    for path in (run / "checkpoints").iterdir():
        (path / "checksums.json").unlink()
    before = files_of(run)
    assert "No checkpoint is whole" in resume(run, 2)
    assert files_of(run) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"units": 8', '"units": 9000', r"a weight of shape \(\d+, 9000\)"),
        ('"units": 8', '"units": 8000000000', "units is 8,000,000,000"),
        ('"depth": 2', '"depth": 9000', "depth is 9,000"),
        ('"depth": 2', '"depth": "two"', "does not fit the weights"),
        ('"abilities"', '"talents"', "damaged"),
        ('"word": 3', '"word": "x"', "damaged"),
    ],
)
def test_an_edited_config_is_refused_before_it_is_allocated(tmp_path, old, new, cause):
    models.save_model(tiny_models.tiny_bilstm(), tmp_path)
    text = (tmp_path / "model.json").read_text()
    assert json.loads(text) != json.loads(text.replace(old, new))
    (tmp_path / "model.json").write_text(text.replace(old, new))
    (tmp_path / "checksums.json").unlink()
    write_checksums(tmp_path)
    with pytest.raises(lisa_tf.LisaError, match=rf"model\.json: .*{cause}"):
        lisa_tf.load(tmp_path)
