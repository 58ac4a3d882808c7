"""`lisa score`."""

import json
import logging

import click

from lisa_tf import scoring
from lisa_tf.cli.options import columns_option, input_format_option, json_option
from lisa_tf.corpus import Columns, read_sentences
from lisa_tf.errors import CorpusError
from lisa_tf.views.terminal import printable

logger = logging.getLogger(__name__)


@click.command()
@click.argument("gold")
@click.argument("pred")
@json_option
@input_format_option
@columns_option
def score(
    gold: str, pred: str, as_json: bool, input_format: str | None, columns: Columns | None
) -> None:
    """Score the file PRED against GOLD, as the CoNLL-2005 scorer does.

    Each is a file, pattern or folder in any format. --input_format and --columns describe GOLD.
    """
    scores = scoring.score(read_sentences(gold, input_format, columns), read_sentences(pred))
    if not scores.sentences:
        raise CorpusError("the file holds no sentences", "Check the path.", gold)
    if scores.official.misnamed:
        logger.warning(
            "%d predicate(s) have another name in the two files. The official score counts their "
            "arguments as missed; the strict score goes by position.",
            scores.official.misnamed,
        )
    print_scores(scores, as_json)


def print_scores(scores: scoring.Scores, as_json: bool) -> None:
    """Prints one line of JSON, or the table."""
    if mismatch := scores.find_mismatch():
        logger.warning("%s", mismatch)
    table = "\n".join(map(printable, scoring.format_report(scores).split("\n")))
    click.echo(json.dumps(scores.as_dict()) if as_json else table)
