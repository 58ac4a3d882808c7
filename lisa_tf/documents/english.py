"""Facts about English words, for use beside any model. `bin/make/english.py` writes their file."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

ENGLISH = Path(__file__).parents[1] / "bundled/english.json.gz"


def is_word(word: str) -> bool:
    """Whether a string in lower case is a word in PropBank's lexicon or in BERT's vocabulary."""
    return word in _facts()["lemmas"] or word in _listed("other_words")


def function_of(roleset: str | None, number: int) -> str | None:
    """Returns the function tag, such as "GOL", of one of a PropBank roleset's numbered roles."""
    return _facts()["functions"].get(roleset, {}).get(str(number))


def lemma_of(word: str) -> str:
    """Returns a word's lemma; or if none is known, the word in lower case."""
    return _facts()["lemmas"].get(word.lower(), word.lower())


def forms_of(lemma: str) -> tuple[str, ...]:
    """Returns the words whose `lemma_of` is this one, itself included."""
    return tuple(sorted({lemma, *_forms().get(lemma, ())}))


def singular_of(noun: str) -> str:
    """Returns the singular of a regular plural that PropBank knows; any other noun, as it is."""
    known = _facts()["event_shares"]
    if noun in known or not noun.endswith("s"):
        return noun
    return next((form for form in (noun[:-1], noun[:-2], noun[:-3] + "y") if form in known), noun)


def event_share(noun: str) -> float | None:
    """Returns how often a singular noun names an act, event or process in WordNet's counts."""
    return _facts()["event_shares"].get(noun)


def is_animal(noun: str) -> bool:
    """Whether a singular noun mostly names an animal, in WordNet's counts."""
    return noun in _listed("animals")


def needs_an_object(lemma: str) -> bool:
    """Whether a verb takes an object, and in WordNet's counts mostly cannot stand alone."""
    return lemma in _listed("transitive")


@cache
def _forms() -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for word, lemma in _facts()["lemmas"].items():
        forms.setdefault(lemma, []).append(word)
    return forms


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_facts()[name])


@cache
def _facts() -> dict[str, Any]:
    return json.loads(gzip.decompress(ENGLISH.read_bytes()))
