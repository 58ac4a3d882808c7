"""Edits a labelled sentence, and keeps its tree and its frames in step."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import Span, to_spans, to_tags

Label = TypeVar("Label")


def dependents(sentence: Sentence, head: int, *relations: str) -> list[int]:
    """Returns the positions of the words that have one of these relations to `head`."""
    arcs = enumerate(zip(sentence.heads or (), sentence.relations or (), strict=True))
    return [n for n, (own, relation) in arcs if own == head + 1 and relation in relations]


def changed(labels: Sequence[Label] | None, word: int, new: Label) -> tuple[Label, ...]:
    """Returns the labels of all words, with a new one for `word`."""
    return tuple(new if place == word else old for place, old in enumerate(labels or ()))


def with_word(sentence: Sentence, place: int, word: str, tag: str) -> Sentence:
    """Replaces a word and its POS tag."""
    words, tags = changed(sentence.words, place, word), changed(sentence.pos, place, tag)
    return replace(sentence, words=words, pos=tags)


def with_arc(sentence: Sentence, word: int, head: int | None, relation: str) -> Sentence:
    """Attaches a word to the one at position `head`, or with `None` makes it a root."""
    heads = changed(sentence.heads, word, 0 if head is None else head + 1)
    return replace(sentence, heads=heads, relations=changed(sentence.relations, word, relation))


def without_words(sentence: Sentence, dropped: Collection[int]) -> Sentence:
    """Returns a sentence without the words at these positions, and with its labels renumbered.

    A word that a kept one depends on stays, so that what is left is still a tree.
    """
    heads = sentence.heads or ()
    needed = set()
    for word in set(range(len(sentence))).difference(dropped):
        while word >= 0 and word not in needed:
            needed.add(word)
            word = heads[word] - 1
    return in_order(sentence, sorted(needed))


def in_order(sentence: Sentence, kept: Sequence[int]) -> Sentence:
    """Returns the words at these positions, which must form a tree and keep each span together."""
    heads = sentence.heads or ()
    new_place = {word: place for place, word in enumerate(kept)}

    def shortened(frame: Frame) -> Frame:
        spans = []
        for role, start, end in to_spans(frame.tags):
            if places := [new_place[word] for word in range(start, end) if word in new_place]:
                spans.append(Span(role, min(places), max(places) + 1))
        return Frame(
            new_place[frame.predicate], to_tags(spans, len(kept)), frame.lemma, frame.sense
        )

    return Sentence(
        words=tuple(sentence.words[word] for word in kept),
        pos=sentence.pos and tuple(sentence.pos[word] for word in kept),
        heads=tuple(heads[word] and new_place[heads[word] - 1] + 1 for word in kept),
        relations=sentence.relations and tuple(sentence.relations[word] for word in kept),
        frames=tuple(shortened(f) for f in sentence.frames or () if f.predicate in new_place),
        id=sentence.id,
    )
