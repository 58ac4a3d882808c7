"""Mistakes that a user can put right. Library code raises them; the command line prints them."""

import difflib
from collections.abc import Iterable
from os import PathLike


class LisaError(Exception):
    """A mistake in the user's input, with its place, cause and cure."""

    def __init__(
        self,
        cause: str,
        cure: str = "",
        path: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(cause, cure, path, line)
        self.cause = cause
        self.cure = cure
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        problem = f"{place}: {self.cause}." if place else f"{self.cause}."
        return f"{problem}\n{self.cure}".rstrip()


class CorpusError(LisaError):
    """A file of sentences or word vectors cannot be read."""


class ConfigError(LisaError):
    """An experiment's settings are wrong, or contradict each other."""


class ModelError(LisaError):
    """A model is missing or damaged, or cannot do what was asked of it."""


class ServerError(LisaError):
    """A model server cannot be reached, or refused a request."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Returns "Did you mean X? " if a known name is close to `name`, and otherwise nothing."""
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"Did you mean {close[0]}? " if close else ""
