"""`lisa benchmark`."""

import json
from typing import Any

import click

from lisa_tf.cli.options import json_option
from lisa_tf.cli.training_options import Configure, cache_option, device_options, experiment_options


@click.command()
@experiment_options
@cache_option
@device_options
@click.option("--steps", type=click.IntRange(1), help="Updates to time; by default an epoch.")
@json_option
def benchmark(
    configure: Configure, cache_dir: str | None, cluster: Any, steps: int | None, as_json: bool
) -> None:
    """Measure an experiment's speed and memory against this machine's matrix-multiply rate.

    It times training on --train_files, and then labelling on --dev_files. Of several workers,
    the chief reports the speed of all, against the rate of its own cores.
    """
    from lisa_tf.training.benchmark import measure

    with configure() as (experiment, _):
        figures = measure(experiment, steps, cache_dir, cluster.strategy)
    table = "\n".join(f"{name:28}{value:14,.2f}" for name, value in figures.items())
    if cluster.is_chief:
        click.echo(json.dumps(figures) if as_json else table)
