"""Turns the arguments of `lisa_tf.train` into what `lisa train` makes of its flags."""

import ast
import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.contrib.logging import logging_redirect_tqdm

from lisa_tf.corpus.formats.reading import list_files
from lisa_tf.errors import ConfigError
from lisa_tf.files import StrPath
from lisa_tf.labeler.loading import saved_model_of
from lisa_tf.startup import share_cores_between_two_batches
from lisa_tf.training.config.experiment import configured
from lisa_tf.training.experiment import Experiment
from lisa_tf.training.loop import train
from lisa_tf.training.strategy import make_strategy

Paths = StrPath | Sequence[StrPath]
Bindings = str | Sequence[str] | Mapping[str, Any]

_REFERENCE = re.compile(r"@[\w/.]+(\(\))?|%[\w/.]+")


def train_from_config(
    config: Paths,
    save_dir: StrPath,
    bindings: Bindings,
    files: Mapping[str, Paths | None],
    models: Mapping[str, StrPath | None],
    strategy: Any,
    **options: Any,
) -> Path:
    """Trains, and returns the export's path. `files` and `models` are settings of `Experiment`."""
    # Paths are made absolute as the command makes them, so that either can resume the other's run.
    values: dict[str, Any] = {name: _absolute(paths) for name, paths in files.items() if paths}
    values |= {name: str(saved_model_of(m).resolve()) for name, m in models.items() if m}
    flags = {f"--{name}": {f"Experiment.{name}": value} for name, value in values.items()}
    with (
        _showing_progress(),
        configured(_listed(config), flags, _lines(bindings), save_dir=save_dir) as (run, text),
    ):
        if isinstance(run, Experiment) and run.batching.accumulate > 1:
            share_cores_between_two_batches()
        return train(run, save_dir, text, strategy or make_strategy(), **options)


def _listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _absolute(paths: Paths) -> list[str]:
    """A folder stays one path, and a pattern stands for its files."""
    names = (Path(path).expanduser() for path in _listed(paths))
    found = (file for name in names for file in ([name] if name.is_dir() else list_files(name)))
    return [str(Path(file).resolve()) for file in found]


def _lines(bindings: Bindings) -> list[str]:
    if isinstance(bindings, Mapping):
        return [f"{name} = {_as_gin(value, name)}" for name, value in bindings.items()]
    return [bindings] if isinstance(bindings, str) else list(bindings)


def _as_gin(value: Any, name: str) -> str:
    """Returns a value as a gin file has it. The run's config.gin must be able to record it."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str) and _REFERENCE.fullmatch(value):
        return value
    if isinstance(value, list | tuple):
        items = "".join(f"{_as_gin(item, name)}, " for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    try:
        ast.literal_eval(repr(value))
    except (SyntaxError, ValueError) as error:
        cure = "Register it with gin.register, and bind its name as a string: '@Name'."
        raise ConfigError(f"{name} is bound to {value!r}, which gin cannot write", cure) from error
    return repr(value)


@contextmanager
def _showing_progress() -> Iterator[None]:
    """Prints the dev scores as the command does, unless the program has set up logging itself."""
    logger = logging.getLogger("lisa_tf")
    if logger.hasHandlers() or logger.level:
        yield
        return
    logger.setLevel(logging.INFO)
    try:
        with logging_redirect_tqdm([logger]):
            yield
    finally:
        logger.setLevel(logging.NOTSET)
