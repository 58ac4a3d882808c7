"""The classes that a model chooses between, and their statistics in training data."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from lisa_tf.corpus.sentence import NO_TAG, Sentence
from lisa_tf.corpus.tags import OUTSIDE
from lisa_tf.corpus.trees import tree_positions
from lisa_tf.features.batch import FRAME, WORD


@dataclass(frozen=True)
class Labels:
    """A model's label sets. Count them from a corpus, or supply them.

    Attributes:
        tags: BIO role tags.
        pos: Part-of-speech tags.
        relations: Dependency relations.
        word_classes: The pairs of a POS tag ("" if unknown) and whether the word is a predicate.
        predicate_tags: The tags that a predicate's own word may have; any, if empty.
        bigrams: A tag, the tag after it, and how often that happens.
        tree_positions: The steps from a predicate and from a word up to their common ancestor.
        rolesets: A predicate's word in lower case, its lemma and its sense.
        extras: For further tasks: a task's name, its level ("word" or "frame") and a label.
    """

    tags: Sequence[str] = ()
    pos: Sequence[str] = ()
    relations: Sequence[str] = ()
    word_classes: Sequence[tuple[str, bool]] = ()
    predicate_tags: Sequence[str] = ()
    bigrams: Sequence[tuple[str, str, int]] = ()
    tree_positions: Sequence[tuple[int, int]] = ()
    rolesets: Sequence[tuple[str, str, str]] = ()
    extras: Sequence[tuple[str, str, str]] = ()

    @classmethod
    def count(cls, sentences: Iterable[Sentence]) -> Self:
        """Returns the labels of `sentences`, sorted, so that their order does not matter."""
        tags = {OUTSIDE}
        predicate_tags: set[str] = set()
        relations: set[str] = set()
        word_classes = set()
        bigrams: Counter[tuple[str, str]] = Counter()
        positions: set[tuple[int, int]] = set()
        rolesets = set()
        extras: set[tuple[str, str, str]] = set()
        for sentence in sentences:
            predicates = {frame.predicate for frame in sentence.frames or ()}
            relations.update(sentence.relations or ())
            positions.update(tree_positions(sentence.heads or (), predicates))
            for word, tag in enumerate(sentence.pos or [""] * len(sentence)):
                word_classes.add(("" if tag == NO_TAG else tag, word in predicates))
            for task, own in (sentence.extras or {}).items():
                extras.update((task, WORD, label) for label in own)
            for frame in sentence.frames or ():
                extras.update((task, FRAME, label) for task, label in (frame.extras or {}).items())
                tags.update(frame.tags)
                predicate_tags.update(frame.tags[frame.predicate : frame.predicate + 1])
                bigrams.update(pairwise(frame.tags))
                if frame.roleset:
                    lemma, _, sense = frame.roleset.rpartition(".")
                    rolesets.add((sentence.words[frame.predicate].lower(), lemma, sense))
        # A word with an unknown tag is trained toward all classes with its predicate flag. So it
        # needs a class of its own only if no tagged word has that flag.
        covered = {is_predicate for tag, is_predicate in word_classes if tag}
        return cls(
            tags=sorted(tags),
            pos=sorted({tag for tag, _ in word_classes if tag}),
            relations=sorted(relations),
            word_classes=sorted(pair for pair in word_classes if pair[0] or pair[1] not in covered),
            predicate_tags=sorted(predicate_tags),
            bigrams=sorted((*pair, count) for pair, count in bigrams.items()),
            tree_positions=sorted(positions),
            rolesets=sorted(rolesets),
            extras=sorted(entry for entry in extras if entry[2] not in (NO_TAG, "")),
        )

    def extended(self, other: "Labels") -> "Labels":
        """Returns these labels, in their order, followed by those that only `other` has."""
        merged = {
            name: list(dict.fromkeys([*own, *getattr(other, name)]))
            for name, own in vars(self).items()
        }
        bigrams: Counter[tuple[str, str]] = Counter()
        for previous, tag, count in [*self.bigrams, *other.bigrams]:
            bigrams[previous, tag] += count
        merged["bigrams"] = sorted((*pair, count) for pair, count in bigrams.items())
        # A word without a tag can take any class, so it needs none of its own.
        classes = merged["word_classes"]
        merged["word_classes"] = [c for c in classes if c[0] or c in self.word_classes]
        if not self.predicate_tags:
            merged["predicate_tags"] = []
        return Labels(**merged)

    def get_config(self) -> dict[str, Any]:
        """Returns the labels as plain data, for Keras."""
        return {
            name: [list(item) if isinstance(item, tuple) else item for item in items]
            for name, items in vars(self).items()
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Reverses `get_config`."""
        fields: dict[str, Any] = {
            name: [tuple(item) if isinstance(item, list) else item for item in items]
            for name, items in config.items()
        }
        return cls(**fields)
