"""Semantic role labeling: who did what to whom.

Importing this package is cheap. TensorFlow is imported when a layer, or a model that has no light
form, is first needed.
"""

from functools import partial
from typing import TYPE_CHECKING, Any

from lisa_tf.errors import LisaError

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from lisa_tf.files import StrPath
    from lisa_tf.labeler import Labeler
    from lisa_tf.storage.finding import Models
    from lisa_tf.training.from_python import Bindings, Paths

__all__ = ["LisaError", "connect", "load", "train"]


def load(
    model: "Models" = "bundled",
    parser: "Models | None" = None,
    *,
    runtime: str = "auto",
    threads: int | None = None,
) -> "Labeler":
    """Opens "bundled", "bundled-fast", a run, a saved model, an export or "hf://OWNER/NAME".

    Args:
        model: One folder, or a list of them for an ensemble.
        parser: A parser to put in front.
        runtime: "light" (ONNX Runtime, in 8 bits) or "tensorflow". By default it is the first for
            a packed model, such as the bundled ones, and the second for all others.
        threads: How many cores to keep busy; by default all, up to eight.

    Raises:
        LisaError: The model is missing or damaged, or needs a TensorFlow that is not installed.
    """
    from lisa_tf.labeler.loading import load_labeler

    return load_labeler(model, parser, runtime, threads)


def train(
    config: "Paths" = (),
    save_dir: "StrPath | None" = None,
    *,
    bindings: "Bindings" = (),
    callbacks: "Sequence[Any] | None" = None,
    train_files: "Paths | None" = None,
    dev_files: "Paths | None" = None,
    init_from: "StrPath | None" = None,
    warm_start: "StrPath | None" = None,
    cache_dir: "StrPath | None" = None,
    strategy: Any = None,
) -> "Path":
    """Does what `lisa train` does, and returns the path of the best model's export.

    The same call resumes a run that was interrupted. With more epochs, it continues a finished one.

    Args:
        config: A gin file or a name from `lisa configs`, or a list of them. Later ones win.
        save_dir: The run's folder.
        bindings: Settings that win over `config`: lines of gin, or a dictionary such as
            `{"Optimization.epochs": 3, "Experiment.syntax": "@TreeGru"}`.
        callbacks: Keras callbacks. docs/training.md says what they see.
        train_files: What to train on; by default the experiment's own files.
        dev_files: What chooses the best model.
        init_from: A model to fine-tune. `config` is then optional.
        warm_start: A model whose weights start the new one that `config` describes.
        cache_dir: Where to keep the output of a frozen ELMo or transformer.
        strategy: A `tf.distribute.Strategy`; by default one device, or the workers of TF_CONFIG.

    Raises:
        LisaError: A file, a setting or a callback is wrong, or has no effect.
        KeyboardInterrupt: On Ctrl-C, once a checkpoint is saved.
    """
    from lisa_tf.startup import import_tensorflow_quietly

    if save_dir is None:
        raise LisaError("the run has no folder", "Pass save_dir.")
    import_tensorflow_quietly(for_training=True)
    from lisa_tf.training.from_python import train_from_config

    files = {"train_files": train_files, "dev_files": dev_files}
    models = {"init_from": init_from, "warm_start": warm_start}
    options = {"cache_dir": cache_dir, "callbacks": list(callbacks or ())}
    return train_from_config(config, save_dir, bindings, files, models, strategy, **options)


def connect(url: str, timeout: float = 60, retries: int = 3, requests: int = 4) -> "Labeler":
    """Returns a labeler that calls `lisa serve`, or an export in TF Serving.

    Args:
        url: Such as `http://localhost:8000`; or `http://localhost:8501/v1/models/lisa`, with any
            `/versions/N`.
        timeout: The seconds to wait for one answer.
        retries: How often to ask again after a lost connection, a timeout or a busy server.
        requests: How many are under way at a time.

    Raises:
        LisaError: The server cannot be reached, or has no such model.
    """
    from lisa_tf.labeler.backends.protocol import MAX_REQUEST_ITEMS
    from lisa_tf.labeler.backends.remote import ServerBackend
    from lisa_tf.labeler.labeler import Labeler

    if timeout <= 0 or retries < 0 or requests < 1:
        raise LisaError("a setting is too low", "Use timeout > 0, retries >= 0 and requests >= 1.")
    backend = ServerBackend(url, timeout, retries, requests)
    labeler = Labeler(backend, batch_sentences=MAX_REQUEST_ITEMS, batches_at_once=requests)
    labeler.linker = backend.linker
    labeler.reopen = partial(connect, url, timeout, retries, requests)
    return labeler
