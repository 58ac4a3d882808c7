"""`lisa distil`."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.training_options import Configure, cache_option, device_options, experiment_options
from lisa_tf.errors import ConfigError
from lisa_tf.labeler.plain import PLAIN_FORMATS
from lisa_tf.storage.runs import STUDENT


def _with_several_texts(command: Callable[..., None]) -> Callable[..., None]:
    """Click gives an option one value, so the rest of `--text a b c` arrives among the CONFIGs."""

    @functools.wraps(command)
    def wrapper(text: Sequence[str], configs: Sequence[str], **rest: Any) -> None:
        more = [n for n in configs[:-1] if Path(n).exists() and not n.lower().endswith(".gin")]
        command(text=[*text, *more], configs=[n for n in configs if n not in more], **rest)

    return wrapper


@click.command()
@click.argument("teacher")
@click.option("--text", metavar="FILE...", required=True, multiple=True, help="What to label.")
@click.option(
    "--text_format",
    type=click.Choice(PLAIN_FORMATS),
    default="text",
    show_default=True,
    help="text: prose; lines: a sentence a line; tokens: the same, split on spaces.",
)
@click.option("--words", type=click.IntRange(1), help="How many to choose; by default all.")
@click.option(
    "--passes",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    show_default=True,
    help="How often the student reads them.",
)
@click.option(
    "--until",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.8,
    show_default=True,
    help="The share of the gold epochs that they are mixed into.",
)
@click.option("--probabilities", is_flag=True, help="Learn from soft labels, not only the best.")
@click.option(
    "--headlines",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="The share of statements that the student reads as headlines or notes.",
)
@click.option("--save_dir", metavar="DIR", required=True, help="Where all is kept.")
@click.option("--silver_dir", metavar="DIR", help="Keep the labels here, for students to share.")
@_with_several_texts
@experiment_options
@cache_option
@device_options
def distil(
    configure: Configure,
    teacher: str,
    text: list[str],
    text_format: str,
    words: int | None,
    passes: float,
    until: float,
    probabilities: bool,
    headlines: float,
    save_dir: str,
    silver_dir: str | None,
    cache_dir: str | None,
    cluster: Any,
) -> None:
    """Have TEACHER label text, train CONFIG on that too, and print its export's path.

    The same command resumes. DIR is a MODEL as soon as the student has been saved.
    """
    from lisa_tf.training.distillation.recipe import Distillation
    from lisa_tf.training.exporting import export_runs
    from lisa_tf.training.loop import fit
    from lisa_tf.training.run_directory import CONFIG, RunDirectory

    folder = Path(save_dir)
    if (folder / CONFIG).exists():
        raise ConfigError("the folder holds a single run", "Choose another --save_dir.", save_dir)
    distillation = Distillation(
        teacher, text, text_format, words, passes, until, probabilities, headlines
    )
    with configure() as (student, config):
        RunDirectory(folder / STUDENT).check_free_for(config)
        student = distillation.prepare(student, silver_dir or folder / "silver")
        fit(student, folder / STUDENT, config, cluster.strategy, cache_dir)
    if cluster.is_chief:
        click.echo(export_runs([folder / STUDENT], folder / "export", student.columns))
