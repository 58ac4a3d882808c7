"""`lisa export`."""

import click

from lisa_tf.cli.options import parser_option
from lisa_tf.startup import import_tensorflow_quietly


@click.command()
@click.argument("model")
@click.option("--export_dir", metavar="DIR", required=True, help="Gets the next numbered version.")
@parser_option
def export(model: str, export_dir: str, parser: str | None) -> None:
    """Write MODEL, or an ensemble of several, as a SavedModel, and print its path."""
    import_tensorflow_quietly()
    from lisa_tf.export import export_model
    from lisa_tf.loading import columns_of, open_model

    click.echo(export_model(open_model(model, parser), export_dir, columns_of(model)))
