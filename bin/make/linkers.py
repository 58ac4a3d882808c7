"""Trains the entity linker of each bundled model anew, and puts it into that model's folder.

Run it whenever a bundled model's weights or the linker's features change:

    lisa data coreference data/coreference
    python bin/make/linkers.py runs/linkers

The same command resumes. It ends by printing the dev scores that the model card quotes.
"""

import logging
from pathlib import Path

import click

from lisa_tf.checksums import checksum
from lisa_tf.cli.entity_scores import print_entity_scores
from lisa_tf.corpus.datasets.coreference import NAME
from lisa_tf.corpus.datasets.places import folder_of
from lisa_tf.startup import import_tensorflow_quietly
from lisa_tf.storage.finding import BUNDLED_FOLDERS
from lisa_tf.storage.linker_files import install_linker
from lisa_tf.storage.saved import WEIGHTS

# Chosen on dev. The smaller encoder needs a higher threshold for the same precision.
SETTINGS = {"bundled": ["Thresholds.pronoun = 0.55"], "bundled-fast": ["Thresholds.pronoun = 0.7"]}
SCORED = ("gum-dev", "litbank-dev", "winobias-pro", "winobias-anti")


@click.command(help=__doc__)
@click.argument("runs", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--models",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder with candidates for both models, in place of the package's.",
)
@click.option("--gin_param", metavar="BINDING", multiple=True, help="One more line of gin.")
def main(runs: Path, models: Path | None, gin_param: tuple[str, ...]) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("lisa_tf").setLevel(logging.INFO)
    import_tensorflow_quietly(for_training=True)
    from lisa_tf.training.config.experiment import configured
    from lisa_tf.training.linker.loop import fit_linker

    for name, shipped in BUNDLED_FOLDERS.items():
        folder = models / shipped.name if models else shipped
        # Each version of the weights gets a run of its own, so an old linker is never reused.
        run = runs / f"{name}-{checksum(folder / WEIGHTS)[:8]}"
        lines = [f"LinkerExperiment.encoder = {str(folder)!r}", *SETTINGS[name], *gin_param]
        with configured(["linker"], gin_params=lines) as (experiment, config):
            install_linker(fit_linker(experiment, run, config), folder)
        click.echo(name)
        files = [[f"{folder_of(NAME)}/{corpus}.jsonl"] for corpus in SCORED]
        print_entity_scores(files, False, str(folder))


if __name__ == "__main__":
    main()
