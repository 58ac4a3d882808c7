"""The `lisa` command. A command imports TensorFlow only when it runs, and only if it needs it."""

import logging
import os
import sys
from typing import Any

import click
from tqdm import tqdm

from lisa_tf.cli.analyze import analyze
from lisa_tf.cli.benchmark import benchmark
from lisa_tf.cli.configs import configs
from lisa_tf.cli.convert import convert
from lisa_tf.cli.data import data
from lisa_tf.cli.evaluate import evaluate
from lisa_tf.cli.export import export, pack
from lisa_tf.cli.folds import ensemble, jackknife
from lisa_tf.cli.predict import predict
from lisa_tf.cli.score import score
from lisa_tf.cli.train import train
from lisa_tf.errors import LisaError
from lisa_tf.viz.text import printable


class _AboveProgressBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(printable(self.format(record)), sys.stderr)


class _Lisa(click.Group):
    """Ends a command that meets a user's mistake with a message and status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        logger, handler = logging.getLogger("lisa_tf"), _AboveProgressBars()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        logger.propagate = False
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this.
        except (LisaError, OSError) as error:
            if os.environ.get("LISA_DEBUG"):
                raise
            if isinstance(error, OSError):
                cure = "Check the path, its permissions and the free space."
                error = LisaError(error.strerror or str(error), cure, error.filename)
            click.echo("\n".join(map(printable, str(error).split("\n"))), err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)
        finally:
            logger.removeHandler(handler)
            logger.propagate = True


@click.group(
    cls=_Lisa,
    commands=[
        *(train, jackknife, ensemble, configs, benchmark),
        *(evaluate, predict, export, pack),
        *(data, convert, score, analyze),
    ],
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda name: name.replace("-", "_"),
        "max_content_width": 100,
    },
)
@click.version_option(package_name="lisa_tf")
def main() -> None:
    """Semantic role labeling: who did what to whom. Flags take - or _ alike."""
