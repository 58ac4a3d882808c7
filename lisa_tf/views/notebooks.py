"""Results are plain dictionaries and lists that can also draw themselves in a notebook."""

from typing import Any, cast

from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.corpus.results import Result
from lisa_tf.views.html import format_fragment

_SHOWN = 20


class Results(list[Result]):
    """A list of results, of which a notebook draws the first few."""

    def _repr_html_(self) -> str:
        return format_fragment(self[:_SHOWN], len(self[_SHOWN:]), load_meanings())


class _Result(dict[str, Any]):
    def _repr_html_(self) -> str:
        return format_fragment([cast(Result, self)], meanings=load_meanings())


def displayable(result: Result) -> Result:
    """Returns an equal dictionary that a notebook draws."""
    return cast(Result, _Result(result))
