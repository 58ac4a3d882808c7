"""Ranks sentences by how useful they are to a student, since labelling all may take too long."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator

import numpy as np

from lisa_tf.corpus.on_disk import StoredCorpus
from lisa_tf.corpus.sentence import Sentence

# Added to every rarity, so that sentences of common words are sampled too.
_LEAST_RARITY = 0.02


def rank(
    text: Iterable[Sentence], gold: Iterable[Sentence], predicates: Container[str] | None = None
) -> Iterator[Sentence]:
    """Yields each distinct sentence once, in an order whose every prefix is a good sample.

    The genres, which `Sentence.document` names, take turns in proportion to the square roots of
    their sizes. Within one, sentences are drawn at random, the sooner the more of their words are
    predicates that `gold` seldom has.

    Args:
        predicates: The words in lower case that can be predicates; by default all.
    """
    counts = Counter(s.words[f.predicate].lower() for s in gold for f in s.frames or ())
    rarities, genres, hashes = array("f"), array("i"), bytearray()
    numbers: dict[str | None, int] = {}

    def measure(sentence: Sentence) -> Sentence:
        words = [word.lower() for word in sentence.words]
        possible = (w for w in words if (w.isalpha() if predicates is None else w in predicates))
        rarities.append(sum((1 + counts[word]) ** -0.5 for word in possible) / len(words))
        genres.append(numbers.setdefault(sentence.document, len(numbers)))
        hashes.extend(hashlib.blake2b(ascii(words).encode(), digest_size=8).digest())
        return Sentence(sentence.words, document=sentence.document)

    stored = StoredCorpus(map(measure, filter(None, text)))
    _, distinct = np.unique(np.frombuffer(hashes, "<u8"), return_index=True)
    # Weighted sampling without replacement: draw an exponential time for each sentence, and sort.
    rates = (_LEAST_RARITY + np.array(rarities)[distinct]) ** 2
    drawn = distinct[np.argsort(np.random.RandomState(0).exponential(1 / rates))]
    sizes, owners, turns = stored.shapes[drawn, 0], np.array(genres)[drawn], np.zeros(len(drawn))
    for genre in numbers.values():
        own = sizes[owners == genre]
        turns[owners == genre] = (np.cumsum(own) - own) / np.sqrt(max(own.sum(), 1))
    return (stored[row] for row in drawn[np.argsort(turns, kind="stable")])
