"""Facts about English words, for use beside any model. `bin/make/english.py` writes their file."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

ENGLISH = Path(__file__).parents[1] / "bundled/english.json.gz"


def is_word(word: str) -> bool:
    """Whether a string in lower case is a word in PropBank's lexicon or in BERT's vocabulary."""
    return word in _facts()["lemmas"] or word in _other_words()


def function_of(roleset: str | None, number: int) -> str | None:
    """Returns the function tag, such as "GOL", of one of a PropBank roleset's numbered roles."""
    return _facts()["functions"].get(roleset, {}).get(str(number))


def lemma_of(word: str) -> str:
    """Returns a word's lemma; or if none is known, the word in lower case."""
    return _facts()["lemmas"].get(word.lower(), word.lower())


@cache
def _other_words() -> frozenset[str]:
    return frozenset(_facts()["other_words"])


@cache
def _facts() -> dict[str, Any]:
    return json.loads(gzip.decompress(ENGLISH.read_bytes()))
