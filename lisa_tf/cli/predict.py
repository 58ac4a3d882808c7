"""`lisa predict`."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace

import click

from lisa_tf.cli.options import check_one_parse, columns_option, read_parse_files, supply_options
from lisa_tf.corpus import Columns, Sentence, read_sentences
from lisa_tf.corpus.bio import format_bio
from lisa_tf.corpus.conllu import format_conllu
from lisa_tf.corpus.parses import with_parses
from lisa_tf.corpus.props import format_props
from lisa_tf.corpus.reading import FORMATS, format_of
from lisa_tf.corpus.text import split_on_spaces
from lisa_tf.files import STDIN
from lisa_tf.labeler.evaluation import relabel
from lisa_tf.labeler.results import to_result
from lisa_tf.startup import import_tensorflow_quietly
from lisa_tf.viz.text import format_text


def _format_jsonl(sentence: Sentence, _number: int) -> str:
    return json.dumps(to_result(sentence)) + "\n"


_WRITERS: dict[str, Callable[[Sentence, int], str]] = {
    "text": lambda sentence, _: format_text(sentence),
    "jsonl": _format_jsonl,
    "bio": format_bio,
    "conllu": lambda sentence, _: format_conllu(sentence),
    "props": lambda sentence, _: format_props(sentence),
}


@click.command()
@click.argument("text", required=False)
@click.option("--model", metavar="MODEL", required=True, help="A training directory or an export.")
@click.option("--input", "path", metavar="FILE", help="A file, or - for standard input.")
@click.option(
    "--input_format",
    type=click.Choice([name for name in FORMATS if name != "props"]),
    help="By default the file's suffix, or else tokens: a sentence a line, split on spaces.",
)
@click.option("--format", "output_format", type=click.Choice(list(_WRITERS)), default="text")
@supply_options
@columns_option
def predict(
    text: str | None,
    model: str,
    path: str | None,
    input_format: str | None,
    output_format: str,
    parser: str | None,
    parse_file: list[str] | None,
    predicates: str,
    parse: str,
    columns: Columns | None,
) -> None:
    """Label TEXT, a file or standard input."""
    if text is not None and path is not None:
        raise click.UsageError("Pass TEXT or --input, not both.")
    if text is None and path is None and sys.stdin.isatty():
        raise click.UsageError("Pass TEXT, or --input FILE.")
    check_one_parse(parse, parser, parse_file)
    import_tensorflow_quietly()
    from lisa_tf.loading import columns_of, load_labeler

    sentences: Iterable[Sentence]
    if text is None:
        path = path or STDIN
        input_format = input_format or format_of(path, "tokens")
        if input_format == "props":
            raise click.UsageError("A .props file holds no words to label. Pass a .bio file.")
        sentences = read_sentences(path, input_format, columns or columns_of(model))
    else:
        lines = enumerate(text.splitlines() or [""], 1)
        sentences = [replace(split_on_spaces(line), path="TEXT", line=n) for n, line in lines]
    if parse_file:
        sentences = with_parses(sentences, read_parse_files(parse_file))
    answers = relabel(
        load_labeler(model, parser),
        sentences,
        keep_predicates=predicates == "gold",
        keep_parse=parse == "given" or bool(parse_file),
    )
    for number, answer in enumerate(answers):
        sys.stdout.buffer.write(_WRITERS[output_format](answer, number).encode(errors="replace"))
    sys.stdout.buffer.flush()
