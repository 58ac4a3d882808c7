"""The flags that describe an experiment, for every command that trains."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.hparams import translate_hparams
from lisa_tf.cli.options import (
    absolute,
    combined,
    files_option,
    input_format_option,
    original_options,
    split_files,
)
from lisa_tf.startup import (
    import_tensorflow_quietly,
    reuse_freed_memory,
    share_cores_between_two_batches,
)
from lisa_tf.storage.local import refuse_url
from lisa_tf.storage.shipped_configs import find_config

Configure = Callable[..., AbstractContextManager[tuple[Any, str]]]
"""Takes more lines of gin, and opens the experiment with its resolved configuration."""

_BINDINGS = {
    "train_files": "Experiment.train_files",
    "dev_files": "Experiment.dev_files",
    "input_format": "Experiment.file_format",
    "init_from": "Experiment.init_from",
    "warm_start": "Experiment.warm_start",
    "encoder": "LinkerExperiment.encoder",
    "transition_stats": "Experiment.transition_stats",
    "word_vectors": "words.vectors",
    "elmo": "elmo.source",
    "transformer": "transformer.source",
    "mixed_precision": "Optimization.mixed_precision",
    "keep_k_best_models": "Selection.keep",
    "best_eval_key": "Selection.metric",
}


def _files(context: click.Context, option: Any, values: Sequence[str]) -> list[str] | None:
    return absolute(split_files(context, option, values))


def _source(_context: click.Context, _option: Any, value: str | None) -> str | None:
    """Makes a local path absolute, even one into a zip file, and leaves a name or URL alone."""
    if value is None:
        return None
    path = Path(value).expanduser()
    return str(path.resolve()) if path.exists() or path.parent.is_file() else value


def _metric(_context: click.Context, _option: Any, value: str | None) -> str | None:
    return "srl.f1" if value == "srl_f1" else value


_options = combined(
    click.argument("configs", metavar="CONFIG...", nargs=-1),
    files_option("--train_files", "What to train on.", _files),
    files_option("--dev_files", "What chooses the best model.", _files),
    input_format_option,
    click.option("--init_from", metavar="MODEL", help="Go on training this; CONFIG is optional."),
    click.option("--warm_start", metavar="MODEL", help="Start CONFIG's model from these weights."),
    click.option(
        "--encoder", metavar="MODEL", help="For the CONFIG linker: the model to give one."
    ),
    click.option("--word_vectors", metavar="FILE", callback=_source, help="GloVe or the like."),
    click.option("--elmo", metavar="HANDLE_OR_DIR", callback=_source, help="The ELMo to use."),
    click.option("--transformer", metavar="NAME_OR_DIR", callback=_source, help="The BERT to use."),
    click.option("--hparams", metavar="K=V,...", default="", help="The original's settings."),
    click.option("--gin_param", metavar="BINDING", multiple=True, help="One more line of gin."),
    click.option(
        "--gin_param_if_used",
        metavar="BINDING",
        multiple=True,
        help="The same, but ignored by an experiment that has no use for it.",
    ),
    click.option("--mixed_precision", is_flag=True, default=None, help="Compute in bfloat16."),
    click.option("--keep_k_best_models", type=int, help="How many of the best models to keep."),
    click.option("--best_eval_key", metavar="SCORE", callback=_metric, help="Such as parse.las."),
    click.option("--transition_stats", metavar="FILE", callback=_source, help="The original's."),
    original_options,
)
cache_option = click.option(
    "--cache_dir",
    metavar="DIR",
    help="Compute a frozen ELMo or transformer once, and keep it here.",
)
_device_options = combined(
    click.option("--num_gpus", type=click.IntRange(0), help="How many GPUs to train on."),
    click.option(
        "--strategy",
        type=click.Choice(["one", "mirrored", "multi_worker"]),
        help="By default multi_worker if TF_CONFIG is set, mirrored for several GPUs, or else one.",
    ),
)


def device_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and passes on `cluster`. It goes below `experiment_options`."""

    @_device_options
    @functools.wraps(command)
    def wrapper(
        configure: Configure, num_gpus: int | None, strategy: str | None, **rest: Any
    ) -> None:
        from lisa_tf.training.cluster import Cluster
        from lisa_tf.training.strategy import make_strategy

        # `configure` chooses the number of threads, which cannot change once a strategy exists.
        with configure():
            cluster = Cluster(make_strategy(num_gpus, strategy))
        command(configure, cluster=cluster, **rest)

    return wrapper


def experiment_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and passes them to `command` as one argument, `configure`."""

    @_options
    @functools.wraps(command)
    def wrapper(
        configs: Sequence[str],
        hparams: str,
        gin_param: Sequence[str],
        gin_param_if_used: Sequence[str],
        **rest: Any,
    ) -> None:
        values = {name: rest.pop(name) for name in _BINDINGS}
        if not (configs or values["init_from"]):
            raise click.UsageError("Name an experiment; `lisa configs` lists them.")
        # These mistakes are reported at once, before the slow import of TensorFlow.
        for name in ("save_dir", "cache_dir", "silver_dir", "output"):
            refuse_url(rest.get(name))
        for name in configs:
            find_config(name)
        translated = translate_hparams(hparams)
        import_tensorflow_quietly(for_training=True)
        reuse_freed_memory()
        from lisa_tf.labeler.loading import saved_model_of
        from lisa_tf.training.config.experiment import configured
        from lisa_tf.training.linker.experiment import LinkerExperiment

        for name in filter(values.get, ("init_from", "warm_start", "encoder")):
            values[name] = str(saved_model_of(values[name]).resolve())
        flags = {f"--{n}": {_BINDINGS[n]: v} for n, v in values.items() if v is not None}
        # The original's flags, like its hparams, are accepted by every experiment.
        if "--transition_stats" in flags:
            flags["transition_stats"] = flags.pop("--transition_stats")
        calls = count()

        @contextmanager
        def configure(*more: str) -> Iterator[tuple[Any, str]]:
            with configured(
                configs,
                flags | translated,
                gin_param,
                if_used=[*gin_param_if_used, *more],
                save_dir=rest.get("save_dir"),
                quiet=next(calls) > 0,
            ) as (experiment, config):
                if isinstance(experiment, LinkerExperiment):
                    if click.get_current_context().command.name != "train":
                        raise click.UsageError("An entity linker is trained by `lisa train` alone.")
                elif experiment.batching.accumulate > 1:
                    share_cores_between_two_batches()
                yield experiment, config

        command(configure, **rest)

    return wrapper
