"""A labelled sentence's tree, with the extent and depth of every word worked out once."""

from lisa_tf.corpus.sentence import Sentence

# Tags may be the Penn Treebank's or Universal Dependencies'.
PROPER = frozenset(("NNP", "NNPS", "PROPN"))


class Tree:
    """Positions count from 0, and -1 stands above the roots.

    Attributes:
        number: The sentence's place in its document.
        words: In lower case.
        bases: The relations without their subtypes: "nsubj" for "nsubj:pass".
        starts, ends: Of the words under each word, itself included.
    """

    def __init__(self, sentence: Sentence, number: int) -> None:
        self.sentence, self.number = sentence, number
        self.words = [word.lower().replace("\u2019", "'") for word in sentence.words]
        self.tags, self.relations = sentence.pos or (), sentence.relations or ()
        self.bases = [relation.partition(":")[0] for relation in self.relations]
        self.heads = [head - 1 for head in sentence.heads or ()]
        count = len(self.heads)
        self.children: list[list[int]] = [[] for _ in range(count + 1)]  # Roots are under -1.
        for word, head in enumerate(self.heads):
            self.children[head].append(word)
        self.depths, top_down = [0] * (count + 1), list(self.children[-1])
        for word in top_down:
            self.depths[word] = self.depths[self.heads[word]] + 1
            top_down += self.children[word]
        self.starts, self.ends = [*range(count), 0], [*range(1, count + 1), count]
        for word in reversed(top_down):
            head = self.heads[word]
            self.starts[head] = min(self.starts[head], self.starts[word])
            self.ends[head] = max(self.ends[head], self.ends[word])
