"""Chooses the format of `events`' output, and guards its inputs against being written over."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.inputs import is_same_file, status_of
from lisa_tf.documents.readers import columns_of
from lisa_tf.documents.readers.source import Source, is_our_page, is_table_of_events
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import WRITERS, output_format_of


def is_folder(output: str) -> bool:
    """Whether `--output` asks for a folder of shards."""
    return output.endswith(("/", os.sep)) or (output != "-" and Path(output).is_dir())


def choose_format(output: str, asked: str | None) -> str:
    """Returns the format that `--format` or else the suffix of `--output` names."""
    if output == "-":
        if asked and WRITERS[asked].is_binary and sys.stdout.isatty():
            raise click.UsageError(f"{asked} is not for a terminal. Pass --output FILE.")
        return asked or "text"
    if is_folder(output):
        return asked or "parquet"
    named = output_format_of(output)
    if not (name := asked or named):
        suffixes = ", ".join(f".{writer.suffixes[0]}" for writer in WRITERS.values())
        cure = f"End it with one of {suffixes}; or with / for a folder of shards; or pass --format."
        raise LisaError("the output's name does not say its format", cure, output)
    if named and named != name and (WRITERS[name].is_binary or WRITERS[named].is_binary):
        cause = f"the output's name says {named}, but --format says {name}"
        raise LisaError(cause, "Leave out --format, or change the name.", output)
    return name


def apart_from(output: str, sources: Iterable[Source]) -> Iterator[Source]:
    """Leaves out the result of an earlier run, and refuses to write over any other input."""
    status = status_of(output)
    for source in sources:
        if not is_same_file(source, status):
            yield source
        elif not (source.is_listed and _is_earlier_output(source)):
            raise CorpusError("the output would replace an input", "Choose another name.", output)


def print_table(table: EventTable, name: str) -> None:
    """Writes to standard output. Text goes out piece by piece, for whoever is waiting for it."""
    stream: Any = sys.stdout.buffer if WRITERS[name].is_binary else _Unbuffered()
    WRITERS[name].write(table, stream)
    sys.stdout.buffer.flush()


class _Unbuffered:
    def write(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def _is_earlier_output(source: Source) -> bool:
    with Path(source.name).open("rb") as file:
        start = file.read(1000).decode(errors="replace")
    if start in ("", "[\n]\n") or is_our_page(start):  # JSON with no rows has no columns either.
        return True
    with suppress(CorpusError):
        return is_table_of_events(columns_of(source) or ())
    return False
