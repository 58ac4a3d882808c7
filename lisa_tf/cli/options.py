"""Flags that several commands share."""

import importlib
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from lisa_tf.corpus import Columns, Sentence, read_sentences
from lisa_tf.corpus.formats.reading import FORMATS, format_of, list_files
from lisa_tf.errors import ConfigError, CorpusError, suggest
from lisa_tf.files import StrPath
from lisa_tf.startup import import_tensorflow_quietly

logger = logging.getLogger(__name__)

IMPORTED = "lisa_tf.imported"
"""The key, in click's `meta`, of the modules that `--import` has imported."""
_JSON_FLAGS = ("data_config", "model_configs", "task_configs", "layer_configs", "attention_configs")


def combined(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Returns one decorator that applies several."""

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def split_files(
    _context: click.Context, _option: Any, given: str | Sequence[str]
) -> list[str] | None:
    """Turns `A,B` into paths, patterns and folders, and refuses a missing one at once.

    Args:
        given: An argument, or the value of each use of a flag.
    """
    values = [given] if isinstance(given, str) else given
    if not values:
        return None
    names: list[str] = []
    for value in values:
        names += [value] if Path(value).exists() else filter(None, value.split(","))
    paths: list[str] = []
    for name in (str(Path(name).expanduser()) for name in names):
        files = list_files(name)
        # A folder stays one path, so that it is scored as one. A pattern becomes its files.
        paths += [name] if Path(name).is_dir() else map(str, files)
    return paths


def files_option(name: str, help: str, callback: Any = split_files) -> Callable[..., Any]:
    """Returns a flag that takes files. If it is repeated, they add up."""
    return click.option(name, metavar="A,B", multiple=True, callback=callback, help=help)


def absolute(paths: Sequence[str] | None) -> list[str] | None:
    """Returns paths that mean the same from any folder, so that a run resumes from any."""
    return None if paths is None else [str(Path(path).resolve()) for path in paths]


def check_one_parse(parse: str, parser: str | None, parse_file: list[str] | None) -> None:
    """Refuses more than one source of trees."""
    if sum(map(bool, (parse == "given", parser, parse_file))) > 1:
        raise click.UsageError("Pass only one of --parse given, --parser and --parse_file.")


def check_output(target: str, inputs: Iterable[StrPath]) -> None:
    """Refuses to write over an input, or over anything but a regular file."""
    if target == "-":
        return
    output = Path(target).resolve()
    if output in {Path(path).resolve() for path in inputs if path != "-"}:
        raise CorpusError("the output would replace an input", "Choose another name.", target)
    if output.exists() and not output.is_file():
        raise CorpusError("this is no plain file", "Name a file, or - for standard output.", target)


def read_parse_files(paths: Sequence[str]) -> Iterator[Sentence]:
    """Yields the sentences of `--parse_file`, as CoNLL-U unless another format is recognised."""
    for file in (file for path in paths for file in list_files(path)):
        yield from read_sentences(file, format_of(file, "conllu"))


def _parse_columns(_context: click.Context, _option: Any, value: str | None) -> Columns | None:
    if value is None:
        return None
    known = [field.name for field in fields(Columns)]
    columns: dict[str, Any] = {}
    for setting in filter(None, value.split(",")):
        name, _, number = (part.strip() for part in setting.partition("="))
        is_absent = number.lower() == "none" and name not in (
            "word",
            "predicate",
            "roles",
            "trailing",
        )
        if name not in known or not (number.isdecimal() or is_absent):
            cure = (
                f"{suggest(name, set(known) - {name})}Write NAME=NUMBER, with {', '.join(known)}."
            )
            raise ConfigError(f"--columns has {setting!r}", cure)
        columns[name] = None if is_absent else int(number)
    return Columns(**columns)


def _refuse_json(_context: click.Context, option: Any, value: str | None) -> None:
    if value is not None:
        cure = "Name a gin experiment instead; docs/from-the-original.md maps one to the other."
        raise ConfigError(f"--{option.name} is for the original's JSON files", cure)


def _ignore(_context: click.Context, option: Any, value: Any) -> None:
    if value:
        logger.warning("Ignoring --%s: a saved model holds all that it needs.", option.name)


def _import_modules(context: click.Context, _option: Any, names: Sequence[str]) -> None:
    for name in names:
        import_tensorflow_quietly()
        path = Path(name)
        is_file = path.suffix == ".py"
        sys.path.insert(0, str(path.resolve().parent if is_file else Path.cwd()))
        try:
            module = importlib.import_module(path.stem if is_file else name)
        except ModuleNotFoundError as error:
            cure = "Pass the .py file, or the name of a module, that registers your classes."
            raise ConfigError(f"cannot import it ({error})", cure, name) from error
        context.meta.setdefault(IMPORTED, []).append(module.__name__)


def _enable_debug(_context: click.Context, _option: Any, value: bool) -> None:
    if value:
        os.environ.update(LISA_DEBUG="1", TF_CPP_MIN_LOG_LEVEL="0")


columns_option = click.option(
    "--columns",
    metavar="NAME=N,...",
    callback=_parse_columns,
    help="The layout of .bio files, such as word=1,pos=none; by default that of the model's data.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
import_option = click.option(
    "--import",
    metavar="MODULE",
    multiple=True,
    expose_value=False,
    callback=_import_modules,
    help="Run this module or .py file first, for a model that has classes of your own.",
)
parser_option = combined(
    click.option("--parser", metavar="MODEL", help="A parser to put in front."), import_option
)
runtime_options = combined(
    click.option(
        "--runtime",
        type=click.Choice(["auto", "light", "tensorflow"]),
        default="auto",
        help="By default light, which needs no TensorFlow, if the model is packed.",
    ),
    click.option("--threads", type=click.IntRange(1), help="Cores to use; by default up to 8."),
)
input_format_option = click.option(
    "--input_format", type=click.Choice(FORMATS), help="By default it is recognised."
)
parse_file_option = files_option(
    "--parse_file", "Use the trees of another parser, from CoNLL-U or .bio files."
)
supply_options = combined(
    parser_option,
    parse_file_option,
    click.option(
        "--predicates",
        type=click.Choice(["predicted", "gold"]),
        default="predicted",
        show_default=True,
        help="gold: take the predicates from the input file.",
    ),
    click.option(
        "--parse",
        type=click.Choice(["own", "given"]),
        default="own",
        show_default=True,
        help="given: inject the heads and relations of the input file.",
    ),
)
original_options = combined(
    click.option(
        "--debug",
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=_enable_debug,
        help="Show TensorFlow's logs, and tracebacks.",
    ),
    *(
        click.option(f"--{name}", hidden=True, expose_value=False, callback=_refuse_json)
        for name in _JSON_FLAGS
    ),
)
ignored_options = combined(
    *(
        click.option(
            f"--{name}", is_flag=is_flag, hidden=True, expose_value=False, callback=_ignore
        )
        for name, is_flag in (("hparams", False), ("transition_stats", False), ("ensemble", True))
    )
)
