"""`lisa convert`."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import click

from lisa_tf.cli.options import (
    check_output,
    columns_option,
    files_option,
    input_format_option,
    parse_file_option,
    read_parse_files,
    split_files,
)
from lisa_tf.corpus import Columns, Sentence, read_sentences
from lisa_tf.corpus.formats.recognition import named_format
from lisa_tf.corpus.formats.writing import WRITERS, losses
from lisa_tf.corpus.joining import with_parses, with_words
from lisa_tf.corpus.tags import argument_spans
from lisa_tf.errors import CorpusError
from lisa_tf.files import atomic_text_file


@click.command()
@click.argument("sources", metavar="IN", callback=split_files)
@click.argument("target", metavar="OUT")
@click.option("--to", type=click.Choice(list(WRITERS)), help="By default the suffix of OUT.")
@files_option("--words", "The words of a .props file.")
@parse_file_option
@input_format_option
@columns_option
def convert(
    sources: list[str],
    target: str,
    to: str | None,
    words: list[str] | None,
    parse_file: list[str] | None,
    input_format: str | None,
    columns: Columns | None,
) -> None:
    """Write the corpus IN, which may be files, patterns or folders, as the file OUT, or to -."""
    to = to or named_format(target)
    if to not in WRITERS:
        raise click.UsageError(f"Pass --to, or end OUT with one of .{', .'.join(WRITERS)}.")
    output = Path(target).resolve()
    check_output(target, chain(sources, words or (), parse_file or ()))
    sentences: Iterable[Sentence]
    sentences = chain.from_iterable(read_sentences(p, input_format, columns) for p in sources)
    if words:
        sentences = with_words(sentences, chain(*(read_sentences(p, "words") for p in words)))
    if parse_file:
        sentences = with_parses(sentences, read_parse_files(parse_file))
    counts: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    stdout = click.open_file("-", "w", "utf-8", "replace")
    with stdout if target == "-" else atomic_text_file(output) as file:
        for number, sentence in enumerate(filter(None, sentences)):
            if not (sentence.has_words or to == "props"):
                raise sentence.refusal(
                    "has no words", "Pass them with --words, or their UD file with --parse_file."
                )
            file.write(WRITERS[to](sentence, number))
            counts.update(_count(sentence))
            lost.update(losses(sentence, to))
        if not counts:
            raise CorpusError("the file holds no sentences", "Check the path.", sources[0])
    click.echo(", ".join(f"{n:,} {name}" for name, n in counts.items()), err=target == "-")
    for name, count in lost.items():
        click.echo(f"{to} cannot hold {name}: {count:,} sentence(s).", err=True)


def _count(sentence: Sentence) -> dict[str, int]:
    frames = sentence.frames or ()
    return {
        "sentences": 1,
        "words": len(sentence),
        "predicates": len(frames),
        "arguments": sum(len(argument_spans(frame.tags)) for frame in frames),
        "trees": sentence.heads is not None,
    }
