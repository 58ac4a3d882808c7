"""Facts about English, from the bundled model's own tables, for use beside any model."""

from functools import cache
from typing import Any

from lisa_tf.features.lexicon import Lexicon
from lisa_tf.storage.finding import BUNDLED, BUNDLED_FOLDERS
from lisa_tf.storage.saved import read_manifest


def is_word(word: str) -> bool:
    """Whether a string in lower case is a form in the lexicon, or a whole piece of the encoder."""
    return word in _words()


def function_of(roleset: str | None, number: int) -> str | None:
    """Returns the function tag, such as "GOL", of one of a PropBank roleset's numbered roles."""
    return _functions().get(roleset or "", {}).get(number)


def lemma_of(word: str) -> str:
    """Returns a word's lemma; or if none is known, the word in lower case."""
    return _lexicon().lemmas.get(word.lower(), word.lower())


@cache
def _words() -> frozenset[str]:
    splitter = _config()["embedder"]["config"]["parts"][0]["config"]["splitter"]["config"]
    lemmas = _lexicon().lemmas
    return frozenset([*splitter["pieces"], *lemmas, *lemmas.values()])


@cache
def _functions() -> dict[str, Any]:
    return {roleset.name: roleset.roles or {} for roleset in _lexicon().rolesets}


@cache
def _lexicon() -> Lexicon:
    return Lexicon.from_config(_config()["lexicon"]["config"])


def _config() -> dict[str, Any]:
    return read_manifest(BUNDLED_FOLDERS[BUNDLED])["model"]["config"]
