"""Runs in Python the RE2 regular expressions that TensorFlow's string operations use."""

import re
from typing import Any

import regex

# In RE2 these classes match only ASCII. Within brackets they are replaced by their members.
_MEMBERS = {r"\w": "0-9A-Za-z_", r"\d": "0-9", r"\s": r" \t\n\f\r"}
_ALONE = {
    **{name: f"[{members}]" for name, members in _MEMBERS.items()},
    r"\D": "[^0-9]",
    r"\b": r"(?a:\b)",
    "$": r"\Z",
}
_ESCAPE = r"\\x\{\w+\}|\\."


def compile_re2(pattern: str) -> Any:
    """Returns a pattern that matches what `pattern` matches in RE2, for the syntax that we use."""

    def within_brackets(match: re.Match[str]) -> str:
        return _MEMBERS.get(match[0]) or _character(match[0])

    def anywhere(match: re.Match[str]) -> str:
        if match[0].startswith("["):
            return re.sub(_ESCAPE, within_brackets, match[0])
        return _ALONE.get(match[0]) or _character(match[0])

    # Only `regex` knows Unicode's classes, but it can take quadratic time where `re` does not.
    engine = regex if r"\p" in pattern else re
    return engine.compile(re.sub(rf"\[(?:\\.|[^\]])+\]|{_ESCAPE}|\$", anywhere, pattern))


def _character(escape: str) -> str:
    return rf"\U{escape[3:-1]:0>8}" if escape.startswith(r"\x{") else escape
