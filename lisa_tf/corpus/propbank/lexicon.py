"""The facts of PropBank's frame files, and the rolesets that they offer for each word."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

VERB, NOUN, ADJECTIVE = "v", "n", "j"
LIGHT_VERB, UNKNOWN_SENSE = "LV", "XX"
PARTICLES = frozenset(
    """aback about across after against ahead along apart around aside at away back behind by down
    for forth forward from in into of off on onto out over round through to together under up upon
    with""".split()  # noqa: SIM905
)

Seen = tuple[str, str, str]
"""A predicate's word in lower case, its lemma and its sense, as in `Labels.rolesets`."""


class Roleset(NamedTuple):
    """One sense of a predicate.

    Attributes:
        name: Such as `turn_off.07`.
        roles: The function tag of each role number, such as `{0: "PAG"}`; `None` if unknown.
        aliases: Its spellings, each with a part of speech, such as `("turn_off", "v")`.
    """

    name: str
    roles: Mapping[int, str] | None = None
    aliases: Sequence[tuple[str, str]] = ()


class Candidate(NamedTuple):
    """A roleset that a word may have.

    Attributes:
        companion: A word that the sentence must hold too, usually a particle; or "".
        pos: The part of speech that the word has then; "" if only training data offers it.
    """

    roleset: str
    companion: str
    pos: str


@dataclass(frozen=True)
class Lexicon:
    """Rolesets, and the inflections that lead to them. `frame_files.py` builds one.

    Attributes:
        inflections: From a lemma and its part of speech to its other forms.
    """

    rolesets: Sequence[Roleset]
    inflections: Mapping[tuple[str, str], Sequence[str]]

    @cached_property
    def candidates(self) -> dict[str, list[Candidate]]:
        """The candidates of every word that has any, in lower case."""
        offers = defaultdict(list)
        for roleset in self.rolesets:
            for alias, pos in roleset.aliases:
                for head, companion in heads_of(alias):
                    for word in self._forms(head, pos):
                        offers[word].append(Candidate(roleset.name, companion, pos))
        return dict(offers)

    @cached_property
    def lemmas(self) -> dict[str, str]:
        """The lemma of every inflected form. Verbs come before other parts of speech."""
        entries = sorted(self.inflections.items(), key=lambda entry: entry[0][1] == VERB)
        return {form: lemma for (lemma, _), forms in entries for form in forms}

    def offers(self, word: str, roleset: str) -> bool:
        """Whether `roleset` is among the candidates of a word in lower case."""
        return any(candidate.roleset == roleset for candidate in self.candidates.get(word, ()))

    def missing(self, seen: Iterable[Seen]) -> list[Seen]:
        """Returns what training data adds: misspellings, light verbs, rolesets of its own."""
        return [
            (word, lemma, sense)
            for word, lemma, sense in seen
            if sense != UNKNOWN_SENSE and not self.offers(word, f"{lemma}.{sense}")
        ]

    def extended(self, seen: Iterable[Seen]) -> tuple[list[Roleset], dict[str, list[Candidate]]]:
        """Returns the rolesets and the candidates, each followed by those that `seen` adds."""
        rolesets = {roleset.name: roleset for roleset in self.rolesets}
        candidates = dict(self.candidates)
        for word, lemma, sense in self.missing(seen):
            name = f"{lemma}.{sense}"
            rolesets.setdefault(name, Roleset(name, {} if sense == LIGHT_VERB else None))
            head, _, particle = lemma.partition("_")
            # "rollback" already contains its particle, so the sentence needs no other.
            companion = particle if particle in PARTICLES and particle not in word else ""
            forms = self._forms(head, VERB)
            for form in forms if word in forms else [word]:
                candidates[form] = [*candidates.get(form, ()), Candidate(name, companion, "")]
        return list(rolesets.values()), candidates

    def get_config(self) -> dict[str, Any]:
        """Returns two strings with a line for each entry, since Keras saves long lists slowly."""
        return {
            "rolesets": "\n".join(map(_format_roleset, self.rolesets)),
            # A form that starts with its lemma, as most do, has ~ in place of it.
            "inflections": "\n".join(
                " ".join([lemma, pos, *(_abbreviate(form, lemma) for form in forms)])
                for (lemma, pos), forms in self.inflections.items()
            ),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Reverses `get_config`."""
        inflections = {
            (lemma, pos): tuple(form.replace("~", lemma) for form in forms)
            for lemma, pos, *forms in map(str.split, config["inflections"].splitlines())
        }
        return cls(list(map(_parse_roleset, config["rolesets"].splitlines())), inflections)

    def _forms(self, lemma: str, pos: str) -> list[str]:
        return [lemma, *self.inflections.get((lemma, pos), ())]


def heads_of(alias: str) -> Iterator[tuple[str, str]]:
    """Yields each word of an alias that could be marked as the predicate, with its companion.

    `turn_off` is marked on "turn", `in_love` on "love", and `cherry_pick` on either word.
    """
    words = re.split("[_-]", alias)
    if "_" not in alias:
        yield alias, ""
    if len(words) > 1 and words[0] and words[-1]:
        first, last = words[0], words[-1]
        if first not in PARTICLES:
            yield first, words[1] if last in PARTICLES else last
        if last not in PARTICLES:
            yield last, first


def _abbreviate(form: str, lemma: str) -> str:
    return "~" + form.removeprefix(lemma) if form.startswith(lemma) else form


def _format_roleset(roleset: Roleset) -> str:
    """Returns a line such as `turn_off.07 0PAG,1PPT v:turn_off`."""
    roles = ",".join(f"{number}{tag}" for number, tag in (roleset.roles or {}).items()) or "-"
    aliases = (f"{pos}:{alias}" for alias, pos in roleset.aliases)
    return " ".join([roleset.name, "?" if roleset.roles is None else roles, *aliases])


def _parse_roleset(line: str) -> Roleset:
    name, cell, *aliases = line.split()
    roles = {int(role[0]): role[1:] for role in cell.split(",") if role[0].isdecimal()}
    return Roleset(name, None if cell == "?" else roles, tuple((a[2:], a[0]) for a in aliases))
