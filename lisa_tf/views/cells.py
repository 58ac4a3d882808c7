"""A cell as text. Ids and kept columns may hold values of any type."""

import json
from typing import Any


def to_text(value: Any) -> str:
    """Returns nothing for `None`, ISO 8601 for a date or a time, and JSON for a list or a flag."""
    if value is None:
        return ""
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, default=to_text, ensure_ascii=False, skipkeys=True)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def without_surrogates(text: str) -> str:
    """Replaces what UTF-8 cannot hold. JSON and file names may have lone surrogates."""
    return text if text.isascii() else text.encode(errors="replace").decode()
