"""`lisa_tf.train`, its callbacks, and runs that are given more epochs."""

import csv
import json
import shutil

import gin
import keras
import numpy as np
import pytest
import support
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.plugins.hparams import metadata

import lisa_tf
from lisa_tf.models import load_model
from lisa_tf.storage.runs import Run

pytestmark = pytest.mark.usefixtures("eagerly", "export_without_graph")
callbacks = keras.callbacks
F1 = "val_srl_strict_f1"
SMALLEST = {
    **{f"Sizes.{name}": 1 for name in ("layers", "heads", "window")},
    **{f"Sizes.{name}": 4 for name in ("head_size", "hidden", "mlp")},
    **{f"Sizes.{name}": 0 for name in ("convolutions", "max_distance")},
    **{f"Dropouts.{name}": 0 for name in ("hidden", "residual", "mlp", "bilinear")},
    **{"Batching.sentences": 3, "Batching.accumulate": 1, "Batching.min_batches": 1},
    **{"Experiment.inputs": ["@words"], "Optimization.learning_rate": 0.02},
}


@gin.register
def two_stairs(step, total):
    return 1.0 if step <= 2 else 0.5


@pytest.fixture
def train(tmp_path):
    """Trains on six sentences, with two steps in an epoch."""
    data = tmp_path / "data.bio"
    data.write_text("\n\n".join(support.DEV_FILE.read_text().split("\n\n")[:6]))

    def run(name="run", epochs=2, callbacks=(), **more):
        bindings = {"Optimization.epochs": np.int64(epochs), **SMALLEST}
        bindings |= {name.replace("__", "."): value for name, value in more.items()}
        files = {"train_files": data, "dev_files": [str(data)]}
        config = "ewt-sa-small"
        return lisa_tf.train(
            config, tmp_path / name, bindings=bindings, callbacks=callbacks, **files
        )

    return run


def state_of(run):
    return (Run(run).newest_checkpoint() / "state.safetensors").read_bytes()


def test_watching_a_run_reports_it_and_does_not_change_it(train, tmp_path):
    calls, history = [], callbacks.History()
    watcher = callbacks.LambdaCallback(
        on_train_begin=lambda logs: calls.append("begin"),
        on_epoch_begin=lambda epoch, logs: calls.append(f"epoch {epoch}"),
        on_train_batch_end=lambda batch, logs: calls.append(logs["loss"]),
        on_test_end=lambda logs: calls.append("dev"),
        on_train_end=lambda logs: calls.append("end"),
    )
    watchers = [watcher, history, callbacks.CSVLogger(tmp_path / "log.csv")]
    watchers += [callbacks.TerminateOnNaN(), callbacks.ProgbarLogger()]
    assert train("a", callbacks=watchers, Selection__every_steps=3) == tmp_path / "a/export/1"
    train("b", Selection__every_steps=3)
    assert state_of(tmp_path / "a") == state_of(tmp_path / "b")
    assert Run(tmp_path / "a").progress().best == Run(tmp_path / "b").progress().best

    order = [call if isinstance(call, str) else "step" for call in calls]
    assert ", ".join(order) == "begin, epoch 0, step, step, dev, epoch 1, step, step, dev, end"
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text().splitlines()))
    assert [float(row["loss"]) for row in rows] == history.history["loss"] == [calls[3], calls[7]]
    tasks = [float(value) for name, value in rows[0].items() if name.endswith("_loss")]
    assert sum(tasks) == pytest.approx(calls[3])
    assert all(F1 in row for row in rows)


def test_early_stopping_ends_a_run_and_a_plateau_lowers_the_rate(train, tmp_path):
    # No score can rise by 101, so every epoch after the first counts as a plateau.
    stop = callbacks.EarlyStopping(F1, min_delta=101, patience=2, restore_best_weights=True)
    lower, history = callbacks.ReduceLROnPlateau(F1, 0.5, 1, min_delta=101), callbacks.History()
    train(epochs=9, callbacks=[stop, lower, history], Selection__every_steps=100)
    progress = Run(tmp_path / "run").progress()
    assert (progress.step, progress.finished, progress.best[0]["step"]) == (6, True, 6)
    assert history.history["learning_rate"] == [0.02, 0.02, 0.01]


