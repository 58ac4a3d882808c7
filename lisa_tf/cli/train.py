"""`lisa train`."""

from typing import Any

import click

from lisa_tf.cli.training_options import Configure, cache_option, device_options, experiment_options


@click.command()
@click.option("--save_dir", metavar="DIR", required=True, help="The run's folder.")
@experiment_options
@cache_option
@device_options
def train(configure: Configure, save_dir: str, cache_dir: str | None, cluster: Any) -> None:
    """Train a model, export the best one and print its path. The same command resumes.

    With more epochs, it continues a run that has finished.

    Each CONFIG is a gin file, or a name from `lisa configs`. Later ones win.
    """
    from lisa_tf import training

    with configure() as (experiment, config):
        export = training.train(experiment, save_dir, config, cluster.strategy, cache_dir)
    if cluster.is_chief:
        click.echo(export)
