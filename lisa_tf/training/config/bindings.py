"""Reads gin text as plain data, with gin's own parser. Nothing is imported, bound or called."""

import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from gin import config_parser, resource_reader

MACRO = "macro"
"""As in gin itself, `SIZE = 3` binds `SIZE/macro.value`, and `%SIZE` is `@SIZE/macro()`."""


class Key(NamedTuple):
    """The left side of `scope/Name.setting = value`. The name has no module before it."""

    scope: str
    name: str
    setting: str

    def __str__(self) -> str:
        if self.name == MACRO:
            return f"the macro {self.scope}"
        return f"{self.scope}/{self.name}.{self.setting}".removeprefix("/")


@dataclass(frozen=True)
class Reference:
    """`@scope/Name`, or with `is_called`, `@scope/Name()`.

    Attributes:
        selector: The name as it was written, with any module.
    """

    scope: str
    name: str
    is_called: bool
    selector: str = field(default="", compare=False)

    def __repr__(self) -> str:
        if self.name == MACRO:
            return f"%{self.scope}"
        return "@" + f"{self.scope}/{self.name}".removeprefix("/") + "()" * self.is_called


class Binding(NamedTuple):
    """One statement of gin, and where it stands."""

    key: Key
    value: Any
    path: str
    line: int


def read_bindings(text: str, path: str = "") -> Iterator[Binding]:
    """Yields the bindings of `text` and of the files that it includes, in order."""
    for statement in config_parser.ConfigParser(text, _AsData()):
        if isinstance(statement, config_parser.IncludeStatement):
            yield from _read_included(statement.filename)
        elif isinstance(statement, config_parser.BindingStatement):
            scope, selector, setting, value, location = statement
            if setting:
                key = Key(scope, selector.rpartition(".")[2], setting)
            else:
                key = Key(f"{scope}/{selector}".removeprefix("/"), MACRO, "value")
            yield Binding(key, value, path, location.line_num)


def references_in(value: Any) -> Iterator[Reference]:
    """Yields the references and macros in a value, however deep in lists they are."""
    if isinstance(value, Reference):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from references_in(item)


def keep_bindings(config: str, keys: Collection[Key]) -> str:
    """Returns the output of `gin.config_str` with its imports, and only the bindings of `keys`."""
    lines, bindings = config.split("\n"), list(read_bindings(config))

    def code_between(start: int, end: int) -> str:
        return "".join(f"{line}\n" for line in lines[start:end] if line and line[0] != "#")

    starts = [0, *(binding.line - 1 for binding in bindings), len(lines)]
    imports, *statements = (code_between(*span) for span in pairwise(starts))
    kept = [(b.key, code) for b, code in zip(bindings, statements, strict=True) if b.key in keys]
    # Each paragraph holds the settings of one name.
    groups = groupby(kept, lambda pair: (pair[0].scope, pair[0].name))
    paragraphs = ["".join(code for _, code in group) for _, group in groups]
    return "\n".join(filter(None, [imports, *paragraphs]))


def _read_included(name: str) -> Iterator[Binding]:
    """Looks where gin does: at the path itself, and then in the installed packages."""
    stream: io.TextIOBase
    if Path(name).is_file():
        stream = Path(name).open(encoding="utf-8")  # noqa: SIM115
    elif resource_reader.system_path_file_exists(name):
        stream = resource_reader.system_path_reader(name)
    else:
        return  # The caller gave gin a search path. The file's bindings then have no known place.
    with stream:
        yield from read_bindings(stream.read(), stream.name)  # type: ignore[attr-defined]


class _AsData(config_parser.ParserDelegate):
    def configurable_reference(self, scoped_selector: str, evaluate: bool) -> Reference:
        scope, _, selector = scoped_selector.rpartition("/")
        return Reference(scope, selector.rpartition(".")[2], evaluate, selector)

    def macro(self, name: str) -> Reference:
        return Reference(name, MACRO, True)
