"""Turns a mistake in a gin file or a flag into a `ConfigError` with its place, cause and cure."""

import difflib
import re
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager

from lisa_tf.errors import ConfigError, CorpusError, LisaError, ModelError, suggest
from lisa_tf.training.config.bindings import MACRO, Key
from lisa_tf.training.config.effect import ROOT, Effect
from lisa_tf.training.config.registry import PARAMETERS

FLAG = "--gin_param"
"""Stands in place of a file's name, for a line of gin that is in no file."""

_ERRORS = (ConfigError, CorpusError, ModelError, LisaError)
_CURE = "docs/configuration.md lists the names."


@contextmanager
def explaining_constructors() -> Iterator[None]:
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


@contextmanager
def explaining_parser(text: str, name: str) -> Iterator[None]:
    """Does the same while gin parses `text`, which comes from the file `name`."""
    try:
        yield
    except SyntaxError as error:
        cure = "Write Name.setting = value, with quotes around a string."
        line = None if name == FLAG else error.lineno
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
    return ConfigError(cause, cure, name, None if name == FLAG else line)


def cure_for_unread(key: Key, effect: Effect) -> str:
    """Returns what would make a binding count, given that nothing reads it."""
    if key in effect.dropped:
        return (
            f"{effect.dropped[key]} inherits from {key.name}, but has no argument {key.setting}. "
            "Give its constructor **kwargs and pass them on, or start from a file in runs/ in "
            "place of a whole experiment."
        )
    if key in effect.cures:
        return f"{effect.cures[key]} Otherwise leave it out."
    if key.name == MACRO:
        names = [k.scope if k.name == MACRO else str(k) for k in (*effect.read, *effect.settings)]
        return f"{suggest(key.scope, names)}Use it as %{key.scope}, or leave it out."
    if others := [k for k in effect.settings if (k.name, k.setting) == (key.name, key.setting)]:
        return f"Nothing is made in the scope {key.scope}. Did you mean {others[0]}?"
    if (slot := key.name.lower()) in ("columns", "batching", "optimization", "selection"):
        return f"Add the line {ROOT.name}.{slot} = @{key.name}(), or name a file in runs/ first."
    by_setting = {k.setting: k for k in effect.settings}
    close = difflib.get_close_matches(key.setting, by_setting, n=1, cutoff=0.8)
    hint = f"Did you mean {by_setting[close[0]]}? " if close else ""
    used = ", ".join(sorted({k.name for k in effect.settings}, key=str.lower))
    return (
        f"{hint}Nothing in it refers to @{key.name}: it is made of {used}. "
        f"Leave this out, or choose an experiment or an input that has {key.name}."
    )
