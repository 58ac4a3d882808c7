"""Parses gin files and overrides, and explains their mistakes."""

import io
import logging
import re
import tokenize
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import gin

from lisa_tf.errors import ConfigError, CorpusError, LisaError, ModelError, suggest
from lisa_tf.files import read_lines
from lisa_tf.storage.shipped_configs import find_config
from lisa_tf.training import Experiment
from lisa_tf.training.config.registry import PARAMETERS

logger = logging.getLogger(__name__)

_ERRORS = (ConfigError, CorpusError, ModelError, LisaError)
_FLAG = "--gin_param"
_CURE = "docs/configuration.md lists the names."


@contextmanager
def configured(
    configs: Sequence[str],
    flags: Mapping[str, Mapping[str, Any]] | None = None,
    gin_params: Sequence[str] = (),
) -> Iterator[tuple[Experiment, str]]:
    """Yields an experiment and its resolved configuration. Its models must be made meanwhile.

    Args:
        configs: Gin files or shipped names. Later settings win.
        flags: For the name of each flag, the bindings that it stands for.
        gin_params: Lines of gin, which win over all else.
    """
    gin.clear_config()
    try:
        sources = {str(path): _read(path) for path in map(find_config, configs)}
        for name, text in sources.items():
            _parse(text, name)
        # Lines of gin may choose the parts that flags apply to, and yet must win over the flags.
        for line in gin_params:
            _parse(line, _FLAG)
        for name, bindings in (flags or {}).items():
            _bind_where_used(name, bindings)
        for line in gin_params:
            _parse(line, _FLAG)
        _check_macros({**sources, _FLAG: "\n".join(gin_params)})
        with _explained():
            gin.finalize()
            experiment = gin.get_configurable(Experiment)()
        yield _explaining_factories(experiment), gin.config_str()
    finally:
        gin.clear_config()


@contextmanager
def _explained() -> Iterator[None]:
    """Turns what gin or a constructor raises for a bad setting into a `ConfigError`."""
    try:
        yield
    except LisaError as error:
        # Gin wraps an error in a class of its own, to append the call stack to its message.
        kind = next(kind for kind in type(error).__mro__ if kind in _ERRORS)
        raise kind(error.cause, error.cure, error.path, error.line) from error
    except (TypeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        owner = re.search(r"In call to configurable '(\w+)'", str(error))
        where = f"a setting of {owner[1]}" if owner else "a setting"
        raise ConfigError(f"{where} is wrong: {cause}", _CURE) from error


def _explaining_factories(experiment: Experiment) -> Experiment:
    return replace(
        experiment,
        model=experiment.model and _explained()(experiment.model),
        inputs=[_explained()(make) for make in experiment.inputs],
        syntax=[_explained()(make) for make in experiment.syntax_makers],
    )


def _read(path: Any) -> str:
    return "".join(f"{line}\n" for _, line in read_lines(path))


def _parse(text: str, name: str) -> None:
    stream: Any = io.StringIO(text)
    stream.name = name
    try:
        gin.parse_config(stream)
    except SyntaxError as error:
        cure = "Write Name.setting = value, with quotes around a string."
        line = None if name == _FLAG else error.lineno
        cause = f"{(error.text or text).strip()!r} is not gin ({error.msg.rstrip('.')})"
        raise ConfigError(cause, cure, error.filename or name, line) from error
    except tokenize.TokenError as error:
        raise ConfigError("a bracket or a quote is never closed", "Close it.", name) from error
    except (ValueError, OSError, ImportError, NameError, AttributeError) as error:
        raise _explain_statement(str(error), name) from error


def _explain_statement(message: str, name: str) -> ConfigError:
    cause, cure, line, statement = message.partition("\n")[0].rstrip("."), _CURE, None, ""
    if place := re.search(r'In file "(.*)", line (\d+)\n(.*)', message):
        name, line, statement = place[1], int(place[2]), place[3]
    binding = re.match(r"\s*(?:[\w/]+/)?(\w+)\.(\w+)\s*=", statement)
    unknown = [n for n in re.findall(r"@(\w+)", statement) if n not in PARAMETERS]
    if binding and binding[1] not in PARAMETERS:
        unknown.insert(0, binding[1])
    if unknown:
        cause, cure = (
            f"there is no {unknown[0]} to configure",
            suggest(unknown[0], PARAMETERS) + cure,
        )
    elif binding and binding[2] not in (known := PARAMETERS[binding[1]]):
        cause = f"{binding[1]} has no setting {binding[2]}"
        cure = f"{suggest(binding[2], known)}It has {', '.join(known)}."
    return ConfigError(cause, cure, name, None if name == _FLAG else line)


def _bind_where_used(flag: str, bindings: Mapping[str, Any]) -> None:
    config = _without_strings(gin.config_str())
    in_use = {"Experiment", *re.findall(r"@(?:[\w/]+/)?(?:\w+\.)*(\w+)", config)}
    effective = {key: value for key, value in bindings.items() if key.split(".")[0] in in_use}
    for key, value in effective.items():
        gin.bind_parameter(key, value)
    if not effective and flag.startswith("--"):
        cure = "Leave it out, or add the input that reads it; `lisa configs` lists the inputs."
        raise ConfigError(f"nothing in this experiment reads {flag}", cure)
    if not effective:
        logger.warning("Ignoring %s: nothing in this experiment reads it.", flag)


def _check_macros(sources: Mapping[str, str]) -> None:
    """Refuses a macro that nothing reads, which gin would accept, and one that nothing sets."""
    config = _without_strings(gin.config_str())
    used, defined = set(re.findall(r"%(\w+)", config)), set(re.findall(r"(?m)^(\w+) =", config))
    for name, text in sources.items():
        for number, line in enumerate(text.splitlines(), 1):
            place = name, None if name == _FLAG else number
            if (macro := re.match(r"(\w+)\s*=", line)) and macro[1] not in used:
                settings = [f"{owner}.{key}" for owner, keys in PARAMETERS.items() for key in keys]
                cure = suggest(macro[1], [*used, *settings]) + _CURE
                raise ConfigError(f"nothing reads the macro {macro[1]}", cure, *place)
            for unset in set(re.findall(r"%(\w+)", _without_strings(line))) & (used - defined):
                cure = f"{suggest(unset, defined)}Add a line {unset} = VALUE."
                raise ConfigError(f"the macro {unset} is never set", cure, *place)


def _without_strings(text: str) -> str:
    return re.sub(r"'[^'\n]*'|\"[^\"\n]*\"|#.*", "", text)
