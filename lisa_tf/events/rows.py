"""Writes each event of a labelled sentence as a row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import kind_of
from lisa_tf.documents.document import Document
from lisa_tf.documents.english import function_of, lemma_of
from lisa_tf.events.merging import Argument, Draft, draft_events
from lisa_tf.events.tree_queries import Syntax

Event = dict[str, Any]

# By a modifier's label, or by the function tag that the roleset gives a number.
_COLUMN_OF = {
    **{"GOL": "goal", "MNR": "manner", "LOC": "place", "DIR": "direction", "SRC": "direction"},
    **{"TMP": "time", "CAU": "cause", "PRP": "purpose", "PNC": "purpose", "PRD": "attribute"},
}
_OWN_COLUMNS = {"ARG0": "agent", "ARG1": "patient", "ARGM-NEG": "negated", "ARGM-MOD": "modal"}
ROLE_COLUMNS = (*dict.fromkeys(_COLUMN_OF.values()), "other")
COLUMNS = (
    *(
        "id",
        "file",
        "sentence",
        "event",
        "predicate",
        "start",
        "end",
        "lemma",
        "roleset",
        "meaning",
    ),
    *("kind", "voice", "negated", "status", "source", "modal", "within"),
    *("agent", "patient", "agent_head", "patient_head", *ROLE_COLUMNS, "score", "text"),
)
COLUMN_TYPES: dict[str, type] = {
    **dict.fromkeys(COLUMNS, str),
    **dict.fromkeys(("sentence", "event", "start", "end", "within"), int),
    **{"id": object, "negated": bool, "score": float},
}
"""The type of each column's cells, any of which may be `None`. An id has the caller's own type."""
_MODALS = {
    **{"wo": "will", "'ll": "will", "ll": "will", "ca": "can", "sha": "shall", "'d": "would"},
    **dict.fromkeys(("have", "has", "had", "having", "'ve", "got"), "have to"),
    **dict.fromkeys(("going", "gon"), "going to"),
    **{"used": "used to", "ought": "ought to"},
}


def events_of(
    document: Document, meanings: Meanings | None = None, arguments: bool = False
) -> list[Event]:
    """Returns the rows of a labelled document: `COLUMNS`, and then the document's metadata."""
    rows = to_events(document.sentences or (), meanings, arguments)
    return [{**row, "id": document.id, "file": document.file, **document.metadata} for row in rows]


def to_events(
    sentences: Iterable[Sentence], meanings: Meanings | None = None, arguments: bool = False
) -> Iterator[Event]:
    """Yields the events of labelled sentences. Numbers start again with each `document`.

    Args:
        arguments: Add to each row a list of them, as `--format jsonl` does.
    """
    for _, document in groupby(sentences, lambda sentence: sentence.document):
        first = 0
        for number, sentence in enumerate(document):
            writer = _Writer(sentence, meanings or Meanings())
            drafts = draft_events(sentence, writer.syntax)
            for own, draft in enumerate(drafts):
                row = writer.row(draft)
                within = None if draft.within is None else first + draft.within
                row.update(id=sentence.id, sentence=number, event=first + own, within=within)
                if arguments:
                    row["arguments"] = [writer.describe(a, draft) for a in draft.arguments]
                yield row
            first += len(drafts)


class _Writer:
    def __init__(self, sentence: Sentence, meanings: Meanings) -> None:
        if sentence.offsets is None:
            ends = accumulate(len(word) + 1 for word in sentence.words)
            pairs = zip(ends, sentence.words, strict=True)
            offsets = tuple((end - 1 - len(word), end - 1) for end, word in pairs)
            sentence = replace(sentence, text=" ".join(sentence.words), offsets=offsets)
        self.syntax = Syntax(sentence)
        self._sentence = sentence
        self._offsets = sentence.offsets or ()
        self._meanings = meanings

    def row(self, draft: Draft) -> Event:
        frame, word = draft.frame, draft.frame.predicate
        kind = kind_of(self.syntax.tags[word]) if self._sentence.pos else None
        lemma = frame.roleset.rpartition(".")[0] if frame.roleset else frame.lemma
        row: Event = dict.fromkeys(COLUMNS)
        row.update(self._characters(word, word + 1))
        cells = defaultdict(list)
        for argument in draft.arguments:
            column = _column_of(argument.role, frame.roleset)
            text = self._text(argument)
            if column == "modal":
                text = text.lower().replace("\u2019", "'")
                text = _MODALS.get(text, text)
            elif column in ("agent", "patient"):
                cells[f"{column}_head"].append(self._head(argument))
            cells[column].append(text)
        row.update((column, "; ".join(texts)) for column, texts in cells.items())
        row.update(
            predicate=self._sentence.text_of(word, word + 1),
            lemma=(lemma or lemma_of(self._sentence.words[word])).replace("_", " "),
            roleset=frame.roleset,
            meaning=self._meanings.of_roleset(frame.roleset),
            kind=kind,
            negated="negated" in cells,
            score=None if frame.score is None else round(frame.score, 3),
            text=self._sentence.text,
        )
        if kind == "verb":
            row["voice"] = "passive" if self.syntax.is_passive(word) else "active"
        return row

    def describe(self, argument: Argument, draft: Draft) -> dict[str, Any]:
        """An interrupted argument's characters run from its first word to its last."""
        return {
            "role": argument.role,
            "description": self._meanings.of_role(draft.frame.roleset, argument.role),
            "text": self._text(argument),
            "head": self._head(argument),
            **self._characters(argument.spans[0].start, argument.spans[-1].end),
        }

    def _characters(self, start: int, end: int) -> dict[str, int]:
        origin = self._sentence.start or 0
        return {
            "start": origin + self._offsets[start][0],
            "end": origin + self._offsets[end - 1][1],
        }

    def _text(self, argument: Argument) -> str:
        return " ".join(self._tidy(span.start, span.end) for span in argument.spans)

    def _head(self, argument: Argument) -> str:
        span = argument.spans[0]
        return self._tidy(*self.syntax.name_at(self.syntax.head_of(span), span))

    def _tidy(self, start: int, end: int) -> str:
        """Returns words as the model read them, with a space wherever the text has a gap."""
        words, offsets, text = self._sentence.words, self._offsets, self._sentence.text or ""
        parts = [words[start]]
        for word in range(start + 1, end):
            gap = text[offsets[word - 1][1] : offsets[word][0]]
            is_joined = not gap or ("\n" in gap and words[word - 1] == "-")
            parts += [words[word]] if is_joined else [" ", words[word]]
        return "".join(parts)


def _column_of(role: str, roleset: str | None) -> str:
    label = function_of(roleset, int(role[3:])) if role[3:].isdecimal() else role[5:]
    return _OWN_COLUMNS.get(role) or _COLUMN_OF.get(label or "", "other")
