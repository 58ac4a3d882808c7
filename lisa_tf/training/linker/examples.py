"""Turns an annotated text, as the frozen model has labelled it, into the linker's examples."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from lisa_tf.corpus.coreference import ENTITY_TYPES, CoreferenceText
from lisa_tf.events.entities.linking import Candidates
from lisa_tf.events.entities.words import NOUNS, THIRD_PERSON, Kind
from lisa_tf.features.linker_inputs import LinkerInputs
from lisa_tf.scoring.entities.alignment import match_mentions, match_quotation

UNKNOWN = -1
_UNMARKED = -2  # In a chain that the corpus does not mark, and so in none of those that it does.


class Targets(NamedTuple):
    """What the linker should say of each phrase of a window.

    Attributes:
        right: bool `[phrases, 1 + CANDIDATES]`: the right links. The first is no link.
        known: Likewise: those that are known to be right or to be wrong. It is false throughout
            for a phrase that is not to be learned from.
        is_noun: Likewise: the candidates that are nouns or names.
        is_pronoun: bool `[phrases]`: it is a third-person pronoun or a speaker.
        types: int32 `[phrases]`: an index in `ENTITY_TYPES`, or `UNKNOWN`.
        feminine: int32 `[phrases]`: 1 if its chain has "she", 0 if "he", or else `UNKNOWN`.
    """

    right: Any
    known: Any
    is_noun: Any
    is_pronoun: Any
    types: Any
    feminine: Any


Example = tuple[LinkerInputs, Targets]


def make_examples(
    text: CoreferenceText, found: Candidates, states: np.ndarray
) -> Iterator[Example]:
    """Yields one for each window of a document.

    Args:
        states: `[phrases, width]`: the encoder's, at the head of each phrase.
    """
    matches, table = match_mentions(found, text), found.table()
    entities = [match.referent if match else None for match in matches]
    _add_speakers(entities, found, text)
    chains = _number_chains(entities, table.is_speaker, text)
    types = np.array([ENTITY_TYPES.index(m.type) if m and m.type else UNKNOWN for m in matches])
    is_noun = np.isin(table.kind, NOUNS)
    is_pronoun = np.isin(table.kind, (*THIRD_PERSON, Kind.SPEAKER))
    has_he, has_she = (
        np.isin(chains, chains[(table.kind == kind) & (chains >= 0)])
        for kind in (Kind.HE, Kind.SHE)
    )
    feminine = np.where(is_noun & (has_he != has_she), has_she, UNKNOWN)

    for rows, context, inputs in table.windows(states):
        is_own = np.arange(len(rows)) >= context
        exists, candidates = inputs.candidates >= 0, rows[inputs.candidates]
        is_taught = is_own & (chains[rows] >= 0) & table.needs_link[rows]
        right = exists & (chains[candidates] == chains[rows, None])
        known = exists & (chains[candidates] != UNKNOWN)
        targets = Targets(
            np.column_stack([~right.any(1), right]),
            np.column_stack([is_taught, known & is_taught[:, None]]),
            np.column_stack([np.zeros(len(rows), bool), is_noun[candidates]]),
            is_pronoun[rows],
            np.where(is_own, types[rows], UNKNOWN).astype(np.int32),
            np.where(is_own, feminine[rows], UNKNOWN).astype(np.int32),
        )
        yield inputs, targets


def join_examples(examples: Sequence[Example]) -> Example:
    """Returns a batch: the examples end to end, with no padding."""
    parts, start = [], 0
    for inputs, _ in examples:
        candidates = np.where(inputs.candidates < 0, -1, inputs.candidates + start)
        parts.append(inputs._replace(candidates=candidates))
        start += len(candidates)
    targets = zip(*(targets for _, targets in examples), strict=True)
    return (
        LinkerInputs(*map(np.concatenate, zip(*parts, strict=True))),
        Targets(*map(np.concatenate, targets)),
    )


def _add_speakers(entities: list[str | None], found: Candidates, text: CoreferenceText) -> None:
    """Gives each speaker the chain that the corpus says, or else that of "I" in the turn."""
    of_turn = {
        phrase.turn: entity
        for phrase, entity in zip(found.phrases, entities, strict=True)
        if phrase.kind == Kind.I
    }
    for number, phrase in enumerate(found.phrases):
        if phrase.kind == Kind.SPEAKER:
            quoted = found.turns[phrase.turn].quotations[0]
            marked = match_quotation(text.quotations, *quoted.characters)
            entities[number] = marked.speaker if marked else of_turn.get(phrase.turn)


def _number_chains(
    entities: Sequence[str | None], is_speaker: np.ndarray, text: CoreferenceText
) -> np.ndarray:
    """Returns each phrase's chain as a number from 0, or as `UNKNOWN` or `_UNMARKED`."""
    numbers: dict[str | None, int] = {None: UNKNOWN}
    chains = np.array([numbers.setdefault(entity, len(numbers)) for entity in entities])
    alone = len(numbers) + np.arange(len(chains))
    meanings: dict[str, Any] = {"nothing": alone, "other": _UNMARKED, "unknown": UNKNOWN}
    return np.where((chains == UNKNOWN) & ~is_speaker, meanings[text.unmarked], chains)
