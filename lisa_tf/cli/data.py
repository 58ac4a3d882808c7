"""`lisa data`."""

from pathlib import Path

import click

from lisa_tf.errors import ConfigError
from lisa_tf.storage.local import refuse_url

_SOURCE = click.Path(exists=True, path_type=Path)


def _check_empty(folder: Path) -> None:
    refuse_url(folder)
    if folder.exists() and any(folder.iterdir()):
        raise ConfigError("this is not an empty folder", "Choose another, or remove it.", folder)


@click.group()
def data() -> None:
    """Build an open corpus, or fetch PropBank's frame files."""


@data.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--ud", type=_SOURCE, help="A folder or .tar.gz of UD_English-EWT.")
@click.option("--propbank", type=_SOURCE, help="A folder or .tar.gz of propbank-release.")
def ewt(folder: Path, ud: Path | None, propbank: Path | None) -> None:
    """Write the English Web Treebank, with roles, into DIR. The ewt-* experiments then find it.

    A source that is not given is downloaded.
    """
    from lisa_tf.corpus.datasets.ewt import build_ewt
    from lisa_tf.corpus.datasets.places import remember

    _check_empty(folder)
    reports = build_ewt(folder.resolve(), ud, propbank)
    remember("ewt", folder)
    for split, report in reports.items():
        held = (f"{report.pop(name, 0):,} {name}" for name in ("sentences", "words", "predicates"))
        click.echo(f"{folder / split}.bio: {', '.join(held)}")
        for reason, count in (+report).items():
            click.echo(f"  {count:,} sentence(s) {reason}")


@data.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--source", type=_SOURCE, help="A folder or .tar.gz of UP-1.0; by default downloaded."
)
def up(folder: Path, source: Path | None) -> None:
    """Write Universal PropBank 1.0 into DIR, where up-flagship then finds it.

    Of a corpus that has only its dev file, the last fifth is held out for testing.
    """
    from lisa_tf.corpus.datasets.places import remember
    from lisa_tf.corpus.datasets.up import build_up

    _check_empty(folder)
    for name, sentences in build_up(folder.resolve(), source).items():
        predicates = sum(len(sentence.frames or ()) for sentence in sentences)
        click.echo(
            f"{folder / name}.conll09: {len(sentences):,} sentences, {predicates:,} predicates"
        )
    remember("up", folder)


@data.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--gum", type=_SOURCE, multiple=True, help="A folder or archive of GUM, or a part.")
@click.option("--litbank", type=_SOURCE, multiple=True, help="Likewise, of LitBank.")
@click.option("--tne", type=_SOURCE, multiple=True, help="Of TNE.")
@click.option("--gap", type=_SOURCE, multiple=True, help="Of GAP.")
@click.option("--winobias", type=_SOURCE, multiple=True, help="Of WinoBias.")
def coreference(folder: Path, **copies: tuple[Path, ...]) -> None:
    """Write five open corpora of coreference into DIR. The experiment `linker` then finds them.

    A source that is not given is downloaded.
    """
    from lisa_tf.corpus.datasets.coreference import NAME, build_coreference
    from lisa_tf.corpus.datasets.places import remember

    _check_empty(folder)
    for name, count in build_coreference(folder.resolve(), copies).items():
        click.echo(f"{folder / name}: {count:,} documents")
    remember(NAME, folder)


@data.command()
@click.option("--source", type=_SOURCE, help="A folder or archive of propbank-frames.")
def frames(source: Path | None) -> None:
    """Fetch PropBank's frame files into the cache, for their lexicon and their examples."""
    from lisa_tf.corpus.propbank.frame_files import fetch_frames, read_rolesets

    folder = fetch_frames(source)
    click.echo(f"{folder}: {len({r.get('id') for r in read_rolesets(folder)}):,} rolesets")
