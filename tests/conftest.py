import gc
import os
import signal
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import support
from filelock import FileLock
from hypothesis import settings

from lisa_tf.startup import configure_onednn

# No test reaches the network, and workers share the cores.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
configure_onednn(for_training=True)
gc.set_threshold(100_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def set_up_tensorflow():
    import tensorflow as tf

    two_devices = [tf.config.LogicalDeviceConfiguration()] * 2
    [cpu] = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(cpu, two_devices)
    # Most of the time goes to building tiny graphs. Commands in other processes do optimize theirs.
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    tf.get_logger().setLevel("ERROR")


def pytest_collection_finish():
    """Tests that do not import TensorFlow start seconds sooner without it."""
    if "tensorflow" in sys.modules:
        set_up_tensorflow()
    gc.freeze()


@pytest.fixture(autouse=True, scope="module")
def _small_heap():
    """Frees a module's graphs. What outlives it is frozen, so that no later collection scans it."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _seeded():
    np.random.seed(0)
    if keras := sys.modules.get("keras"):
        keras.utils.set_random_seed(0)


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("LISA_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def shared():
    data = Path(os.environ.get("LISA_SHARED", support.ROOT.parent / "shared")) / "data"
    if not data.is_dir():
        pytest.skip("needs the reference data: set LISA_SHARED to the folder that holds data/")
    return data


@pytest.fixture(scope="session")
def weights(tmp_path_factory):
    """A folder with tiny random weights in each pretrained format."""
    import tiny_weights

    return tiny_weights.write_all(tmp_path_factory.mktemp("weights"))


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The folder of a finished run of a tiny LISA, which parallel workers share."""
    base = tmp_path_factory.getbasetemp()
    run = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "trained"
    with FileLock(run.with_suffix(".lock")):
        if not (run / "export/1").exists():
            support.lisa(*support.tiny_run(run), "--keep_k_best_models", 2)
    return run


@pytest.fixture(scope="session")
def mirrored():
    """It is shared, since two MirroredStrategies in one process clash in their collective keys."""
    import tensorflow as tf

    return tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])


@pytest.fixture
def eagerly():
    with support.eagerly():
        yield


@pytest.fixture
def export_without_graph(monkeypatch):
    """Makes a run's export hold only its saved model, since the graph takes seconds to trace."""
    from lisa_tf.models import save_model

    def export(model, folder, columns):
        version = folder / str(len(list(folder.glob("*"))) + 1)
        save_model(model, version, columns)
        return version

    monkeypatch.setattr("lisa_tf.training.exporting.export_model", export)


@pytest.fixture
def interrupt_at():
    """Returns a context in which training meets Ctrl-C during the given step."""
    from lisa_tf.training.step import Trainer

    def patch(target):
        original = Trainer.step

        def step(self, batches, count, number, factor):
            if number == target:
                signal.raise_signal(signal.SIGINT)
            return original(self, batches, count, number, factor)

        return mock.patch.object(Trainer, "step", step)

    return patch
