"""Finds the mentions and entities of a labelled document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lisa_tf.corpus.coreference import ENTITY_TYPES
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Document
from lisa_tf.documents.english import is_animal
from lisa_tf.documents.mentions import Entity, Mention, Speech
from lisa_tf.documents.spooled_sentences import hold
from lisa_tf.events.entities.chain import Chain
from lisa_tf.events.entities.decoding import find_chains
from lisa_tf.events.entities.features import PhraseTable
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.phrases import find_phrases
from lisa_tf.events.entities.turns import Turn, find_turns, with_speakers
from lisa_tf.events.entities.words import Kind
from lisa_tf.features.linker_inputs import LinkerInputs, Links, Thresholds

Link = Callable[[LinkerInputs], Links]
Records = tuple[tuple[Mention, ...], tuple[Entity, ...], tuple[Speech, ...]]


def link_entities(document: Document, link: Link, thresholds: Thresholds) -> Document:
    """Returns a document with its mentions, entities and quotations.

    Its sentences must be labelled, and have `vectors`. Those are dropped, to free their memory.
    """
    found = Candidates.of(document)
    records: Records = (), (), ()
    if any(phrase.kind != Kind.SPEAKER for phrase in found.phrases):
        records = to_records(found, found.run(link, found.vectors()), thresholds)
    mentions, entities, quotations = records
    sentences = hold(replace(sentence, vectors=None) for sentence in found.sentences)
    return replace(
        document, sentences=sentences, mentions=mentions, entities=entities, quotations=quotations
    )


@dataclass(frozen=True)
class Candidates:
    """All that is known of a document's entities before the linker runs."""

    sentences: Sequence[Sentence]
    phrases: Sequence[Phrase]
    turns: Sequence[Turn]

    @classmethod
    def of(cls, document: Document) -> "Candidates":
        """Finds the phrases and the turns of speech in a labelled document."""
        sentences = document.sentences or ()
        phrases = [p for number, s in enumerate(sentences) for p in find_phrases(s, number)]
        turns = find_turns(document)
        return cls(sentences, with_speakers(phrases, turns), turns)

    def table(self) -> PhraseTable:
        """Returns their features."""
        return PhraseTable(self.sentences, self.phrases, self.turns)

    def vectors(self) -> np.ndarray:
        """Returns `[phrases, width]`: the vector of each head word, or zeros for a speaker."""
        first = next(s.vectors for s in self.sentences if s.vectors is not None)
        vectors = np.zeros((len(self.phrases), *first.shape[1:]), first.dtype)
        for number, phrase in enumerate(self.phrases):
            if phrase.kind != Kind.SPEAKER:
                vectors[number] = self.sentences[phrase.sentence].vectors[phrase.head]
        return vectors

    def run(self, link: Link, vectors: np.ndarray) -> Links:
        """Runs the linker a window at a time, and returns its links by the phrases' numbers."""
        parts = []
        for phrases, context, inputs in self.table().windows(vectors):
            links = Links(*(np.asarray(values)[context:] for values in link(inputs)))
            antecedents = np.where(links.antecedents < 0, -1, phrases[links.antecedents]).astype(
                np.int32
            )
            parts.append(links._replace(antecedents=antecedents))
        return Links(*map(np.concatenate, zip(*parts, strict=True)))


def to_records(found: Candidates, links: Links, thresholds: Thresholds) -> Records:
    """Decides the chains, and returns a document's mentions, entities and quotations."""
    chains = find_chains(found.sentences, found.phrases, found.turns, links, thresholds)
    for chain in chains:
        if chain and chain.members:
            labels = [member.label if (member := chains[n]) else "" for n in chain.members]
            chain.label = "; ".join(dict.fromkeys(labels)) if all(labels) else ""

    # A group or a speaker has no head word of its own, and so is not listed as a mention.
    listed = [n for n, p in enumerate(found.phrases) if p.kind not in (Kind.GROUP, Kind.SPEAKER)]
    speakers = {p.turn: chains[n] for n, p in enumerate(found.phrases) if p.kind == Kind.SPEAKER}
    mentions_of: dict[Chain, list[int]] = {}
    for index, number in enumerate(listed):
        if (chain := chains[number]) and chain.label:
            mentions_of.setdefault(chain, []).append(index)
    for chain in speakers.values():
        if chain and chain.label:
            mentions_of.setdefault(chain, [])
    indices: dict[Chain | None, int] = {chain: index for index, chain in enumerate(mentions_of)}

    links = links._replace(types=_with_animals(found.phrases, links.types))
    types = _types_of(chains, indices, links)
    entities = tuple(
        Entity(chain.label, types[indices[chain]], tuple(mentions))
        for chain, mentions in mentions_of.items()
    )
    own_types = _likeliest(links.types)
    mentions = []
    for number in listed:
        phrase, entity = found.phrases[number], indices.get(chains[number])
        type_ = own_types[number] if entity is None else types[entity]
        type_ = None if phrase.is_dummy else type_
        mentions.append(
            Mention(phrase.sentence, phrase.head, phrase.start, phrase.end, entity, type_)
        )

    speeches = tuple(
        Speech(*quoted.characters, indices.get(speakers[number]))
        for number, turn in enumerate(found.turns)
        for quoted in turn.quotations
    )
    return tuple(mentions), entities, speeches


def _with_animals(phrases: Sequence[Phrase], types: np.ndarray) -> np.ndarray:
    """Moves the probability of "person" to "animal" for a common noun that names an animal.

    The linker's corpora have few animals, so it takes most that act for people.
    """
    person, animal = map(ENTITY_TYPES.index, ("person", "animal"))
    rows = [n for n, p in enumerate(phrases) if p.kind == Kind.NOUN and is_animal(p.label)]
    types = types.copy()
    types[rows, animal] += types[rows, person]
    types[rows, person] = 0
    return types


def _types_of(
    chains: Sequence[Chain | None], indices: dict[Chain | None, int], links: Links
) -> list[str | None]:
    """Returns each entity's type: the likeliest, summed over all of its phrases."""
    totals = np.zeros((len(indices) + 1, len(ENTITY_TYPES)), np.float32)
    np.add.at(totals, [indices.get(chain, -1) for chain in chains], links.types)
    return _likeliest(totals[:-1])


def _likeliest(types: np.ndarray) -> list[str | None]:
    """Names the best of each row. A linker that knows no types gives rows of zeros."""
    best = zip(types.argmax(1).tolist(), types.max(1).tolist(), strict=True)
    return [ENTITY_TYPES[index] if chance else None for index, chance in best]
