"""`lisa events --output FOLDER/`."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from lisa_tf.cli.inputs import Inputs
from lisa_tf.cli.labelling_options import open_labeler
from lisa_tf.cli.options import IMPORTED
from lisa_tf.documents.readers.source import Source
from lisa_tf.labeler.jobs.folder import ERRORS
from lisa_tf.labeler.jobs.job import Job
from lisa_tf.labeler.jobs.plan import SHARD_DOCUMENTS
from lisa_tf.labeler.jobs.runners import Runner, in_processes, in_this_process, on_dask
from lisa_tf.labeler.loading import fingerprint_of
from lisa_tf.storage.finding import BUNDLED

SOME_UNREAD = 3
"""The exit status of a job that is complete, but for the rows and files that it lists."""


def run_job(
    inputs: Inputs,
    sources: Iterable[Source],
    output_format: str,
    output: Path,
    scheduler: str | None,
    shard_size: int | None,
    model: dict[str, Any],
    entities: bool,
) -> None:
    """Runs or resumes the job that the flags describe."""
    workers = model["workers"]
    if scheduler and workers > 1:
        raise click.UsageError("A cluster has its own workers. Leave out --workers.")
    is_spread = bool(scheduler) or workers > 1
    threads = model["threads"] or (1 if is_spread else None)
    labeler = open_labeler(**{**model, "workers": 1, "threads": threads})
    runner: Runner = in_this_process
    if is_spread:
        runner = partial(on_dask, scheduler) if scheduler else partial(in_processes, workers)
    job = Job(
        output,
        {"input": [os.path.abspath(path) for path in inputs.paths], "model": _identify(model)},  # noqa: PTH100
        labeler.reopen if is_spread and labeler.reopen else lambda: labeler,
        inputs.selection,
        output_format,
        shard_size or SHARD_DOCUMENTS,
        click.get_current_context().meta.get(IMPORTED, ()),
        {"entities": entities},
    )
    if unread := job.run(sources, runner):
        message = f"{unread:,} row(s) or file(s) could not be read. {output / ERRORS} lists them."
        click.echo(message, err=True)
        raise click.exceptions.Exit(SOME_UNREAD)


def _identify(model: dict[str, Any]) -> list[Any]:
    if model["server"]:
        return [model["server"]]
    names = [model["model"] or BUNDLED, *filter(None, [model["parser"]])]
    return [*map(fingerprint_of, names), model["runtime"] == "tensorflow"]
