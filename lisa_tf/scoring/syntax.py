"""Tagging accuracy, and attachment scores by the rules of CoNLL-X's `eval.pl`."""

import functools
import unicodedata
from dataclasses import dataclass

from lisa_tf.corpus.sentence import NO_TAG, Sentence
from lisa_tf.scoring.counts import percent


@functools.lru_cache(maxsize=1 << 16)
def is_punctuation(word: str) -> bool:
    """Whether `eval.pl` skips the word: it is Unicode punctuation throughout, whatever its tag."""
    return all(unicodedata.category(character).startswith("P") for character in word)


@dataclass
class SyntaxCounts:
    """Counts over the words that have a gold tag or head."""

    tagged: int = 0
    right_tags: int = 0
    attached: int = 0
    right_heads: int = 0
    right_relations: int = 0
    saw_tags: bool = False
    saw_heads: bool = False
    saw_relations: bool = False

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        """Counts one sentence. What the prediction leaves out is wrong."""
        self.saw_tags |= bool(gold.pos and predicted.pos)
        self.saw_heads |= bool(gold.heads and predicted.heads)
        self.saw_relations |= bool(gold.relations and predicted.relations)
        for word, tag in enumerate(gold.pos or ()):
            if tag == NO_TAG:
                continue
            self.tagged += 1
            self.right_tags += bool(predicted.pos and predicted.pos[word] == tag)
        for word, head in enumerate(gold.heads or ()):
            if is_punctuation(gold.words[word]):
                continue
            self.attached += 1
            if predicted.heads and predicted.heads[word] == head:
                self.right_heads += 1
                if gold.relations and predicted.relations:
                    self.right_relations += gold.relations[word] == predicted.relations[word]

    def as_dict(self) -> dict[str, dict[str, float]]:
        """Returns the measures for which both sides had annotation."""
        scores = {}
        if self.saw_tags:
            scores["pos"] = {"accuracy": percent(self.right_tags, self.tagged)}
        if self.saw_heads:
            scores["parse"] = {"uas": percent(self.right_heads, self.attached)}
        if self.saw_relations:
            scores["parse"]["las"] = percent(self.right_relations, self.attached)
        return scores
