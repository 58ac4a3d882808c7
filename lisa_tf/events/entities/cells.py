"""Fills the entity columns of a row from its document's mentions and quotations."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from lisa_tf.documents.document import Document
from lisa_tf.documents.mentions import Mention, Speech
from lisa_tf.events.drafts import Draft
from lisa_tf.events.phrases import Phrase
from lisa_tf.events.tree_queries import SUBJECTS

ENTITY_COLUMNS = ("agent_entity", "patient_entity", "source_entity", "agent_type", "patient_type")


class EntityCells:
    """Looks up the entities of a document that has been linked."""

    def __init__(self, document: Document) -> None:
        self._entities = document.entities or ()
        self._mentions = {(m.sentence, m.head): m for m in document.mentions or ()}
        self._speeches = document.quotations or ()
        self._starts = [speech.start for speech in self._speeches]

    def of(self, draft: Draft, start: int) -> dict[str, str | None]:
        """Returns the cells of an event whose predicate is at character `start` of the document."""
        cells: dict[str, str | None] = dict.fromkeys(ENTITY_COLUMNS)
        for column, phrase in (("agent", draft.agent), ("patient", draft.patient)):
            if phrase is None:
                continue
            mentions = list(self.mentions_in(phrase))
            cells[f"{column}_entity"] = self._name(mention.entity for mention in mentions)
            cells[f"{column}_type"] = _joined(
                mention.type
                for mention in mentions
                # "He" is a person whoever he is, but the type of an unknown "it" is a guess.
                if mention.entity is not None or mention.type == "person"
            )
        source, speech = draft.stance.source, self._speech_at(start)
        if not (source or speech):
            return cells
        written = self._name(mention.entity for mention in self.mentions_in(source))
        # A source within a quotation is someone whom the speaker cites.
        is_spoken = speech and not (source and speech.start <= source.characters()[0] < speech.end)
        cells["source_entity"] = self._name([speech.speaker]) if speech and is_spoken else written
        if written and cells["source_entity"] and cells["source_entity"] != written:
            cells["source"] = None  # It was taken over from an earlier turn of the dialogue.
        return cells

    def mentions_in(self, phrase: Phrase | None) -> Iterator[Mention]:
        """Yields the mention of each conjunct of a participant. A clause has none."""
        if phrase is None:
            return
        syntax = phrase.syntax
        for head in phrase.heads():
            parts_of_a_clause = syntax.children(head.word, "cop", *SUBJECTS)
            if not any(phrase.covers(syntax, word) for word in parts_of_a_clause):
                words = (head.word, *range(head.start, head.end))
                found = (self._mentions.get((syntax.number, word)) for word in words)
                if mention := next(filter(None, found), None):
                    yield mention

    def _name(self, entities: Iterable[int | None]) -> str | None:
        return _joined(self._entities[index].name for index in entities if index is not None)

    def _speech_at(self, offset: int) -> Speech | None:
        index = bisect_right(self._starts, offset) - 1
        return self._speeches[index] if index >= 0 and offset < self._speeches[index].end else None


def _joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, values))) or None
