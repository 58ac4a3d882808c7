"""Scores the entities that a model finds in raw texts. docs/entities.md defines each figure."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from lisa_tf.corpus.coreference import CoreferenceText, GoldMention
from lisa_tf.documents.document import Document
from lisa_tf.documents.mentions import Mention
from lisa_tf.events.entities.cells import EntityCells
from lisa_tf.events.entities.linking import Candidates
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.words import NOUNS, THIRD_PERSON, Kind
from lisa_tf.events.finding import find_events
from lisa_tf.events.quotations import Place
from lisa_tf.scoring.entities.alignment import match_mentions
from lisa_tf.scoring.entities.coreference import conll_f1, count_coreference

# Each figure's numerator and denominator, by their names in `EntityScores.counts`.
_RATIOS = {
    "pronouns.precision": ("pronouns right", "pronouns named"),
    "pronouns.recall": ("pronouns right", "pronouns with a noun"),
    "nouns.precision": ("nouns right", "nouns renamed"),
    "types.accuracy": ("types right", "typed mentions found"),
    "mentions.recall": ("mentions found", "mentions"),
    "speakers.accuracy": ("speakers right", "quotations"),
    "speakers.precision": ("speakers right", "speakers named"),
}


def score_entities(
    texts: Iterable[CoreferenceText], documents: Iterable[Document]
) -> "EntityScores":
    """Scores linked documents against the annotation of the same texts."""
    scores = EntityScores()
    for text, document in zip(texts, documents, strict=True):
        cells = EntityCells(document)
        participants = {
            (mention.sentence, mention.head)
            for drafts in find_events(document)
            for draft in drafts
            for phrase in (draft.agent, draft.patient)
            for mention in cells.mentions_in(phrase)
        }
        scores.add(text, document, participants)
    return scores


class EntityScores:
    """Adds up the counts of a corpus, one document at a time."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self._coreference = np.zeros((3, 2, 2))

    def add(
        self, text: CoreferenceText, document: Document, participants: Collection[Place]
    ) -> None:
        """Compares a labelled document with its annotation.

        Args:
            participants: The head words of its events' agents and patients.
        """
        pairing = _Pairing(text, document)
        self.counts["mentions"] += len(text.mentions)
        self.counts["mentions found"] += sum(map(bool, pairing.matches))
        for phrase, mention, gold in pairing.mentions:
            name = pairing.name_of(mention.entity)
            if gold and gold.type:
                self.counts["typed mentions found"] += 1
                self.counts["types right"] += mention.type == gold.type
            if not gold and text.unmarked != "nothing":
                continue
            chain = gold.referent if gold else None
            if phrase.kind in THIRD_PERSON and (phrase.sentence, phrase.head) in participants:
                self.counts["pronouns with a noun"] += chain in pairing.with_nouns
                self.counts["pronouns named"] += bool(name)
                self.counts["pronouns right"] += pairing.is_name_of(name, chain)
            elif phrase.kind in (Kind.NAME, Kind.NOUN) and name and name not in phrase.label:
                self.counts["nouns renamed"] += 1
                self.counts["nouns right"] += pairing.is_name_of(name, chain)
        for quotation in text.quotations:
            middle = (quotation.start + quotation.end) // 2
            found = (q.speaker for q in document.quotations or () if q.start <= middle < q.end)
            name = pairing.name_of(next(found, None))
            self.counts["quotations"] += 1
            self.counts["speakers named"] += bool(name)
            self.counts["speakers right"] += pairing.is_name_of(name, quotation.speaker)
        if text.unmarked != "unknown":
            self._coreference += count_coreference(*pairing.chains())

    def figures(self) -> dict[str, float]:
        """Returns, in percent, each figure that the corpus has the annotation for."""
        figures = {
            name: 100 * self.counts[right] / self.counts[total]
            for name, (right, total) in _RATIOS.items()
            if self.counts[total]
        }
        if self._coreference.any():
            figures["conll.f1"] = 100 * conll_f1(self._coreference)
        return figures

    def lines(self) -> list[str]:
        """Returns the figures as a table, each with what it counts."""
        lines = []
        for name, figure in self.figures().items():
            counts = " of ".join(f"{self.counts[key]:,} {key}" for key in _RATIOS.get(name, ()))
            lines.append(f"  {name:20} {figure:5.1f}  {counts}".rstrip())
        return lines


class _Pairing:
    """A document's mentions, each with the marked mention that has the same head."""

    def __init__(self, text: CoreferenceText, document: Document) -> None:
        self._text, self._entities = text, document.entities or ()
        found = Candidates.of(document)
        self.matches = match_mentions(found, text)
        at = {(mention.sentence, mention.head): mention for mention in document.mentions or ()}
        self.mentions: list[tuple[Phrase, Mention, GoldMention | None]] = []
        # For each marked chain, what its nouns and its names would be called by themselves.
        self._nouns: dict[str | None, set[str]] = defaultdict(set)
        self._names: dict[str | None, set[str]] = defaultdict(set)
        self.with_nouns: set[str] = set()
        for phrase, gold in zip(found.phrases, self.matches, strict=True):
            label = phrase.label
            if phrase.members:
                members = (at[phrase.sentence, head].entity for head in phrase.members)
                label = "; ".join(dict.fromkeys(map(self.name_of, members)))
            elif phrase.kind != Kind.SPEAKER:
                self.mentions.append((phrase, at[phrase.sentence, phrase.head], gold))
            if gold and label and not (phrase.kind == Kind.I and phrase.turn >= 0):
                chain = gold.referent
                (self._names if phrase.kind == Kind.NAME else self._nouns)[chain].add(label)
                if phrase.kind in NOUNS:
                    self.with_nouns.add(chain)

    def name_of(self, entity: int | None) -> str:
        return "" if entity is None else self._entities[entity].name

    def is_name_of(self, name: str, chain: str | None) -> bool:
        """Whether a noun of a marked chain has this name, perhaps with a title or more besides."""
        if not (name and chain):
            return False
        within = (f" {name} ".lower() in f" {own} ".lower() for own in self._names[chain])
        return name in self._nouns[chain] or any(within)

    def chains(self) -> tuple[Sequence[list], Sequence[list]]:
        """Returns the marked chains and the predicted ones, with singletons."""
        gold, predicted = defaultdict(list), defaultdict(list)
        for marked in self._text.mentions:
            gold[marked.entity].append(marked)
        # Where a corpus marks only some types of entity, the others are not held against us.
        types = {marked.type for marked in self._text.mentions}
        for number, (_, mention, match) in enumerate(self.mentions):
            if match or self._text.unmarked == "nothing" or mention.type in types - {"object"}:
                key = -1 - number if mention.entity is None else mention.entity
                predicted[key].append(match or mention)
        return list(gold.values()), list(predicted.values())
