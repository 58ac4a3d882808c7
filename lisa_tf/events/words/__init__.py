"""The English words that the rules for events know. These files hold data, and no rules."""

from collections.abc import Mapping
from typing import TypeVar

Value = TypeVar("Value")


def word_set(text: str) -> frozenset[str]:
    """Returns the entries of a list. Spaces separate them, and `_` joins the words of one."""
    return frozenset(entry.replace("_", " ") for entry in text.split())


def word_table(lists: Mapping[Value, str]) -> dict[str, Value]:
    """Returns a table from each entry of several lists to the key of the first that has it."""
    return {entry: value for value, text in reversed([*lists.items()]) for entry in word_set(text)}
