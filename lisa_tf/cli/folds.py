"""`lisa jackknife` and `lisa ensemble`: one run for each held-out fold."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.training_options import Configure, cache_option, device_options, experiment_options
from lisa_tf.corpus import Sentence
from lisa_tf.corpus.folds import deal_into_folds
from lisa_tf.corpus.formats.bio import format_bio
from lisa_tf.errors import ConfigError
from lisa_tf.files import write_atomically

logger = logging.getLogger(__name__)

_save_dir_option = click.option("--save_dir", metavar="DIR", required=True, help="Holds the runs.")


@click.command()
@_save_dir_option
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True)
@click.option("--output", metavar="FILE", help="By default DIR/jackknifed.bio.")
@experiment_options
@cache_option
@device_options
def jackknife(
    configure: Configure,
    save_dir: str,
    folds: int,
    output: str | None,
    cache_dir: str | None,
    cluster: Any,
) -> None:
    """Give the training files predicted tags and trees, and print the new file's path.

    CONFIG is a parser. Each fold is parsed by one trained on the others. The same command resumes.
    The first of them also parses the dev files, into a file whose name adds -dev.
    """
    from lisa_tf.labeler.evaluation import relabel
    from lisa_tf.labeler.loading import load_labeler

    target = Path(output) if output else Path(save_dir) / "jackknifed.bio"
    with configure() as (experiment, _):
        corpus, dev = experiment.read_training_files(), experiment.read_dev_files()
    dev_target = target.with_stem(f"{target.stem}-dev")
    if {str(target.resolve()), str(dev_target.resolve())} & {
        *experiment.train_files,
        *experiment.dev_files,
    }:
        raise ConfigError("the output would replace an input", "Choose another --output.", target)
    dealt = deal_into_folds(corpus, folds)
    parsed: list[Sentence] = corpus.copy()
    for fold, (_, model) in enumerate(_train_folds(configure, save_dir, folds, cache_dir, cluster)):
        labeler = load_labeler(model)
        if not labeler.abilities.parses:
            raise ConfigError(
                "this model does not parse", "Use a parser, such as ewt-parser-small."
            )
        held_out = [index for index, number in enumerate(dealt) if number == fold]
        supplies = {"keep_predicates": labeler.abilities.needs_predicates, "keep_parse": False}
        answers = relabel(labeler, (corpus[index] for index in held_out), **supplies)
        for index, answer in zip(held_out, answers, strict=True):
            parsed[index] = replace(answer, frames=corpus[index].frames)
        if fold == 0:
            answers = relabel(labeler, dev, **supplies)
            dev = [replace(a, frames=gold.frames) for a, gold in zip(answers, dev, strict=True)]
    if not cluster.is_chief:
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    for path, sentences in ((dev_target, dev), (target, parsed)):
        if sentences:
            write_atomically(path, "".join(map(format_bio, sentences, count())))
    click.echo(target)


@click.command()
@_save_dir_option
@click.option("--members", type=click.IntRange(2), default=5, show_default=True)
@experiment_options
@cache_option
@device_options
def ensemble(
    configure: Configure, save_dir: str, members: int, cache_dir: str | None, cluster: Any
) -> None:
    """Train an ensemble, export it as one model and print its path. The same command resumes.

    Each member leaves out one fold of the training files. DIR is then a MODEL.
    """
    from lisa_tf.training.exporting import export_runs

    runs = list(_train_folds(configure, save_dir, members, cache_dir, cluster))
    if cluster.is_chief:
        folders, columns = [folder for _, folder in runs], runs[0][0].columns
        click.echo(export_runs(folders, Path(save_dir) / "export", columns))


def _train_folds(
    configure: Configure, save_dir: str, folds: int, cache_dir: str | None, cluster: Any
) -> Iterator[tuple[Any, Path]]:
    """Yields each fold's experiment and folder to the chief, once that run is finished."""
    from lisa_tf.storage.runs import CONFIG
    from lisa_tf.training.loop import fit

    if (Path(save_dir) / CONFIG).exists():
        raise ConfigError("the folder holds a single run", "Choose another --save_dir.", save_dir)
    with configure() as (experiment, _):
        seed = experiment.seed
    for fold in range(folds):
        logger.info("Fold %d of %d.", fold + 1, folds)
        settings = {"folds": folds, "held_out": fold, "seed": seed + fold}
        folder = Path(save_dir) / f"fold-{fold}"
        with configure(*(f"Experiment.{k} = {v}" for k, v in settings.items())) as (run, config):
            fit(run, folder, config, cluster.strategy, cache_dir)
        if cluster.is_chief:
            yield run, folder
