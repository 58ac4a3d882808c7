"""What rolesets and their numbered roles mean, in the words of the fetched frame files."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from lisa_tf.corpus.datasets.places import cache_folder
from lisa_tf.files import read_json

_MODIFIERS = {
    "ADJ": "adjectival",
    "ADV": "adverbial",
    "CAU": "cause",
    "COM": "with whom",
    "DIR": "direction",
    "DIS": "discourse",
    "EXT": "extent",
    "GOL": "goal",
    "LOC": "place",
    "CXN": "construction",
    "PRR": "its noun",
    "LVB": "light verb",
    "MNR": "manner",
    "MOD": "modal",
    "NEG": "negation",
    "PNC": "purpose",
    "PRD": "predication",
    "PRP": "purpose",
    "REC": "reciprocal",
    "TMP": "time",
}

INDEX = "meanings.json"
"""Written beside the frame files, since parsing them all would take seconds."""


def gloss(role: str) -> str:
    """Returns a word or two that explain a role, or "" if there are none."""
    prefix, _, rest = role.partition("-")
    return {"C": "continued", "R": "reference"}.get(prefix) or _MODIFIERS.get(rest, "")


class Meanings:
    """The frame files' words: from a roleset to its "name" and to each role by its number."""

    def __init__(self, rolesets: Mapping[str, Mapping[str, str]] | None = None) -> None:
        self._rolesets = rolesets or {}

    def of_roleset(self, roleset: str | None) -> str | None:
        """Returns a roleset's name, if it is known."""
        return self._rolesets.get(roleset or "", {}).get("name") or None

    def of_role(self, roleset: str | None, role: str) -> str | None:
        """Returns what a numbered role is in this roleset, or what any other role is."""
        if numbered := re.fullmatch(r"A(?:RG)?(\d)", role):
            return self._rolesets.get(roleset or "", {}).get(numbered[1]) or None
        return gloss(role) or None


def load_meanings() -> Meanings:
    """Returns those that `lisa data frames` fetched; none if it has not been run."""
    path = cache_folder() / "frames" / INDEX
    return _read(path, path.stat().st_mtime_ns) if path.is_file() else Meanings()


@lru_cache(1)
def _read(path: Path, _version: int) -> Meanings:
    return Meanings(read_json(path))
