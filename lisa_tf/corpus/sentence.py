"""The records that every reader, model, scorer and writer shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from lisa_tf.errors import CorpusError

MAX_TOKENS = 500
"""The longest sentence that a model trains on or labels."""
MAX_CHARACTERS, COUNTED_CHARACTERS = 16_000, 128
"""The limit on the characters of a sentence's words, and how many of one word's count."""
MAX_SUBWORDS = 2048
"""The limit on the subwords that a transformer may make of a sentence, as `find_excess` guesses."""

NO_WORD = ""
"""Stands for each word of a format that holds none."""

NO_TAG = "_"
"""Stands for a POS tag that is unknown, in a sentence that has others."""

Offsets = tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate and its roles.

    Attributes:
        predicate: The predicate's position, from 0.
        tags: One legal BIO tag per word; empty where only the predicate is known.
        lemma: The predicate's name in a corpus.
        sense: Its sense number there; or its whole roleset, if that has another lemma.
        score: A model's probability that the word is a predicate.
        confidences: A model's probability of the span that each word is in.
        extras: Its label for each further task, by the task's name.
    """

    predicate: int
    tags: tuple[str, ...] = ()
    lemma: str | None = None
    sense: str | None = None
    score: float | None = field(default=None, compare=False)
    confidences: Sequence[float] | None = field(default=None, compare=False)
    extras: Mapping[str, str] | None = field(default=None, hash=False)

    @property
    def roleset(self) -> str | None:
        """The lemma and its sense, such as `feed.01`."""
        if self.sense is None or "." in self.sense:
            return self.sense
        return f"{self.lemma}.{self.sense}"

    def with_roleset(self, roleset: str | None) -> "Frame":
        """Returns the frame with the lemma and sense of a roleset, which may lack the sense."""
        lemma, sense = split_roleset(roleset)
        return replace(self, lemma=lemma, sense=sense)

    def named(self, lemma: str | None) -> "Frame":
        """Returns the frame under another name, with the same roleset."""
        if lemma is None or lemma == self.lemma:
            return self
        return replace(self, lemma=lemma, sense=self.roleset)


def split_roleset(roleset: str | None) -> tuple[str | None, str | None]:
    """Returns the lemma and the sense of a roleset. One that lacks a sense is all lemma."""
    lemma, _, sense = (roleset or "").rpartition(".")
    return (lemma, sense) if lemma and sense else (roleset, None)


class RunnerUp(NamedTuple):
    """A label that a teacher found probable but did not choose. The chosen label has the rest.

    Attributes:
        frame: An index into the sentence's frames; -1 for a head.
        word: The position of the word that the label is for.
        label: A head, counted as in `Sentence.heads`; a BIO tag; or a roleset.
    """

    kind: Literal["head", "tag", "roleset"]
    frame: int
    word: int
    label: Any
    probability: float


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words and whatever is known about them. `None` means unknown.

    Attributes:
        heads: Each word's head, counted from 1, with 0 for a root.
        frames: In the order of their predicates.
        text: The string that the words came from.
        offsets: Each word's start and end in `text`.
        start: Where `text` starts in the prose that it was cut from.
        id: The caller's name for the sentence, passed through.
        document: The document or genre that the corpus gives.
        has_head_roles: Its roles sit on head words, and so it is scored as CoNLL-2009 is.
        error: Why the sentence could not be labelled.
        path: The file that it came from, for messages.
        line: Its first line there.
        undecided: The positions of words that may be predicates, although `frames` lacks them.
        known_heads: In place of `heads`, part of a tree, with -1 for the other words. It is only
            trained on.
        extras: For each further task by name, a label for each word.
        vectors: An array `[words, width]` for the entity linker, until its document is linked.
        runners_up: In distillation, they turn its labels into soft labels.
    """

    words: tuple[str, ...]
    pos: tuple[str, ...] | None = None
    heads: tuple[int, ...] | None = None
    relations: tuple[str, ...] | None = None
    frames: tuple[Frame, ...] | None = None
    text: str | None = None
    offsets: Offsets | None = None
    start: int | None = None
    id: Any = field(default=None, compare=False)
    document: str | None = field(default=None, compare=False)
    has_head_roles: bool = field(default=False, compare=False)
    error: str | None = None
    path: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)
    undecided: tuple[int, ...] = ()
    known_heads: tuple[int, ...] | None = None
    extras: Mapping[str, tuple[str, ...]] | None = field(default=None, hash=False)
    vectors: Any = field(default=None, compare=False, repr=False)
    runners_up: tuple[RunnerUp, ...] = field(default=(), repr=False)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def has_words(self) -> bool:
        """False for a sentence from a format that holds roles alone."""
        return any(word != NO_WORD for word in self.words)

    def name_of(self, frame: Frame) -> str:
        """Returns what a corpus file calls a predicate: its lemma, or else its word."""
        name = frame.lemma or "_".join(self.words[frame.predicate].lower().split())
        return "?" if name in ("", "-", "_") else name

    @property
    def characters(self) -> int:
        """The size of its words, as `MAX_CHARACTERS` counts it."""
        return sum(min(len(word), COUNTED_CHARACTERS) for word in self.words)

    def text_of(self, start: int, end: int) -> str:
        """Returns words `start` up to `end`, spaced as in the text if there is one."""
        if self.text is None or self.offsets is None:
            return " ".join(self.words[start:end])
        return self.text[self.offsets[start][0] : self.offsets[end - 1][1]]

    def differs_from(self, other: "Sentence") -> str | None:
        """Describes the first difference between the two sentences' words, if there is one."""
        place = f"{other.path}:{other.line}" if other.path else "its counterpart"
        if len(self) != len(other):
            return f"has {len(self)} word(s), but {place} has {len(other)}"
        if self.words == other.words or not (self.has_words and other.has_words):
            return None
        own, wanted = next(p for p in zip(self.words, other.words, strict=True) if p[0] != p[1])
        return f"has {own!r} where {place} has {wanted!r}"

    def refusal(self, cause: str, cure: str) -> CorpusError:
        """Returns an error that points at this sentence."""
        opening = " ".join(self.words[:5])[:60] + (" ..." if len(self) > 5 else "")
        subject = f'the sentence "{opening}"' if self.has_words else "this sentence"
        return CorpusError(f"{subject} {cause}", cure, self.path, self.line)


def find_excess(words: Sequence[str]) -> str | None:
    """Returns which limit on a sentence's size these words are past, if any."""
    if len(words) > MAX_TOKENS:
        return f"the sentence has {len(words)} words, past the limit of {MAX_TOKENS}"
    if sum(map(len, words)) <= MAX_SUBWORDS:
        return None
    sizes = [min(len(word), COUNTED_CHARACTERS) for word in words]
    if sum(sizes) > MAX_CHARACTERS:
        return f"the sentence is past the limit of {MAX_CHARACTERS:,} characters"
    # At worst a subword has two letters of the English alphabet, or one character of any other.
    pairs = zip(sizes, words, strict=True)
    if sum((size + 1) // 2 if word.isascii() else size for size, word in pairs) > MAX_SUBWORDS:
        return f"the sentence may be past the limit of {MAX_SUBWORDS:,} subwords"
    return None
