"""`lisa predict`."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, count
from typing import Any

import click

import lisa_tf
from lisa_tf.cli.options import (
    check_one_parse,
    columns_option,
    read_parse_files,
    runtime_options,
    supply_options,
)
from lisa_tf.corpus import Columns, Sentence, read_sentences
from lisa_tf.corpus.parses import with_parses
from lisa_tf.corpus.reading import FORMATS, format_of, list_files
from lisa_tf.corpus.results import to_result
from lisa_tf.corpus.text import read_raw_lines
from lisa_tf.corpus.writing import WRITERS
from lisa_tf.files import STDIN, StrPath
from lisa_tf.integrations.allennlp import VERBS, to_allennlp
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.evaluation import relabel
from lisa_tf.labeler.filters import KINDS, frame_filter
from lisa_tf.labeler.plain import PLAIN_FORMATS, split_plain
from lisa_tf.labeler.requests import read_requests
from lisa_tf.labeler.workers import Workers
from lisa_tf.loading import BUNDLED, columns_of, load_labeler
from lisa_tf.viz.html import format_page
from lisa_tf.viz.text import format_text


@click.command()
@click.argument("text", required=False)
@click.option("--model", metavar="MODEL", help="A run or an export; by default the bundled model.")
@click.option("--server", metavar="URL", help="In its place: http://HOST:8501/v1/models/NAME.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60,
    metavar="SECONDS",
    help="How long to wait for each of the server's answers; by default 60.",
)
@click.option("--input", "path", metavar="FILE", help="A file, pattern or folder; - for stdin.")
@click.option(
    "--input_format",
    type=click.Choice(list(dict.fromkeys([*PLAIN_FORMATS, *FORMATS]))),
    help="text: prose; lines: a sentence a line; tokens: the same, split on spaces. "
    "By default a corpus format is recognised, and all else is text.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "html", "allennlp", *WRITERS]),
    default="text",
    show_default=True,
)
@click.option("--kinds", metavar="A,B", help=f"Keep only these predicates: {', '.join(KINDS)}.")
@click.option("--drop_empty", is_flag=True, help="Leave out frames that have no arguments.")
@supply_options
@runtime_options
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes, each on a core.")
@columns_option
def predict(
    text: str | None,
    model: str | None,
    server: str | None,
    timeout: float,
    path: str | None,
    input_format: str | None,
    output_format: str,
    kinds: str | None,
    drop_empty: bool,
    parser: str | None,
    parse_file: list[str] | None,
    predicates: str,
    parse: str,
    runtime: str,
    threads: int | None,
    workers: int,
    columns: Columns | None,
) -> None:
    """Label TEXT, a file or standard input."""
    if text is not None and (path is not None or input_format not in (None, *PLAIN_FORMATS)):
        raise click.UsageError("TEXT is plain text. Pass a file with --input, and no TEXT.")
    if text is None and path is None and sys.stdin.isatty():
        raise click.UsageError("Pass TEXT, or --input FILE.")
    if server is not None and (model or parser):
        raise click.UsageError("A server has its own model. Leave out --model and --parser.")
    check_one_parse(parse, parser, parse_file)
    default_kinds = VERBS if output_format == "allennlp" else None
    select = frame_filter(kinds.split(",") if kinds else default_kinds, drop_empty)
    files = list_files(path or STDIN)
    default = "bio" if predicates == "gold" and text is None else "text"
    formats = [input_format or format_of(file, default) for file in files]
    if "props" in formats:
        raise click.UsageError("A .props file holds no words to label. Pass a .bio file.")
    if server is None:
        model = BUNDLED if model is None else model
        labeler = load_labeler(model, parser, runtime, threads or (1 if workers > 1 else None))
        own_columns = columns_of(model)
    else:
        labeler, own_columns = _connect(server, timeout)
    if workers > 1:
        labeler = click.get_current_context().with_resource(closing(Workers(labeler, workers)))
    columns = columns or own_columns
    sentences: Iterable[Sentence]
    if text is None:
        inputs = zip(files, formats, strict=True)
        sentences = chain.from_iterable(_read(*pair, columns, labeler) for pair in inputs)
    else:
        lines = enumerate(text.splitlines() or [""], 1)
        raw = (Sentence((), text=line, path="TEXT", line=number) for number, line in lines)
        sentences = split_plain(raw, formats[0], labeler)
    if parse_file:
        sentences = with_parses(sentences, read_parse_files(parse_file))
    answers = relabel(
        labeler,
        sentences,
        keep_predicates=predicates == "gold",
        keep_parse=parse == "given" or bool(parse_file),
    )
    for piece in _write(map(select, answers), output_format):
        sys.stdout.buffer.write(piece.encode(errors="replace"))
    sys.stdout.buffer.flush()


def _connect(url: str, timeout: float) -> tuple[Labeler, Columns]:
    labeler: Any = lisa_tf.connect(url, timeout)
    return labeler, labeler.backend.columns


def _read(path: StrPath, name: str, columns: Columns, labeler: Labeler) -> Iterator[Sentence]:
    if name in PLAIN_FORMATS:
        return split_plain(read_raw_lines(path), name, labeler)
    if name == "jsonl":
        return labeler.tokenize(read_requests(path))
    return read_sentences(path, name, columns)


def _write(answers: Iterable[Sentence], name: str) -> Iterator[str]:
    if name in WRITERS:
        return map(WRITERS[name], answers, count())
    results = map(to_result, answers)
    if name == "allennlp":
        return (json.dumps(to_allennlp(result)) + "\n" for result in results)
    return format_page(results) if name == "html" else map(format_text, results)
