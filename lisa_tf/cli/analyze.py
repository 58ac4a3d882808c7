"""`lisa analyze`."""

from collections.abc import Sequence
from pathlib import Path

import click

from lisa_tf.cli.options import columns_option, input_format_option
from lisa_tf.corpus import Columns, read_sentences
from lisa_tf.errors import CorpusError


@click.command()
@click.argument("gold")
@click.argument("predictions", metavar="PRED...", nargs=-1, required=True)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--shuffles", type=click.IntRange(1, 10**6), default=10_000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@input_format_option
@columns_option
def analyze(
    gold: str,
    predictions: tuple[str, ...],
    out: Path,
    shuffles: int,
    seed: int,
    input_format: str | None,
    columns: Columns | None,
) -> None:
    """Compare systems' predictions with GOLD and each other, and print the report's path.

    Each system is named after its file. --input_format and --columns describe GOLD.
    """
    from lisa_tf.scoring.analysis.comparison import compare
    from lisa_tf.scoring.analysis.report import PAGE, check_free, write_report

    check_free(out)
    sentences = list(filter(None, read_sentences(gold, input_format, columns)))
    if not sentences:
        raise CorpusError("the file holds no sentences", "Check the path.", gold)
    names = _name_systems(predictions)
    systems = {name: read_sentences(path) for name, path in zip(names, predictions, strict=True)}
    write_report(compare(sentences, systems, shuffles, seed), out)
    click.echo(out / PAGE)


def _name_systems(paths: Sequence[str]) -> Sequence[str]:
    """Returns the shortest names that differ: the files' stems, their paths, or numbered paths."""
    stems = [Path(path.removesuffix(".gz")).stem for path in paths]
    numbered = [f"{path} ({number})" for number, path in enumerate(paths, 1)]
    return next(names for names in (stems, paths, numbered) if len(set(names)) == len(paths))
