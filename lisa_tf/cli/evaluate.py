"""`lisa evaluate`."""

from itertools import chain, islice

import click

from lisa_tf.cli.options import (
    check_one_parse,
    columns_option,
    files_option,
    ignored_options,
    input_format_option,
    json_option,
    original_options,
    read_parse_files,
    runtime_options,
    supply_options,
)
from lisa_tf.cli.score import print_scores
from lisa_tf.corpus import Columns, read_corpus
from lisa_tf.corpus.joining import with_parses
from lisa_tf.labeler import evaluation
from lisa_tf.labeler.loading import columns_of, load_labeler


@click.command()
@click.argument("model")
@files_option("--test_files", "The files to score.")
@files_option("--dev_files", "Scored first, as one file.")
@click.option("--combine_test_files", is_flag=True, help="Score all files as one.")
@click.option("--entities", is_flag=True, help="Score entities, on files with coreference.")
@supply_options
@runtime_options
@json_option
@input_format_option
@columns_option
@original_options
@ignored_options
def evaluate(
    model: str,
    test_files: list[str] | None,
    dev_files: list[str] | None,
    combine_test_files: bool,
    entities: bool,
    parser: str | None,
    parse_file: list[str] | None,
    predicates: str,
    parse: str,
    runtime: str,
    threads: int | None,
    as_json: bool,
    input_format: str | None,
    columns: Columns | None,
) -> None:
    """Score MODEL, a training directory or an export, on each test file.

    Several models, with commas between them, are an ensemble.
    """
    check_one_parse(parse, parser, parse_file)
    tests = [test_files] if combine_test_files else [[path] for path in test_files or ()]
    groups = [paths for paths in (dev_files, *tests) if paths]
    if not groups:
        raise click.UsageError("Pass --test_files.")
    if entities:
        from lisa_tf.cli.entity_scores import print_entity_scores

        if parse_file or input_format or columns or predicates == "gold" or parse == "given":
            raise click.UsageError("--entities labels raw text. Leave out the flags for corpora.")
        print_entity_scores(groups, as_json, model, parser=parser, runtime=runtime, threads=threads)
        return

    corpora = [read_corpus(paths, columns or columns_of(model), input_format) for paths in groups]
    inputs = chain(*corpora)
    if parse_file:
        inputs = chain(list(with_parses(inputs, read_parse_files(parse_file))))
    labeler = load_labeler(model, parser, runtime, threads)
    for paths, corpus in zip(groups, corpora, strict=True):
        scores = evaluation.evaluate(
            labeler,
            corpus,
            keep_predicates=predicates == "gold",
            keep_parse=parse == "given" or bool(parse_file),
            inputs=islice(inputs, len(corpus)),
        )
        if not as_json:
            click.echo(", ".join(paths))
        print_scores(scores, as_json)
