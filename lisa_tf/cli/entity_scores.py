"""`lisa evaluate --entities`."""

import json
from collections.abc import Sequence
from typing import Any

import click

from lisa_tf.corpus.coreference import read_coreference
from lisa_tf.corpus.formats.reading import list_files
from lisa_tf.labeler.entities import evaluate_entities
from lisa_tf.labeler.loading import load_labeler


def print_entity_scores(
    groups: Sequence[Sequence[str]], as_json: bool, model: str, **options: Any
) -> None:
    """Scores each group of files as one. `options` are those of `load_labeler`."""
    corpora = [
        [text for path in paths for file in list_files(path) for text in read_coreference(file)]
        for paths in groups
    ]
    labeler = load_labeler(model, **options)
    for paths, texts in zip(groups, corpora, strict=True):
        scores = evaluate_entities(labeler, texts)
        if as_json:
            click.echo(json.dumps({**scores.figures(), "counts": dict(scores.counts)}))
        else:
            click.echo("\n".join([", ".join(paths), *scores.lines()]))
