"""`lisa events`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.inputs import Failures, Inputs, read_streams
from lisa_tf.cli.labelling_options import input_options, labeler_options, layout_of, open_labeler
from lisa_tf.cli.options import check_output, parser_option
from lisa_tf.cli.outputs import apart_from, choose_format, is_folder, print_table
from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.documents.document import Document
from lisa_tf.documents.readers import read_source
from lisa_tf.documents.readers.source import Source
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.files import atomic_file
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.requests import report_errors
from lisa_tf.spool import Spool
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import WRITERS

# A pause ends a part of the document on standard input, so a mere hiccup must not count as one.
_PAUSE = 0.25
_ERRORS_SHOWN = 10


@click.command()
@input_options
@click.option("--keep", metavar="A,B", multiple=True, help="Input columns to copy to each row.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(list(WRITERS)),
    help="By default the suffix of --output, or else text.",
)
@click.option(
    "--output",
    metavar="PATH",
    default="-",
    help="A file; or a folder, ending with /, for a job that resumes. By default standard output.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run a folder's shards on this Dask cluster.")
@click.option(
    "--shard_size",
    type=click.IntRange(1),
    metavar="N",
    help="The most documents in a folder's shard; by default 1000.",
)
@click.option(
    "--no_entities", is_flag=True, help="Skip linking, and leave the entity columns empty."
)
@labeler_options
@parser_option
def events(
    inputs: Inputs,
    keep: tuple[str, ...],
    output_format: str | None,
    output: str,
    scheduler: str | None,
    shard_size: int | None,
    no_entities: bool,
    **model: Any,
) -> None:
    """Write a row for each event in TEXT, files or standard input: who did what to whom."""
    kept = tuple(name.strip() for name in ",".join(keep).split(",") if name.strip())
    inputs = replace(inputs, selection=replace(inputs.selection, keep=kept))
    name = choose_format(output, output_format)
    if no_entities and name == "graphml":
        raise click.UsageError("The nodes of graphml are entities. Leave out --no_entities.")
    entities = not no_entities
    if is_folder(output):
        from lisa_tf.cli.event_jobs import run_job

        run_job(
            inputs,
            _with_layout(inputs.sources(), model),
            name,
            Path(output),
            scheduler,
            shard_size,
            model,
            entities,
        )
    elif scheduler or shard_size:
        raise click.UsageError("--scheduler and --shard_size need a folder: --output FOLDER/.")
    elif output == "-":
        _print(inputs, name, model, entities)
    else:
        _write_file(inputs, name, output, model, entities)


def _print(inputs: Inputs, name: str, model: dict[str, Any], entities: bool) -> None:
    """Rows are printed as they come, so a bad row is reported, and the others go on."""
    sources = _with_layout(inputs.sources(), model)
    first = list(islice(sources, 1))  # A wrong path is reported before the model is opened.
    labeler, failures = open_labeler(**model), Failures()
    streams = read_streams(chain(first, sources), inputs.selection, _PAUSE)
    print_table(_table(labeler, map(failures.skip, streams), inputs, entities), name)
    if failures.count:
        raise click.exceptions.Exit(2)


def _write_file(
    inputs: Inputs, name: str, output: str, model: dict[str, Any], entities: bool
) -> None:
    """A file appears whole or not at all, so all input is read before any of it is labelled."""
    check_output(output, ())
    errors, count = [], 0
    with Spool[Document]() as documents:
        for source in _with_layout(apart_from(output, inputs.sources()), model):
            for outcome in read_source(source, inputs.selection):
                if not isinstance(outcome, CorpusError):
                    documents.append(outcome)
                elif (count := count + 1) <= _ERRORS_SHOWN:
                    errors.append(outcome)
        if count == 1 and not documents:
            raise errors[0]
        if count:
            list(Failures().skip(errors))
            cure = "Mend them; or pass --output FOLDER/, which lists them and labels the rest."
            raise LisaError(
                f"{count:,} row(s) or file(s) cannot be read; nothing was written", cure
            )
        labeler = open_labeler(**model)
        with atomic_file(Path(output)) as file:
            WRITERS[name].write(_table(labeler, [documents], inputs, entities), file)


def _table(
    labeler: Labeler, streams: Iterable[Iterable[Document]], inputs: Inputs, entities: bool
) -> EventTable:
    labelled = (d for stream in streams for d in labeler.label_documents(stream, entities=entities))
    return EventTable(map(report_errors, labelled), load_meanings(), inputs.selection.keep)


def _with_layout(sources: Iterable[Source], model: dict[str, Any]) -> Iterator[Source]:
    """A .bio file is taken to have the columns of the files that the model was trained on."""
    for source in sources:
        yield replace(source, columns=layout_of(**model)) if source.format == "bio" else source
