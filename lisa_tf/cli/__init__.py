"""The `lisa` command. A command imports TensorFlow only when it runs, and only if it needs it."""

import gc
import importlib
import logging
import os
import sys
from typing import Any

import click

from lisa_tf.errors import LisaError
from lisa_tf.startup import FULL_INSTALL
from lisa_tf.views.terminal import printable

_MODULES = {
    **{name: name for name in ("train", "configs", "benchmark", "evaluate", "predict", "export")},
    **{name: name for name in ("data", "convert", "score", "analyze", "distil", "events", "serve")},
    "jackknife": "folds",
    "ensemble": "folds",
    "pack": "export",
}


class _AboveProgressBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(printable(self.format(record)), sys.stderr)


class _Lisa(click.Group):
    """Imports only the command that runs, and ends a user's mistake with a message and status 2."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows click would expand "*", "%NAME%" and "$NAME" in every argument, even in TEXT.
        return super().main(*args, **{"windows_expand_args": False, **kwargs})

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*_MODULES, *self.commands})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a misspelt name all commands are imported, so that click can suggest one.
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:
            self.add_command(getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name))
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        logger, handler = logging.getLogger("lisa_tf"), _AboveProgressBars()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        logger.propagate = False
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this.
        except (LisaError, OSError, ModuleNotFoundError) as error:
            if os.environ.get("LISA_DEBUG"):
                raise
            if isinstance(error, ModuleNotFoundError):  # The light set leaves most out.
                error = LisaError(f"this needs {error.name}, which is not installed", FULL_INSTALL)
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
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda name: name.replace("-", "_"),
        "max_content_width": 100,
    },
)
@click.version_option(package_name="lisa_tf")
def main() -> None:
    """Semantic role labeling: who did what to whom. Flags take - or _ alike."""
    # Corpora and graphs are millions of long-lived objects, so frequent collections are wasted.
    gc.set_threshold(100_000)
