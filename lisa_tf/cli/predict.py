"""`lisa predict`."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, count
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
from lisa_tf.cli.options import check_one_parse, columns_option, read_parse_files, supply_options
from lisa_tf.corpus import Columns, Sentence
from lisa_tf.corpus.formats.writing import WRITERS
from lisa_tf.corpus.joining import with_parses
from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.corpus.results import to_result
from lisa_tf.corpus.tags import KINDS
from lisa_tf.files import STDIN
from lisa_tf.integrations.allennlp import VERBS, to_allennlp
from lisa_tf.labeler.evaluation import relabel
from lisa_tf.labeler.filters import frame_filter
from lisa_tf.views.html import format_page
from lisa_tf.views.terminal import format_text


@click.command()
@input_options
@click.option("--split", is_flag=True, help="Divide each text of a JSONL file into sentences.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "html", "allennlp", *WRITERS]),
    default="text",
    show_default=True,
)
@click.option("--kinds", metavar="A,B", help=f"Keep only these predicates: {', '.join(KINDS)}.")
@click.option("--drop_empty", is_flag=True, help="Leave out frames that have no arguments.")
@labeler_options
@supply_options
@columns_option
def predict(
    text: str | None,
    paths: tuple[str, ...],
    input_format: str | None,
    text_column: str | None,
    id_column: str | None,
    split: bool,
    output_format: str,
    kinds: str | None,
    drop_empty: bool,
    parse_file: list[str] | None,
    predicates: str,
    parse: str,
    columns: Columns | None,
    **model: Any,
) -> None:
    """Label TEXT, files or standard input."""
    check_input(text, paths, input_format)
    check_one_parse(parse, model["parser"], parse_file)
    default_kinds = VERBS if output_format == "allennlp" else None
    select = frame_filter(kinds.split(",") if kinds else default_kinds, drop_empty)
    reader = Reader(input_format, text_column, id_column, split)
    inputs = reader.find(text, paths or [STDIN], "bio" if predicates == "gold" else "text")
    if any(one.format == "props" for one in inputs):
        raise click.UsageError("A .props file holds no words to label. Pass a .bio file.")
    labeler, own_columns = open_labeler(**model)
    streams: Iterable[Iterable[Sentence]] = reader.read(inputs, labeler, columns or own_columns)
    if parse_file:
        streams = [with_parses(chain.from_iterable(streams), read_parse_files(parse_file))]
    keep = {
        "keep_predicates": predicates == "gold",
        "keep_parse": parse == "given" or bool(parse_file),
    }
    answers = chain.from_iterable(relabel(labeler, stream, **keep) for stream in streams)
    print_pieces(_write(map(select, answers), output_format))


def _write(answers: Iterable[Sentence], name: str) -> Iterator[str]:
    if name in WRITERS:
        return map(WRITERS[name], answers, count())
    results = map(to_result, answers)
    if name == "allennlp":
        return (json.dumps(to_allennlp(result)) + "\n" for result in results)
    meanings = load_meanings()
    if name == "html":
        return format_page(results, meanings)
    return (format_text(result, meanings) for result in results)
