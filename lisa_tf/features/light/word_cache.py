"""A cache for functions of a word, since most words of a text have occurred before."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_WORDS, _LONGEST = 30_000, 40


class _Memory(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        value = self._function(word)
        if len(self) >= _WORDS:
            self.clear()
        if len(word) <= _LONGEST:
            self[word] = value
        return value


def remembered(function: Callable[[str], T]) -> Callable[[str], T]:
    """Caches a function of a word. Unlike `lru_cache`, it skips long words, to stay small."""
    return _Memory(function).__getitem__
