"""What events need to know from a sentence's tags and its tree, in Universal Dependencies."""

from bisect import insort
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import Span, argument_spans, is_core, kind_of, long_spelling
from lisa_tf.documents.english import lemma_of

SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "expl")
AUXILIARIES = ("aux", "aux:pass", "cop")
ROOT = -1

_NEVER_HEADS = ("punct", "case", "mark", "det", "cc")
# Stanford Dependencies and the first version of UD have other names for these relations.
_UD_NAMES = {
    **{"dobj": "obj", "neg": "advmod", "nsubjpass": "nsubj:pass", "auxpass": "aux:pass"},
    **{"rcmod": "acl:relcl", "relcl": "acl:relcl", "poss": "nmod:poss", "nn": "compound"},
    **{"prt": "compound:prt", "preconj": "cc:preconj"},
}
# A model has few tags and roles, and these are called for every word and argument.
_kind_of, _long_spelling = lru_cache(512)(kind_of), lru_cache(512)(long_spelling)


class Syntax:
    """A labelled sentence, with a tree that the rules may mend.

    Positions count from 0. A tag or relation that the model does not predict reads as "".

    Attributes:
        number: The sentence's place in its document.
        words: In lower case, with straight apostrophes.
        text: The sentence's own, or else its words joined by spaces.
        offsets: Each word's characters in `text`.
        roles: For each predicate, the spans of its arguments.
    """

    def __init__(self, sentence: Sentence, number: int = 0) -> None:
        self.sentence, self.number = sentence, number
        blank = ("",) * len(sentence)
        self.words = [word.lower().replace("\u2019", "'") for word in sentence.words]
        self.tags = list(sentence.pos or blank)
        self.kinds = [_kind_of(tag) for tag in self.tags]
        self.relations = [_UD_NAMES.get(name, name) for name in sentence.relations or blank]
        self.has_tree = bool(sentence.heads and sentence.relations)
        self.heads = [head - 1 for head in sentence.heads or ()] if self.has_tree else []
        self.heads = self.heads or [ROOT] * len(sentence)
        # The last list, at index ROOT, holds the roots.
        self._children: list[list[int]] = [[] for _ in range(len(sentence) + 1)]
        for word, head in enumerate(self.heads):
            self._children[head].append(word)
        self.frames = {frame.predicate: frame for frame in sentence.frames or ()}
        self.roles = {
            word: [Span(_long_spelling(role), *ends) for role, *ends in argument_spans(frame.tags)]
            for word, frame in self.frames.items()
        }
        if sentence.text is None or sentence.offsets is None:
            ends = accumulate(len(word) + 1 for word in sentence.words)
            pairs = zip(ends, sentence.words, strict=True)
            self.text = " ".join(sentence.words)
            self.offsets = tuple((end - 1 - len(word), end - 1) for end, word in pairs)
        else:
            self.text, self.offsets = sentence.text, sentence.offsets

    def __len__(self) -> int:
        return len(self.words)

    def word_at(self, position: int) -> str:
        """Returns a word, or "" beyond either end of the sentence."""
        return self.words[position] if 0 <= position < len(self.words) else ""

    def lemma(self, word: int) -> str:
        """Returns the dictionary form of a word."""
        return lemma_of(self.words[word])

    def children(self, word: int, *relations: str) -> list[int]:
        """Returns the dependents of a word that have one of these relations; by default, all."""
        if not relations:
            return self._children[word]
        # The rules call this most of all, and a loop is faster than a comprehension on few items.
        found = []
        for child in self._children[word]:
            if self.relations[child] in relations:
                found.append(child)
        return found

    def child(self, word: int, *relations: str) -> int | None:
        """Returns the first of `children`, if there is one."""
        for child in self._children[word]:
            if self.relations[child] in relations:
                return child
        return None

    def child_words(self, word: int, *relations: str) -> list[str]:
        """Returns the words of `children`."""
        return [self.words[c] for c in self._children[word] if self.relations[c] in relations]

    def way_up(self, word: int) -> Iterator[int]:
        """Yields a word, its head, and so on up to the root."""
        while word != ROOT:
            yield word
            word = self.heads[word]

    def subtree(self, word: int, without: tuple[str, ...] = ()) -> Span:
        """Returns the span of a word's phrase, leaving out its dependents of some relations."""
        words = [c for c in self._children[word] if self.relations[c] not in without]
        for below in words:
            words += self._children[below]
        words = [word, *(w for w in words if self.relations[w] != "punct")]
        return Span("", min(words), max(words) + 1)

    def attach(self, word: int, head: int, relation: str) -> None:
        """Moves a word under a new head. A head from below the word first takes its place."""
        if word == head:
            return
        if word in self.way_up(head):
            self.attach(head, self.heads[word], self.relations[word])
        self._children[self.heads[word]].remove(word)
        insort(self._children[head], word)
        self.heads[word], self.relations[word] = head, relation

    def head_of(self, span: Span) -> int:
        """Returns the first word of substance whose head lies outside the span."""
        words = range(span.start, span.end)
        if len(words) == 1 or not self.has_tree:
            return words[-1]
        tops = [word for word in words if self.heads[word] not in words]
        return min(tops, key=lambda word: self.relations[word] in _NEVER_HEADS)

    def clause_of(self, predicate: int) -> int:
        """Returns the word that heads a predicate's clause: for a copula, its complement."""
        is_helper = self.relations[predicate] in AUXILIARIES and self.heads[predicate] != ROOT
        return self.heads[predicate] if is_helper else predicate

    def is_clause(self, word: int) -> bool:
        """Whether a word heads a clause, and not a noun phrase or a modifier."""
        return self.kinds[word] == "verb" or self.child(word, "nsubj", *AUXILIARIES) is not None

    def clause_around(self, word: int) -> int:
        """Returns the head of the nearest clause that holds a word, or `ROOT` if there is none."""
        return next((above for above in self.way_up(word) if self.is_clause(above)), ROOT)

    def is_argument(self, word: int, predicate: int) -> bool:
        """Whether a word lies in one of the numbered arguments of a predicate's frame."""
        spans = self.roles.get(predicate, ())
        return any(is_core(role) and start <= word < end for role, start, end in spans)

    def previous_conjunct(self, word: int) -> int | None:
        """In "A, B and C", returns B for C, and A for B."""
        first = self.heads[word]
        if self.relations[word] != "conj" or first == ROOT:
            return None
        return max((c for c in self.children(first, "conj") if c < word), default=first)

    def first_conjunct(self, word: int) -> int:
        """In "A, B and C", returns A for each of them."""
        while self.relations[word] == "conj" and self.heads[word] != ROOT:
            word = self.heads[word]
        return word

    def marks(self, word: int) -> list[int]:
        """Returns the conjunctions and prepositions before a clause or noun."""
        marks = self.children(word, "mark", "case")
        # In "admitted to being on the scene", "on" starts the complement and not the clause.
        return [mark for mark in marks if mark < word and self.word_at(mark - 1) != "being"]

    def introducer(self, word: int) -> str:
        """Returns the conjunction or preposition before a clause or noun, such as "instead of"."""
        if not (marks := self.marks(word)):
            return ""
        marks += [part for mark in marks for part in self.children(mark, "fixed")]
        return " ".join(self.words[mark] for mark in sorted(marks))

    def touches_next(self, word: int) -> bool:
        """Whether the text has no space after a word, or only a line break after a hyphen."""
        gap = self.text[self.offsets[word][1] : self.offsets[word + 1][0]]
        return not gap or ("\n" in gap and self.words[word] == "-")

    def is_passive(self, verb: int) -> bool:
        """Whether a verb is passive, even with no auxiliary, as in "the soup made today"."""
        while not self.children(verb, "aux:pass", "nsubj:pass", "csubj:pass", "obl:agent"):
            if self.tags[verb] != "VBN" or self.relations[verb] == "cop":
                return False
            if self.children(verb, "aux", "nsubj", "expl", "cop"):
                return False
            if self.relations[verb] != "conj" or self.kinds[self.heads[verb]] != "verb":
                return True
            if (verb := self.heads[verb]) == ROOT:
                return True
        return True
