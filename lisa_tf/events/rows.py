"""Writes each event of a labelled document as a row."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.documents.document import Document
from lisa_tf.documents.english import function_of, lemma_of
from lisa_tf.events.drafts import Draft
from lisa_tf.events.entities.cells import ENTITY_COLUMNS, EntityCells
from lisa_tf.events.finding import find_events
from lisa_tf.events.phrases import Phrase

Event = dict[str, Any]

# By a modifier's label, or by the function tag that the roleset gives a number.
_COLUMN_OF = {
    **{"GOL": "goal", "MNR": "manner", "LOC": "place", "DIR": "direction", "SRC": "direction"},
    **{"TMP": "time", "CAU": "cause", "PRP": "purpose", "PNC": "purpose", "PRD": "attribute"},
}
ROLE_COLUMNS = (*dict.fromkeys(_COLUMN_OF.values()), "other")
COLUMNS = (
    *("id", "file", "sentence", "event", "predicate", "start", "end", "lemma", "roleset"),
    *("meaning", "kind", "voice", "negated", "status", "source", "modal", "within"),
    *("agent", "patient", "agent_head", "patient_head", *ENTITY_COLUMNS),
    *(*ROLE_COLUMNS, "score", "text"),
)
COLUMN_TYPES: dict[str, type] = {
    **dict.fromkeys(COLUMNS, str),
    **dict.fromkeys(("sentence", "event", "start", "end", "within"), int),
    **{"id": object, "negated": bool, "score": float},
}
"""The type of each column's cells, any of which may be `None`. An id has the caller's own type."""


def events_of(
    document: Document, meanings: Meanings | None = None, arguments: bool = False
) -> list[Event]:
    """Returns the rows of a labelled document: `COLUMNS`, and then the document's metadata.

    Args:
        arguments: Add to each row a list of them, as `--format jsonl` does.
    """
    return list(stream_events(document, meanings, arguments))


def stream_events(
    document: Document, meanings: Meanings | None = None, arguments: bool = False
) -> Iterator[Event]:
    """Yields what `events_of` returns, so that a novel's rows need not all be in memory."""
    meanings = meanings or Meanings()
    entities = EntityCells(document) if document.mentions else None
    first = 0  # The number of the sentence's first event.
    for drafts in find_events(document):
        for number, draft in enumerate(drafts, first):
            row = _row_of(draft, meanings)
            within = None if draft.within is None else first + draft.within
            row.update(id=document.id, file=document.file, event=number, within=within)
            if entities:
                row.update(entities.of(draft, row["start"]))
            if arguments:
                row["arguments"] = [_describe(a, draft, meanings) for a in draft.arguments]
            yield {**row, **document.metadata}
        first += len(drafts)


def _row_of(draft: Draft, meanings: Meanings) -> Event:
    syntax, frame, word = draft.syntax, draft.frame, draft.frame.predicate
    kind = syntax.kinds[word] if syntax.sentence.pos else None
    lemma = frame.roleset.rpartition(".")[0] if frame.roleset else frame.lemma
    start, end = syntax.offsets[word]
    origin = syntax.sentence.start or 0
    row: Event = dict.fromkeys(COLUMNS)
    cells = defaultdict(list)
    for argument in draft.arguments:
        if column := _column_of(argument.role, draft):
            cells[column].append(argument.text())
        if column in ("agent", "patient"):
            cells[f"{column}_head"].append(argument.head_text())
    row.update((column, "; ".join(texts)) for column, texts in cells.items())
    row.update(
        sentence=syntax.number,
        predicate=syntax.text[start:end],
        start=origin + start,
        end=origin + end,
        lemma=(lemma or lemma_of(syntax.words[word])).replace("_", " "),
        roleset=frame.roleset,
        meaning=meanings.of_roleset(frame.roleset),
        kind=kind,
        negated=draft.stance.negated,
        status=draft.stance.status,
        source=draft.stance.source.text() if draft.stance.source else None,
        modal="; ".join(draft.modals) or None,
        score=None if frame.score is None else round(frame.score, 3),
        text=syntax.text,
    )
    if kind == "verb":
        row["voice"] = "passive" if syntax.is_passive(word) else "active"
    return row


def _describe(argument: Phrase, draft: Draft, meanings: Meanings) -> dict[str, Any]:
    start, end = argument.characters()
    return {
        "role": argument.role,
        "description": meanings.of_role(draft.frame.roleset, argument.role),
        "text": argument.text(),
        "head": argument.head_text(),
        "start": start,
        "end": end,
    }


def _column_of(role: str, draft: Draft) -> str | None:
    """A negation and a modal have none, since their columns come from the event's stance."""
    if role in ("ARGM-NEG", "ARGM-MOD"):
        return None
    if role in ("ARG0", draft.patient_role):
        return "agent" if role == "ARG0" else "patient"
    label = function_of(draft.frame.roleset, int(role[3:])) if role[3:].isdecimal() else role[5:]
    return _COLUMN_OF.get(label or "", "other")
