import gc
import os
import signal
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock
from hypothesis import settings

from lisa_tf.startup import import_tensorflow_quietly

# No test reaches the network, and workers share the cores.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=0")  # It compiles sooner.
import_tensorflow_quietly(for_training=True)

import keras  # noqa: E402
import support  # noqa: E402
import tensorflow as tf  # noqa: E402
import tiny_weights  # noqa: E402

from lisa_tf.training.trainer import Trainer  # noqa: E402

tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)
# Most of the tests' time goes to building tiny graphs. Those in other processes stay optimised.
tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
gc.freeze()
gc.set_threshold(100_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _seeded():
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
    """A second such strategy in one process would reuse the keys of this one's collectives."""
    return tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])


@pytest.fixture
def interrupt_at():
    """Returns a context in which training meets Ctrl-C during the given step."""

    def patch(target):
        original = Trainer.step

        def step(self, batches, count, number, factor):
            if number == target:
                signal.raise_signal(signal.SIGINT)
            return original(self, batches, count, number, factor)

        return mock.patch.object(Trainer, "step", step)

    return patch
