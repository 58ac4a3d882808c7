"""`lisa events`."""

from itertools import chain
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.inputs import Reader
from lisa_tf.cli.labelling_options import (
    check_input,
    input_options,
    labeler_options,
    open_labeler,
    print_pieces,
)
from lisa_tf.cli.options import check_output, parser_option
from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.events import to_events
from lisa_tf.files import STDIN, atomic_text_file
from lisa_tf.labeler.evaluation import relabel
from lisa_tf.views.event_writers import WRITERS


@click.command()
@input_options
@click.option(
    "--format",
    "output_format",
    type=click.Choice(list(WRITERS)),
    help="By default the suffix of --output, or else text.",
)
@click.option("--output", metavar="FILE", default="-", help="By default standard output.")
@labeler_options
@parser_option
def events(
    text: str | None,
    paths: tuple[str, ...],
    input_format: str | None,
    text_column: str | None,
    id_column: str | None,
    output_format: str | None,
    output: str,
    **model: Any,
) -> None:
    """Write a row for each event in TEXT, files or standard input: who did what to whom."""
    check_input(text, paths, input_format)
    reader = Reader(input_format, text_column, id_column, split=True, name_all=True)
    inputs = reader.find(text, paths or [STDIN])
    check_output(output, [one.path for one in inputs if one.text is None])
    suffixes = [suffix[1:].lower() for suffix in Path(output).suffixes]
    name = output_format or next((suffix for suffix in suffixes if suffix in WRITERS), "text")
    labeler, columns = open_labeler(**model)
    streams = reader.read(inputs, labeler, columns)
    answers = (relabel(labeler, s, keep_predicates=False, keep_parse=False) for s in streams)
    rows = to_events(chain.from_iterable(answers), load_meanings(), arguments=name == "jsonl")
    if output == "-":
        print_pieces(WRITERS[name](rows))
        return
    with atomic_text_file(Path(output)) as file:
        file.writelines(WRITERS[name](rows))
