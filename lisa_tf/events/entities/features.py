"""Turns a document's phrases into the integers that the linker reads.

Each phrase gets `attributes` of its own, a list of earlier `candidates` that it may link to, and
for each of those a few dozen facts about the pair, as bits.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.turns import Turn
from lisa_tf.events.entities.words import Kind
from lisa_tf.features.linker_inputs import CANDIDATES, LinkerInputs

_RELATIONS = (
    *("nsubj", "nsubj:pass", "obj", "iobj", "obl", "obl:agent", "obl:unmarked", "nmod"),
    *("nmod:poss", "appos", "conj", "vocative", "expl", "root", "compound", "predicate", "xcomp"),
)
_RELATION_IDS = {relation: number for number, relation in enumerate(_RELATIONS, 1)}

_LOOKBACK = 160  # Candidates are chosen among this many phrases, and two repeats further back.
# How many phrases the linker scores at once. With their candidates, they fit in a request of 1 MB.
_WINDOW = 352

_STEPS = np.array([1, 2, 3, 5, 8, 13, 25])  # The edges of the buckets that counts fall into.
_PHRASE_DISTANCES = np.array([2, 3, 4, 5, 7, 10, 15, 23, 41])
_SENTENCE_DISTANCES = np.array([0, 1, 2, 3, 4, 7, 16])


def _remoteness() -> np.ndarray:
    """Returns `[kind, candidate's kind]`: how much further than it is a candidate should count.

    This only shortlists candidates, so that "she" sees people far back but few plural nouns.
    """
    table = np.ones((len(Kind), len(Kind)), np.float32)
    table[:, [Kind.I, Kind.WE, Kind.YOU, Kind.SPEAKER]] = 6
    people = [Kind.HE, Kind.SHE, Kind.YOU, Kind.SPEAKER]
    table[np.ix_(people, [Kind.IT, Kind.THEY, Kind.THIS, Kind.QUANTITY, Kind.GROUP, Kind.WE])] = 12
    table[np.ix_(people, [Kind.NAME, Kind.HE, Kind.SHE, Kind.SPEAKER])] = 0.3
    table[np.ix_([Kind.YOU, Kind.SPEAKER], [Kind.I, Kind.YOU])] = 0.5
    table[[Kind.HE, Kind.SHE], [Kind.SHE, Kind.HE]] = 4
    table[np.ix_([Kind.IT, Kind.THIS, Kind.THEY], [Kind.HE, Kind.SHE])] = 10
    table[[Kind.IT, Kind.THEY], [Kind.THEY, Kind.IT]] = 4
    table[[Kind.IT, Kind.THEY, Kind.WE], [Kind.IT, Kind.THEY, Kind.WE]] = 0.5
    table[[Kind.NAME, Kind.NOUN], Kind.NAME] = 0.5
    return table


_REMOTENESS = _remoteness()


class Window(NamedTuple):
    """Part of a document, for one run of the linker.

    Attributes:
        phrases: For each row of `inputs`, the number of its phrase in the document.
        context: How many of the first rows are there only as candidates for the others.
    """

    phrases: np.ndarray
    context: int
    inputs: LinkerInputs


class PhraseTable:
    """A document's phrases as columns of integers, one entry for each phrase."""

    def __init__(
        self, sentences: Sequence[Sentence], phrases: Sequence[Phrase], turns: Sequence[Turn]
    ) -> None:
        def column(values: Iterable[int]) -> np.ndarray:
            return np.fromiter(values, np.int32, len(phrases))

        # Equal strings get equal numbers.
        numbers: dict[Hashable, int] = {}

        def key(value: Hashable) -> int:
            return numbers.setdefault(value, len(numbers))

        def keys(values: Iterable[Hashable]) -> np.ndarray:
            return column(map(key, values))

        origins = [0, *accumulate(map(len, sentences))]
        self.sentence = column(p.sentence for p in phrases)
        origin = np.array(origins, np.int32)[self.sentence]

        def places(positions: Iterable[int]) -> np.ndarray:
            """Counts words from the start of the document. -1 stays as it is."""
            own = column(positions)
            return np.where(own < 0, -1, origin + own)

        self.kind = column(p.kind for p in phrases)
        self.turn = column(p.turn for p in phrases)
        self.gender = column(p.gender for p in phrases)
        self.is_plural = column(p.is_plural for p in phrases)
        self.relation = column(_RELATION_IDS.get(p.relation, 0) for p in phrases)
        self.determiner = column(p.determiner for p in phrases)
        self.depth = column(p.depth for p in phrases)
        self.head = places(p.head for p in phrases)
        self.start, self.end = places(p.start for p in phrases), places(p.end for p in phrases)
        self.governor = places(p.governor for p in phrases)
        self.clause_start = places(p.clause[0] for p in phrases)
        self.clause_end = places(p.clause[1] for p in phrases)
        self.partner = places(p.partner for p in phrases)
        self.first_word = keys(p.parts[p.titles] for p in phrases)
        self.last_word = keys(p.parts[p.core - 1] for p in phrases)
        self.initials = keys("".join(w[0] for w in p.parts if w[3:]) or None for p in phrases)
        # Both come from one pass, since a long document's sentences are read from a file.
        self.wording, self.governor_word = np.zeros((2, len(phrases)), np.int32)
        for number, phrase in enumerate(phrases):
            sentence = sentences[phrase.sentence]
            self.wording[number] = key(_wording(phrase, sentence))
            self.governor_word[number] = key(sentence.words[phrase.governor][:5])

        self.is_speaker = self.kind == Kind.SPEAKER
        tags = [origins[turn.tag[0]] + turn.tag[1] if turn.tag else -1 for turn in turns]
        self.partner[self.is_speaker] = np.array(tags, np.int32)[self.turn[self.is_speaker]]
        self.is_tag = np.isin(self.head, tags) & ~self.is_speaker
        self.is_subject = column(p.relation in ("nsubj", "nsubj:pass") for p in phrases) > 0
        self.is_quoted = (self.turn >= 0) & ~self.is_speaker
        self.latest_turn = np.maximum.accumulate(self.turn)
        # A quoted "I" is its turn's speaker, who takes part in its place.
        self.is_hidden = self.is_quoted & (self.kind == Kind.I)
        # Outside quotations, "I", "we" and "you" stand for themselves.
        is_participant = column(p.kind in (Kind.I, Kind.WE, Kind.YOU) for p in phrases) > 0
        self.needs_link = ~self.is_hidden & (self.is_quoted | ~is_participant)
        self._repeats = np.stack([_previous(self.wording), _previous(self.last_word)], 1)
        self._attributes = self._describe()

    def windows(self, vectors: np.ndarray) -> Iterator[Window]:
        """Yields inputs of bounded size that together score every phrase once.

        Args:
            vectors: `[phrases, width]`: that of each phrase's head word.
        """
        for start in range(0, len(self.kind), _WINDOW):
            own = np.arange(start, min(start + _WINDOW, len(self.kind)))
            candidates = self._shortlist(own)
            # Not `np.unique`, whose first call imports `numpy.ma` and so delays the first result.
            before = set(candidates[(candidates >= 0) & (candidates < start)].tolist())
            earlier = np.array(sorted(before), candidates.dtype)
            rows = np.concatenate([earlier, own])
            local = np.where(candidates < 0, -1, np.searchsorted(rows, candidates))
            pairs = self._compare(own, candidates)
            if len(earlier):
                local = np.pad(local, [(len(earlier), 0), (0, 0)], constant_values=-1)
                pairs = np.pad(pairs, [(len(earlier), 0), (0, 0), (0, 0)])
            attributes = self._attributes[rows]
            inputs = LinkerInputs(vectors[rows], attributes, local.astype(np.int32), pairs)
            yield Window(rows, len(earlier), inputs)

    def _describe(self) -> np.ndarray:
        """Returns `[phrases, ATTRIBUTES]`, each a number below `ATTRIBUTE_VALUES`."""
        words = self.last_word.tolist()
        totals, seen = Counter(words), Counter[int]()
        earlier = []
        for word in words:
            earlier.append(seen[word])
            seen[word] += 1
        counts = (earlier, [totals[word] for word in words], self.depth, self.end - self.start)
        # 0 for the first phrase of its sentence.
        rank = np.arange(len(words)) - np.searchsorted(
            np.maximum.accumulate(self.sentence), self.sentence
        )
        columns = [
            *(self.kind, self.relation, self.determiner, self.gender + 3 * self.is_plural),
            self.is_quoted + 2 * self.is_tag + 4 * (self.partner >= 0),
            *(np.searchsorted(_STEPS, values, "right") for values in (*counts, rank)),
        ]
        return np.stack(columns, 1).astype(np.int32)

    def _shortlist(self, own: np.ndarray) -> np.ndarray:
        """Returns `[own, CANDIDATES]`: earlier phrases, the nearest first, and then -1."""
        i = own[:, None]
        distances = np.arange(1, max(min(_LOOKBACK, own[-1]), CANDIDATES) + 1, dtype=np.int32)
        j = np.maximum(i - distances, 0)
        costs = distances * _REMOTENESS[self.kind[i], self.kind[j]]
        # Narration seldom refers to what is only quoted.
        costs *= np.where(self.is_quoted[j] & ~self.is_quoted[i], np.float32(2.5), np.float32(1))
        is_repeat = (self.last_word[i] == self.last_word[j]) & (self.kind[i] <= Kind.NOUN)
        costs[is_repeat] *= 0.15
        costs[self.partner[i] == self.head[j]] = 0
        costs[(distances > i) | self.is_hidden[j] | ~self.needs_link[i]] = np.inf
        repeats = self._repeats[own]
        best = np.argsort(costs, 1, kind="stable")[:, : CANDIDATES - repeats.shape[1]]
        near = np.where(np.take_along_axis(costs, best, 1) < np.inf, i - 1 - best, -1)
        chosen = np.concatenate([near, np.where(self.kind[i] <= Kind.NOUN, repeats, -1)], 1)
        chosen = -np.sort(-chosen, 1)
        chosen[:, 1:][chosen[:, 1:] == chosen[:, :-1]] = -1  # A repeat may be near as well.
        return chosen

    def _compare(self, own: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Returns uint8 `[own, CANDIDATES, PAIR_BYTES]`: the bits that describe each pair."""
        i, j, exists = own[:, None], np.maximum(candidates, 0), candidates >= 0

        def same(values: np.ndarray) -> np.ndarray:
            return values[i] == values[j]

        def nearest(holds: np.ndarray) -> np.ndarray:
            return holds & (np.cumsum(holds & exists, 1, np.int8) == 1)

        head, other_head, other_kind = self.head[i], self.head[j], self.kind[j]
        is_subject, is_quoted = self.is_subject[j], self.is_quoted[j]
        genders = self.gender[i] * self.gender[j]
        same_kind, same_word, same_number = map(same, (self.kind, self.last_word, self.is_plural))
        agrees = same_number & (genders != 2)
        commands = (self.clause_start[j] <= head) & (head < self.clause_end[j])
        turns_apart = np.where(self.turn[j] < 0, -1, self.latest_turn[i] - self.turn[j])
        # The phrase's own turn comes before any later one that its speaker stands after.
        turns_apart -= np.where(self.turn[i] < 0, 0, self.latest_turn[i] - self.turn[i])
        phrases_apart, sentences_apart = i - j, self.sentence[i] - self.sentence[j]
        facts = [
            *(phrases_apart >= edge for edge in _PHRASE_DISTANCES),
            *(sentences_apart >= edge for edge in _SENTENCE_DISTANCES),
            other_head > head,
            # Words.
            *(same_kind, same_word, same(self.first_word), same(self.wording)),
            (self.first_word[i] == self.last_word[j]) | (self.last_word[i] == self.first_word[j]),
            (self.initials[i] == self.last_word[j]) | (self.last_word[i] == self.initials[j]),
            *(same_number, genders == 2, (genders == 1) | (genders == 4)),
            # Syntax.
            *(same(self.relation), same(self.governor_word)),
            same(self.governor) & (self.governor[i] >= 0),
            *(self.governor[i] == other_head, self.governor[j] == head),
            (self.start[j] <= head) & (head < self.end[j]),
            (self.start[i] <= other_head) & (other_head < self.end[i]),
            *(commands, commands & is_subject, nearest(commands & is_subject)),
            self.partner[i] == other_head,
            self.depth[j] < self.depth[i],
            # Rank among the candidates.
            *(nearest(same_kind), nearest(same_word), nearest(is_subject), nearest(agrees)),
            *(nearest(is_subject & agrees), nearest(is_subject & ~is_quoted)),
            *(nearest(other_kind == Kind.NAME), nearest(self.is_tag[j])),
            nearest(is_subject & (sentences_apart > 0) & (self.depth[j] <= 2)),
            # Dialogue.
            *((self.turn[j] >= 0) & (turns_apart == count) for count in range(4)),
            (self.turn[j] >= 0) & (turns_apart > 0) & (turns_apart % 2 == 0),
            *(same(self.turn), same(self.latest_turn)),
            self.latest_turn[i] - self.latest_turn[j] == 1,
            self.latest_turn[i] - self.latest_turn[j] == 2,
        ]
        return np.packbits((np.array(facts) & exists).transpose(1, 2, 0), -1).copy()


def _wording(phrase: Phrase, sentence: Sentence) -> tuple[str, ...]:
    """Returns the words that two phrases must share to count as a repeat, without determiners."""
    if phrase.kind != Kind.NOUN:
        return phrase.parts
    words = sentence.words[phrase.start : phrase.head + 1]
    return tuple(map(str.lower, words[1:] if 0 < phrase.determiner < 4 else words))


def _previous(keys: np.ndarray) -> np.ndarray:
    """Returns for each entry the position of the last earlier one that is equal, or -1."""
    order = np.argsort(keys, kind="stable")
    previous = np.full(len(keys), -1)
    is_equal = keys[order[1:]] == keys[order[:-1]]
    previous[order[1:][is_equal]] = order[:-1][is_equal]
    return previous
