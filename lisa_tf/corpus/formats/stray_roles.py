"""Notices roles in a part of a file that is not read, so that they are not lost in silence.

A role must be a whole label. "A0" also occurs in `SpacesAfter=\\u00A0` and in the names of roads,
and "Arg1" in the senses of discourse relations.
"""

import re

_PREFIX = r"(?:[BI]-)?(?:[CR]-)?"
# These can be nothing else: ARG0, ARGM-TMP, AM-TMP, B-A0, R-A1, and the Finnish PBArg_0.
_CERTAIN = re.compile(
    rf"{_PREFIX}(?:ARG\d(?:-\w+)?|A(?:RG)?M-[A-Z]{{3}})|(?:[BICR]-)+A\d|PBArgM?_\w+"
)
# These are roles only where roles may be expected: A0, Arg1, argm-tmp.
_POSSIBLE = re.compile(rf"{_PREFIX}(?:A[0-5]|(?i:arg_?(?:\d|m[-_][a-z]{{3}})))")
_NAME_OF_ROLES = re.compile(r"(?i)role|srl|arg|propbank|frame|pred|sem|verb|^pb|^up\b")
_LABEL = re.compile(r"""[^\s|=:,;()\[\]{}*'"]+""")


def holds_roles(name: str, value: str) -> bool:
    """Returns whether a field seems to hold roles. `name` is "" for a column without a name."""
    labels = _LABEL.findall(value)
    if any(map(_CERTAIN.fullmatch, [name, *labels])):
        return True
    expects_roles = not name or _NAME_OF_ROLES.search(name)
    return any(map(_POSSIBLE.fullmatch, [name, *labels] if expects_roles else [name]))


def cell_holds_roles(cell: str) -> bool:
    """Returns the same for a cell of CoNLL-U, which may be a list such as `Name=value|Other=x`."""
    pairs = (item.partition("=") for item in cell.split("|"))
    return any(holds_roles(a, b) if is_named else holds_roles("", a) for a, is_named, b in pairs)
