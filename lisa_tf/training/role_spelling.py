"""Makes A0 and ARG0 one label in training, as they are one role in scoring."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lisa_tf.corpus import Sentence
from lisa_tf.corpus.tags import long_spelling, short_spelling
from lisa_tf.storage.saved import read_manifest

logger = logging.getLogger(__name__)

Spelling = Callable[[str], str]


class RoleSpelling:
    """Respells roles the way a trained model has them, or else the way the data first does.

    Args:
        model: The folder of the saved model that training goes on from, if any.
    """

    def __init__(self, model: Path | None) -> None:
        self._spelling: Spelling | None = None
        self._roles: dict[str, str] = {}  # From a role in the data to its label.
        self._has_respelt = False
        for tag in _tags_in(read_manifest(model)["model"]) if model else ():
            self._decide_spelling(tag[2:])
            self._roles[tag[2:]] = tag[2:]  # A model that has both spellings keeps both.

    def respell(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Yields the sentences, with only their roles changed."""
        for sentence in sentences:
            frames = sentence.frames or ()
            # In order of appearance, so that the first role decides.
            tags = dict.fromkeys(tag for frame in frames for tag in frame.tags)
            tags |= dict.fromkeys(one.label for one in sentence.runners_up if one.kind == "tag")
            new = {tag: tag[:2] + self._label_of(tag[2:]) for tag in tags}
            if all(tag == label for tag, label in new.items()):
                yield sentence
            else:
                respelt = (replace(f, tags=tuple(new[tag] for tag in f.tags)) for f in frames)
                runners_up = (
                    one._replace(label=new[one.label]) if one.kind == "tag" else one
                    for one in sentence.runners_up
                )
                yield replace(sentence, frames=tuple(respelt), runners_up=tuple(runners_up))

    def _label_of(self, role: str) -> str:
        if role not in self._roles:
            self._decide_spelling(role)
            known = (r for r in _spellings_of(role) if self._roles.get(r) == r)
            label = next(known, _spell(role, self._spelling) if self._spelling else role)
            self._roles[role] = label
            if label != role and not self._has_respelt:
                self._has_respelt = True
                logger.info("The spellings of roles differ. Reading %s as %s, etc.", role, label)
        return self._roles[role]

    def _decide_spelling(self, role: str) -> None:
        long, short = _spellings_of(role)
        if self._spelling is None and long != short:
            self._spelling = long_spelling if role == long else short_spelling


def _spellings_of(role: str) -> tuple[str, str]:
    return _spell(role, long_spelling), _spell(role, short_spelling)


def _spell(role: str, spelling: Spelling) -> str:
    """In CoNLL-2009 a word may have several roles, as in A0|A1."""
    return "|".join(map(spelling, role.split("|")))


def _tags_in(config: Any) -> list[str]:
    """Returns the BIO tags of the first `Labels` in a model's Keras config."""
    if not isinstance(config, dict):
        return []
    if config.get("class_name") == "Labels":
        return config["config"]["tags"]
    return next(filter(None, map(_tags_in, config.values())), [])
