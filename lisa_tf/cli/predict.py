"""`lisa predict`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, tee
from typing import Any

import click

from lisa_tf.cli.inputs import Failures, Inputs
from lisa_tf.cli.labelling_options import (
    input_options,
    labeler_options,
    layout_of,
    open_labeler,
    print_pieces,
)
from lisa_tf.cli.options import check_one_parse, columns_option, read_parse_files, supply_options
from lisa_tf.cli.sentence_inputs import Question, SentenceReader
from lisa_tf.corpus import Columns, Sentence
from lisa_tf.corpus.formats.reading import format_of
from lisa_tf.corpus.formats.writing import WRITERS
from lisa_tf.corpus.joining import with_parses
from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.corpus.results import to_result
from lisa_tf.corpus.tags import KINDS
from lisa_tf.documents.readers.json import has_object_lines
from lisa_tf.documents.readers.source import Source
from lisa_tf.integrations.allennlp import VERBS, to_allennlp
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.evaluation import conceal, warn_if_parse_is_unread, with_names_of
from lisa_tf.labeler.filters import frame_filter
from lisa_tf.labeler.requests import report_error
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
@click.option(
    "--kinds", metavar="A,B", multiple=True, help=f"Keep only these predicates: {', '.join(KINDS)}."
)
@click.option("--drop_empty", is_flag=True, help="Leave out frames that have no arguments.")
@labeler_options
@supply_options
@columns_option
def predict(
    inputs: Inputs,
    split: bool,
    output_format: str,
    kinds: tuple[str, ...],
    drop_empty: bool,
    parse_file: list[str] | None,
    predicates: str,
    parse: str,
    columns: Columns | None,
    **model: Any,
) -> None:
    """Label TEXT, files or standard input."""
    check_one_parse(parse, model["parser"], parse_file)
    default_kinds = VERBS if output_format == "allennlp" else None
    select = frame_filter(",".join(kinds).split(",") if any(kinds) else default_kinds, drop_empty)
    sources = [_with_format(source, inputs, predicates == "gold") for source in inputs.sources()]
    if any(source.format == "props" for source in sources):
        raise click.UsageError("A .props file holds no words to label. Pass a .bio file.")
    if columns is None:
        columns = layout_of(**model) if any(s.format == "bio" for s in sources) else Columns()
    labeler, failures = open_labeler(**model), Failures()
    if parse == "given" or parse_file:
        warn_if_parse_is_unread(labeler)
    names_files = len(sources) > 1 or any(source.is_listed for source in sources)
    reader = SentenceReader(labeler, inputs.selection, columns, split, names_files, failures)
    streams = [chain.from_iterable(reader.read(sources))] if parse_file else reader.read(sources)
    answers = chain.from_iterable(
        _answer(labeler, stream, predicates == "gold", parse == "given", parse_file)
        for stream in streams
    )
    print_pieces(_write(map(select, answers), output_format))
    if failures.count:
        raise click.exceptions.Exit(2)


def _with_format(source: Source, inputs: Inputs, wants_gold: bool) -> Source:
    """Gold predicates come only from a corpus, and a .json file may hold a request on each line."""
    if inputs.input_format or inputs.text is not None:
        return source
    if wants_gold and source.format == "text":
        return replace(source, format="bio" if source.stream else format_of(source.name))
    if source.format == "json" and not source.stream and has_object_lines(source, inputs.selection):
        return replace(source, format="jsonl")
    return source


def _answer(
    labeler: Labeler,
    questions: Iterable[Question],
    keep_predicates: bool,
    keep_parse: bool,
    parse_file: list[str] | None,
) -> Iterator[Sentence]:
    originals, copies = tee(questions)
    requests: Iterable[Sentence] = (
        conceal(sentence, keep_predicates, keep_parse) if is_gold else sentence
        for sentence, is_gold in copies
    )
    if parse_file:
        requests = (
            replace(s, pos=None) for s in with_parses(requests, read_parse_files(parse_file))
        )
    for answer, (original, _) in zip(labeler.annotate(requests), originals, strict=True):
        yield with_names_of(original, report_error(answer))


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
