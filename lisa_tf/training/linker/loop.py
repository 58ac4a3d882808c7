"""Trains an entity linker in a run's folder.

config.gin                 The bindings that took effect.
linker-state.safetensors   Until the last epoch ends, where to resume from.
linker/                    The trained linker; see `lisa_tf.storage.linker_files`.
export/1/                  The frozen model together with that linker.
logs/                      For TensorBoard.
"""

import hashlib
import logging
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import safetensors.numpy
import tensorflow as tf

from lisa_tf.checksums import checksum
from lisa_tf.corpus.coreference import CoreferenceText, read_coreference
from lisa_tf.documents.document import Document
from lisa_tf.errors import ConfigError, CorpusError
from lisa_tf.events.entities import link_entities
from lisa_tf.export import export_model
from lisa_tf.export.onnx.linker import save_linker
from lisa_tf.files import StrPath, atomic_directory, atomic_file, write_atomically
from lisa_tf.labeler.loading import columns_of, saved_model_of
from lisa_tf.models import load_model
from lisa_tf.progress import progress_bar
from lisa_tf.scoring.entities.scores import score_entities
from lisa_tf.storage.finding import newest_version
from lisa_tf.storage.linker_files import LINKER
from lisa_tf.storage.local import refuse_url
from lisa_tf.storage.runs import CONFIG, Run
from lisa_tf.storage.saved import WEIGHTS
from lisa_tf.training.linker.encoding import encode, encode_examples, open_encoder
from lisa_tf.training.linker.experiment import LinkerExperiment
from lisa_tf.training.linker.trainer import LinkerTrainer
from lisa_tf.training.run_directory import lock_run

logger = logging.getLogger(__name__)

_STATE = "linker-state.safetensors"

Dev = Mapping[str, tuple[Sequence[CoreferenceText], Sequence[Document]]]


def train_linker(experiment: LinkerExperiment, save_dir: StrPath, config: str = "") -> Path:
    """Calls `fit_linker`, and returns the path of an export of the encoder with its new linker."""
    linker, exports = fit_linker(experiment, save_dir, config), Run(save_dir).export
    encoder = experiment.encoder
    return newest_version(exports) or export_model(
        load_model(encoder), exports, columns_of(encoder), linker
    )


def fit_linker(experiment: LinkerExperiment, save_dir: StrPath, config: str = "") -> Path:
    """Trains or resumes a run, and returns the folder of its linker."""
    refuse_url(save_dir)
    run, encoder = Run(save_dir), saved_model_of(experiment.encoder)
    _check_free(run, config)
    if (run.path / LINKER).exists():
        return run.path / LINKER
    passes = experiment.training_passes()
    if not passes:
        raise ConfigError("there is nothing to train on", "Pass --train_files FILE.")
    # All files are read first, so that a mistake in one shows before the slow encoding starts.
    texts = {path: read_coreference(path) for path in (*passes, *experiment.dev_paths())}
    limit = None if experiment.train_files else experiment.max_documents
    labeler = open_encoder(encoder)
    with lock_run(run.path):
        write_atomically(run.path / CONFIG, config)
        corpora = [
            (encode_examples(labeler, texts[path][:limit], path.name), count)
            for path, count in passes.items()
        ]
        if not any(examples for examples, _ in corpora):
            raise CorpusError("the training files have no nouns or pronouns", "Pass other files.")
        dev = {
            path.name: (texts[path], list(encode(labeler, texts[path], path.name)))
            for path in experiment.dev_paths()
        }
        trainer = LinkerTrainer(experiment, corpora)
        hashes = "".join(map(checksum, (encoder / WEIGHTS, *passes)))
        _run_epochs(trainer, experiment, dev, run, hashlib.sha256(hashes.encode()).digest())
        with atomic_directory(run.path / LINKER) as partial:
            save_linker(trainer.linker, experiment.thresholds, partial)
        (run.path / _STATE).unlink()
    return run.path / LINKER


def _check_free(run: Run, config: str) -> None:
    if (
        any((run.path / name).exists() for name in (_STATE, LINKER))
        and (run.path / CONFIG).exists()
    ):
        if run.config() != config:
            cure = f"Choose another --save_dir, or resume with {run.path / CONFIG} as CONFIG."
            raise ConfigError("the folder holds a run with another configuration", cure, run.path)
    elif run.path.is_file() or {path.name for path in run.path.glob("[!.]*")} - {CONFIG, "logs"}:
        raise ConfigError("this is not an empty folder", "Choose another --save_dir.", run.path)


def _run_epochs(
    trainer: LinkerTrainer, experiment: LinkerExperiment, dev: Dev, run: Run, data: bytes
) -> None:
    """`data` is a hash of the encoder and the training files, which must not change in a run."""
    first = _resume(trainer, run.path / _STATE, data)
    steps = [len(batches) for batches in trainer.epochs]
    writer = tf.summary.create_file_writer(str(run.logs))
    with writer.as_default(), progress_bar("train", sum(steps), "step", sum(steps[:first])) as bar:
        for epoch in range(first, experiment.epochs):
            losses = []
            for loss in trainer.run_epoch(epoch):
                if not math.isfinite(loss):
                    cure = "Lower the learning rate, in a new --save_dir."
                    raise ConfigError("the loss is no longer finite", cure)
                losses.append(loss)
                bar.update()
            tf.summary.scalar("train/loss", fmean(losses), bar.n)
            for name, (texts, documents) in dev.items():
                linked = (link_entities(d, trainer.link, experiment.thresholds) for d in documents)
                figures = score_entities(texts, linked).figures()
                listed = ", ".join(f"{key} {value:.1f}" for key, value in figures.items())
                logger.info("Epoch %d, %s: %s", epoch + 1, name, listed)
                for key, value in figures.items():
                    tf.summary.scalar(f"{name}/{key}", value, bar.n)
            arrays = {name: np.asarray(value.numpy()) for name, value in trainer.state.items()}
            arrays |= {"epochs": np.array(epoch + 1), "data": np.frombuffer(data, np.uint8)}
            with atomic_file(run.path / _STATE) as file:
                file.write(safetensors.numpy.save(arrays))
    writer.close()


def _resume(trainer: LinkerTrainer, path: Path, data: bytes) -> int:
    """Restores the state after the last whole epoch, and returns how many epochs are done."""
    if not path.exists():
        return 0
    arrays = safetensors.numpy.load_file(path)
    if arrays["data"].tobytes() != data:
        cause = "the run here was started on other training files, or another encoder"
        raise ConfigError(cause, "Restore them, or choose another --save_dir.", path.parent)
    for name, variable in trainer.state.items():
        variable.assign(arrays[name])
    logger.info("Resuming after epoch %d.", arrays["epochs"])
    return int(arrays["epochs"])
