"""`lisa benchmark`."""

import json

import click

from lisa_tf.cli.experiment import Configure, cache_option, experiment_options
from lisa_tf.cli.options import json_option


@click.command()
@experiment_options
@cache_option
@click.option("--steps", type=click.IntRange(1), help="Updates to time; by default an epoch.")
@json_option
def benchmark(
    configure: Configure, cache_dir: str | None, steps: int | None, as_json: bool
) -> None:
    """Measure an experiment's speed and memory against this machine's matrix-multiply rate.

    It times training on --train_files, and then labelling on --dev_files.
    """
    from lisa_tf.benchmark import measure

    with configure() as (experiment, _):
        figures = measure(experiment, steps, cache_dir)
    table = "\n".join(f"{name:28}{value:14,.2f}" for name, value in figures.items())
    click.echo(json.dumps(figures) if as_json else table)
