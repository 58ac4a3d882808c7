"""What events need to know from a sentence's tags and its tree, in Universal Dependencies."""

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import Span

_PROPER = ("NNP", "PROPN")
_NEVER_HEADS = ("punct", "case", "mark", "det", "cc")
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
_OF_A_NOUN = ("acl:relcl", "amod", "compound")


class Syntax:
    """Positions count from 0. What a model does not predict reads as "", and as no head (-1)."""

    def __init__(self, sentence: Sentence) -> None:
        blank = ("",) * len(sentence)
        self.words = [word.lower() for word in sentence.words]
        self.tags, self.relations = sentence.pos or blank, sentence.relations or blank
        self.heads = [head - 1 for head in sentence.heads or (0,) * len(sentence)]
        self._children: list[list[int]] = [[] for _ in range(len(sentence) + 1)]
        for word, head in enumerate(self.heads):
            self._children[head].append(word)

    def children(self, word: int, *relations: str) -> list[int]:
        """Returns the dependents of a word that have one of these relations."""
        return [child for child in self._children[word] if self.relations[child] in relations]

    def head_of(self, span: Span) -> int:
        """Returns the first word of substance whose head lies outside the span."""
        words = range(span.start, span.end)
        if not any(self.relations):
            return words[-1]
        tops = [word for word in words if self.heads[word] not in words]
        return min(tops, key=lambda word: self.relations[word] in _NEVER_HEADS)

    def name_at(self, head: int, span: Span) -> tuple[int, int]:
        """Returns the words of the name that `head` is part of, such as "Bank of New York"."""
        parts = [head]
        for part in parts if self.tags[head].startswith(_PROPER) else ():
            after_of = [
                child
                for child in self.children(part, "nmod")
                if [self.words[case] for case in self.children(child, "case")] == ["of"]
            ]
            nearby = [*self.children(part, "compound", "amod"), *after_of]
            found = self.children(part, "flat", "flat:name")
            found += [child for child in nearby if self.tags[child].startswith(_PROPER)]
            parts += [child for child in found if span.start <= child < span.end]
        return min(parts), max(parts) + 1

    def referent(self, span: Span, predicate: int) -> Span:
        """Returns what a relative pronoun refers to; any other span, as it is."""
        if span.end - span.start > 1 or self.words[span.start] not in _RELATIVE_PRONOUNS:
            return span
        if not self.tags[span.start].startswith("W"):
            return span
        clause = next((w for w in self._way_up(predicate) if self.relations[w] == "acl:relcl"), -1)
        if clause < 0 or not 0 <= (noun := self.heads[clause]) < span.start:
            return span
        # The noun's phrase, without its preposition, and without a clause that the noun may head.
        words = [noun]
        for word in words:
            within = "det", "amod", "compound", "flat", "nummod", "nmod:poss", "nmod:desc", "nmod"
            words += [child for child in self.children(word, *within) if child < span.start]
        return Span(span.role, min(words), max(words) + 1)

    def modifies_a_noun(self, word: int, span: Span) -> bool:
        """Whether, within `span`, a word is in a relative clause or stands before a noun."""
        inside = range(span.start, span.end)
        way = (w for w in self._way_up(word) if w in inside and self.heads[w] in inside)
        return any(self.relations[step] in _OF_A_NOUN for step in way)

    def is_passive(self, verb: int) -> bool:
        """Whether a verb is passive, even with no auxiliary, as in "the soup made today"."""
        if self.children(verb, "aux:pass", "nsubj:pass", "csubj:pass", "obl:agent"):
            return True
        if self.tags[verb] != "VBN" or self.relations[verb] == "cop":
            return False
        if self.children(verb, "aux", "nsubj", "expl", "cop"):
            return False
        first = self.heads[verb]
        is_shared = self.relations[verb] == "conj" and self.tags[first].startswith("VB")
        return self.is_passive(first) if is_shared else True

    def _way_up(self, word: int) -> list[int]:
        way = [word]
        while self.heads[way[-1]] >= 0:
            way.append(self.heads[way[-1]])
        return way
