"""The flags that choose a labeler and its input, which `predict` and `events` share."""

import functools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

import lisa_tf
from lisa_tf.cli.inputs import Inputs
from lisa_tf.cli.options import IMPORTED, combined, runtime_options
from lisa_tf.corpus import Columns
from lisa_tf.documents.readers import READERS
from lisa_tf.documents.tables import Selection
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.loading import columns_of, load_labeler
from lisa_tf.labeler.plain import PLAIN_FORMATS
from lisa_tf.storage.finding import BUNDLED

_input_flags = combined(
    click.argument("text", required=False),
    click.option(
        "--input",
        "paths",
        metavar="FILE",
        multiple=True,
        help="A file, pattern or folder; - for stdin. It may be repeated.",
    ),
    click.option(
        "--input_format",
        type=click.Choice(list(READERS)),
        help="text: prose; lines: a sentence a line; tokens: the same, split on spaces. "
        "By default a file's suffix decides, and standard input is text.",
    ),
    click.option(
        "--encoding", metavar="NAME", default="utf-8", help="Of text files; by default utf-8."
    ),
    click.option("--text_column", metavar="NAME", help="In a table or JSONL; by default text."),
    click.option("--id_column", metavar="NAME", help="Likewise; by default id, if there is one."),
)
labeler_options = combined(
    click.option("--model", metavar="MODEL", help="A run or an export; by default bundled."),
    click.option("--server", metavar="URL", help="In its place, `lisa serve` or TF Serving."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        default=60,
        metavar="SECONDS",
        help="How long to wait for each of the server's answers; by default 60.",
    ),
    runtime_options,
    click.option("--workers", type=click.IntRange(1), default=1, help="Processes, a core each."),
)


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds TEXT and the flags for reading files, and passes them to the command as `inputs`."""

    @functools.wraps(command)
    def run(
        text: str | None,
        paths: Sequence[str],
        input_format: str | None,
        encoding: str,
        text_column: str | None,
        id_column: str | None,
        **others: Any,
    ) -> None:
        if text is not None and (paths or input_format not in (None, *PLAIN_FORMATS)):
            raise click.UsageError("TEXT is plain text. Pass a file with --input, and no TEXT.")
        if text is None and not paths and sys.stdin.isatty():
            raise click.UsageError("Pass TEXT, or --input FILE.")
        selection = Selection(text_column, id_column)
        command(Inputs(text, paths, input_format, encoding, selection), **others)

    return _input_flags(run)


def layout_of(model: str | None, server: str | None, timeout: float, **_: Any) -> Columns:
    """Returns the layout of the files that the flags' model was trained on."""
    if server is None:
        return columns_of(BUNDLED if model is None else model)
    backend: Any = lisa_tf.connect(server, timeout).backend
    return backend.columns


def open_labeler(
    model: str | None,
    server: str | None,
    timeout: float,
    runtime: str,
    threads: int | None,
    workers: int,
    parser: str | None,
) -> Labeler:
    """Returns the labeler that the flags ask for."""
    if server is not None:
        if model or parser:
            raise click.UsageError("A server has its own model. Leave out --model and --parser.")
        labeler = lisa_tf.connect(server, timeout)
    else:
        model = BUNDLED if model is None else model
        labeler = load_labeler(model, parser, runtime, threads or (1 if workers > 1 else None))
    if workers > 1:
        from lisa_tf.labeler.workers import Workers, process_pool

        context = click.get_current_context()
        pool = context.with_resource(process_pool(workers, context.meta.get(IMPORTED, ())))
        labeler = Workers(labeler, pool, workers)
    return labeler


def print_pieces(pieces: Iterable[str]) -> None:
    """Writes UTF-8 to standard output, each piece at once, for whoever is waiting for it."""
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode(errors="replace"))
        sys.stdout.buffer.flush()
