"""`lisa export` and `lisa pack`."""

import logging
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.options import import_option, parser_option
from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.files import atomic_directory
from lisa_tf.startup import import_tensorflow_quietly
from lisa_tf.storage.light_form import has_light_form
from lisa_tf.storage.linker_files import install_linker
from lisa_tf.storage.local import refuse_url
from lisa_tf.views.html import template

logger = logging.getLogger(__name__)


@click.command()
@click.argument("model")
@click.option("--export_dir", metavar="DIR", required=True, help="Gets the next numbered version.")
@parser_option
def export(model: str, export_dir: str, parser: str | None) -> None:
    """Write MODEL, or an ensemble of several, as a SavedModel, and print its path."""
    refuse_url(export_dir)
    import_tensorflow_quietly()
    from lisa_tf.export import export_model
    from lisa_tf.labeler.loading import columns_of, linker_of
    from lisa_tf.models import load_model

    opened = load_model(model, parser)
    click.echo(export_model(opened, export_dir, columns_of(model), linker_of(model)))


@click.command()
@click.argument("model")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--beside",
    metavar="PACKED",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Leave out the weights that this model has too. The two must stay side by side.",
)
@import_option
def pack(model: str, folder: Path, beside: Path | None) -> None:
    """Write MODEL to a new FOLDER with int8 weights, a quarter of their size. It is a MODEL too.

    It also gets a card for the Hugging Face Hub, and if it can, the light form, which runs without
    TensorFlow. That form is run against Keras, and left out if the two disagree.
    """
    refuse_url(folder)
    if folder.exists():
        raise ConfigError("this exists already", "Choose a new folder.", folder)
    if beside and beside.parent != folder.resolve().parent:
        raise ConfigError(f"this is not beside {beside}", "Put both in one folder.", folder)
    import_tensorflow_quietly()
    from lisa_tf.export.onnx import add_light_form
    from lisa_tf.labeler.loading import columns_of, linker_of
    from lisa_tf.models import load_model, save_model

    opened = load_model(model)
    with atomic_directory(folder) as partial:
        save_model(opened, partial, columns_of(model), int8=True, beside=beside)
        try:
            add_light_form(partial)
        except ModelError as error:
            logger.warning("%s, so this model will need TensorFlow. %s", error.cause, error.cure)
        if linker := linker_of(model):
            install_linker(linker, partial)
        # The card is written after the checksums, since users are meant to edit it.
        (partial / "README.md").write_text(_card(opened, has_light_form(partial)), encoding="utf-8")
    click.echo(folder)


def _card(model: Any, is_light: bool) -> str:
    needs = {"predicates": model.abilities.needs_predicates, "a parse": model.abilities.needs_parse}
    return template("card.md").render(
        family=type(model).__name__,
        size=model.count_params(),
        is_light=is_light,
        base_models=model.base_models,
        needs=[name for name, is_needed in needs.items() if is_needed],
        roles=[
            tag[2:] for tag in model.labels.tags if model.abilities.labels_roles and tag[0] == "B"
        ],
    )
