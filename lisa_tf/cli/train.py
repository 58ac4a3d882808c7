"""`lisa train`."""

import click

from lisa_tf.cli.experiment import Configure, cache_option, experiment_options, gpus_option


@click.command()
@click.option("--save_dir", metavar="DIR", required=True, help="The run's folder.")
@experiment_options
@cache_option
@gpus_option
def train(configure: Configure, save_dir: str, cache_dir: str | None, num_gpus: int | None) -> None:
    """Train a model, export the best one and print its path. The same command resumes.

    Each CONFIG is a gin file, or a name from `lisa configs`. Later ones win.
    """
    from lisa_tf import training
    from lisa_tf.training.strategy import make_strategy

    strategy = make_strategy(num_gpus)
    with configure() as (experiment, config):
        click.echo(training.train(experiment, save_dir, config, strategy, cache_dir))