def test_a_rate_from_a_callback_is_the_rate_of_the_updates_after_resuming_too(
    train, tmp_path, interrupt_at
):
    def halving(epoch, rate):
        return rate / 2

    with interrupt_at(3), pytest.raises(KeyboardInterrupt):
        train(
            "a", callbacks=[callbacks.LearningRateScheduler(halving)], Optimization__schedule=None
        )
    train("a", callbacks=[callbacks.LearningRateScheduler(halving)], Optimization__schedule=None)
    # The same rates, from a schedule in gin: 0.01 for two steps, and then 0.005.
    train("b", Optimization__schedule="@two_stairs", Optimization__learning_rate=0.01)
    assert state_of(tmp_path / "a") == state_of(tmp_path / "b")


def test_a_model_checkpoint_holds_the_weights_that_were_scored(train, tmp_path):
    whole = callbacks.ModelCheckpoint(tmp_path / "{epoch}.keras")
    best = callbacks.ModelCheckpoint(tmp_path / "best.weights.h5", F1, 0, True, True)
    train(epochs=1, callbacks=[whole, best])
    expected, other = load_model(tmp_path / "run"), load_model(Run(tmp_path / "run").newest_model())
    other.load_weights(tmp_path / "best.weights.h5")
    for found in (other, keras.saving.load_model(tmp_path / "1.keras")):
        np.testing.assert_equal(found.get_weights(), expected.get_weights())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (callbacks.EarlyStopping, f"EarlyStopping monitors val_loss.*\n.*{F1}"),
        (lambda: callbacks.ReduceLROnPlateau("accuracy"), "ReduceLROnPlateau monitors accuracy"),
        (lambda: callbacks.EarlyStopping("loss", restore_best_weights=True), "would restore"),
        (lambda: callbacks.BackupAndRestore("unused"), "BackupAndRestore is not supported"),
        (callbacks.SwapEMAWeights, "average_decay"),
        (callbacks.TensorBoard, "writes its own summaries"),
        (lambda: print, "is not a Keras callback"),
    ],
)
def test_a_callback_that_could_not_work_is_refused_by_name(train, make, message):
    with pytest.raises(lisa_tf.LisaError, match=message):
        train(callbacks=[make()])


def test_a_binding_that_gin_could_not_record_is_refused(train):
    with pytest.raises(lisa_tf.LisaError, match=r"Experiment\.model is bound to <class"):
        train(Experiment__model=keras.Model)


def test_more_epochs_end_where_a_longer_run_does_and_export_again(train, tmp_path, interrupt_at):
    constant = {"Optimization__schedule": None}
    train("whole", 2, **constant)
    assert train("run", 1, **constant).name == "1"
    with interrupt_at(3), pytest.raises(KeyboardInterrupt):
        train("run", 2, **constant)
    # The command goes on from Python's run, through the longer config.gin.
    run = tmp_path / "run"
    assert support.lisa("train", run / "config.gin", "--save_dir", run).stdout.endswith("/2\n")
    assert state_of(run) == state_of(tmp_path / "whole")
    assert train("run", 2, **constant).name == "2"
    with pytest.raises(lisa_tf.LisaError, match=r"it has Optimization\.epochs = 2"):
        train("run", 1, **constant)


def test_more_epochs_are_refused_while_max_steps_still_ends_the_run(trained, tmp_path):
    run = shutil.copytree(trained, tmp_path / "run")
    with pytest.raises(lisa_tf.LisaError, match="allow no more"):
        lisa_tf.train(run / "config.gin", run, bindings="Optimization.epochs = 99")
    assert Run(run).config() == Run(trained).config()


def test_tensorboard_gets_the_config_and_the_settings(trained):
    events = EventAccumulator(str(trained / "logs")).Reload()
    [text] = events.Tensors("config")[0].tensor_proto.string_val
    assert "    Sizes.head_size = 16\n" in text.decode()
    content = events.PluginTagToContent(metadata.PLUGIN_NAME)[metadata.SESSION_START_INFO_TAG]
    settings = metadata.parse_session_start_info_plugin_data(content).hparams
    assert settings["Sizes.head_size"].number_value == 16
    assert settings["Optimization.clip_norm"].number_value == 5  # A default.
    assert settings["Experiment.model"].string_value == "@Lisa"
    assert json.loads(settings["Wiring.parse_heads"].string_value) == [[0, 0]]


@pytest.mark.parametrize("url", ["ram://run", "gs://bucket/run"])
def test_a_url_is_no_folder_for_a_run(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "this is a URL" in support.refusal(*support.tiny_run(url))
    assert "this is a URL" in support.refusal(*support.tiny_run("run"), "--cache_dir", url)
    with pytest.raises(lisa_tf.LisaError, match="this is a URL"):
        lisa_tf.train(support.DATA / "tiny.gin", url, train_files=support.DEV_FILE)
    assert not list(tmp_path.iterdir())
