"""Finds the places in a block where a sentence might end, and describes each for a classifier.

A block is cut at white space into chunks, such as `(really!)`. A candidate is the gap after a
chunk that ends in punctuation, or before a capital, or at a line break. Its features are strings.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from lisa_tf.documents.abbreviations import BEFORE_NUMBERS, OTHERS, TITLES

WordClasses = Mapping[str, str]
"""For a word in lower case: a digit for how often it has a capital within a sentence, from 0 for
hardly ever to 3 for nearly always, and then its commonest POS tag, if that is known."""

_OPENERS = "\"'\u201c\u2018([*_"
_CLOSERS = "\"'\u201d\u2019)]*_"
_PICTURE = "\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"
_EMOJI = rf"(?:[{_PICTURE}][\ufe0f\u200d]*|[:;=]-?[()DP]+(?!\w)|<3)"
_ENDS_IN_EMOJI, _IS_EMOJI = re.compile(rf"{_EMOJI}$"), re.compile(rf"{_EMOJI}+")
# A chunk also ends where the space is missing, as in "It fell.We ran".
_CHUNK = re.compile(
    rf"\S+?(?:(?<=[a-z\d)\"]{{2}}[.!?])(?=[A-Z][a-z]*[,']?[a-z]*(?:\s|$))"
    rf"|(?<=[.!?]{{2}})(?=[A-Z])|(?<=[{_PICTURE}\ufe0f])(?=[A-Z])|(?!\S))"
)
# These stay with what precedes them on their line: a spaced ellipsis, a closing bracket, an emoji.
_TRAILER = re.compile(rf"[.,;!?\u2026)\]\u201d][.!?\"')\]\u201d]*|{_EMOJI}+[.!?]*")
_PARTS = re.compile(r"(\W*)(.*?)(\W*)", re.DOTALL)
_ACRONYM = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")
_SHAPES = [
    (re.compile(pattern), shape)
    for pattern, shape in (
        (r"", "none"),
        (r".*(@|://|www\.).*", "address"),
        (r"\d+:\d\d.*", "time"),
        (r"\d+[/-]\d+[/-]\d+", "date"),
        (r"\d{1,2}", "9"),
        (r"\d{4}", "9999"),
        (r"\d.*", "number"),
        (r"[A-Z]", "X"),
        (r"[^a-z]+", "XX"),
        (r"[A-Z].*", "Xx"),
        (r".*", "x"),
    )
]
_FINITE_TAGS = ("VBD", "VBP", "VBZ", "MD")
_STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_SHORT_RUN = re.compile(r"(.)\1{2,}")
_OPENING_TAGS = ("PRP", "PRP$", "DT", "EX", "WRB", "WP", "CC", "IN", "RB", "UH", *_FINITE_TAGS)
_GREETING = re.compile(r"\b(?:Hi|Hello|Dear|Thanks|[Rr]egards|Sincerely|Cheers|Best)\b")
_SAYING = re.compile(
    r"said|says|(ask|shout|exclaim|whisper|call|yell|scream|wonder|demand|add|mutter|answer)(ed|s)"
    r"|(cri|repli|inquir)(ed|es)"
)
_LONGEST_CHUNK = 60
_REACH = 12  # How many chunks are looked at, on each side.
_SHORTEST_WRAPPED_LINE = 35


class Chunk(NamedTuple):
    """What the classifier sees of a chunk: for `("Hello!")`, `("`, `hello` and `!")`."""

    opening: str
    word: str
    closing: str
    shape: str
    capitals: str  # The digit of `WordClasses`, or "?".
    tag: str
    has_stop: bool


class Candidates:
    """The chunks of one block. Candidate `n` is the gap between chunks `n - 1` and `n`."""

    def __init__(self, text: str, classes: WordClasses) -> None:
        self._text = text
        self._classes = classes
        self.spans = [match.span() for match in _CHUNK.finditer(text)]
        self._texts = [text[start:end] for start, end in self.spans]
        self._chunks: dict[str, Chunk] = {}

    def __iter__(self) -> Iterator[int]:
        return filter(self._is_candidate, range(1, len(self._texts)))

    def features(self, n: int, first: int) -> list[str]:
        """Describes candidate `n` of the sentence that starts at chunk `first`."""
        left, right = self._chunk(n - 1), self._chunk(n)
        kind = self._kind(n, left)
        facts = self._facts(n, first, left, right)
        features = [f"{kind}|{fact}" for fact in facts]
        if kind != "stop":  # The rare kinds also share weights with a commoner one.
            commoner = "stop" if kind == "short" else "open"
            features += [f"{commoner}|{fact}" for fact in facts]
        if self._breaks_line(n):
            group = "ended" if left.has_stop else "open"
            features += [f"{group} line|{fact}" for fact in self._layout(n, left, right)]
        return features

    def _is_candidate(self, n: int) -> bool:
        before, after = self._texts[n - 1], self._texts[n]
        if self._breaks_line(n):
            return True
        if before[-1].isalpha():
            is_signature = before[0].isupper() and not after[0].islower()  # "Jo Lee 555-0100"
            is_address = "://" in before or "@" in before
            if not (is_signature or is_address or after.lstrip(_OPENERS)[:1].isupper()):
                return False
        if before[-1] == ",":  # Only a letter's greeting or its close ends so.
            nearby = " ".join(self._texts[max(n - 3, 0) : n])
            return after[0].isupper() and (before[0].isupper() or bool(_GREETING.search(nearby)))
        is_rule = before == after and not after[0].isalnum()  # As in "* * *".
        return not (is_rule or _TRAILER.fullmatch(after[:20]))

    def _kind(self, n: int, left: Chunk) -> str:
        """Each kind of candidate has weights of its own. "short" follows an abbreviation."""
        text = self._texts[n - 1]
        if _ENDS_IN_EMOJI.search(text[-8:]):
            return "emoji"
        if left.has_stop:
            return "short" if self._abbreviation(n) else "stop"
        return "line" if self._breaks_line(n) else "space"

    def _abbreviation(self, n: int) -> str:
        """Returns the kind of abbreviation that stands before the gap, if any."""
        left = self._chunk(n - 1)
        if left.closing != ".":
            return ""
        is_unit = left.word in ("ft", "ms", "rep", "reps", "gen") and left.shape == "x"
        if left.word in TITLES and not (left.shape == "X" or is_unit):
            return "title"
        is_numbered = self._texts[n][0].isdecimal() and (left.word != "no" or left.shape != "x")
        if left.word in BEFORE_NUMBERS and is_numbered:
            return "title"
        if left.shape == "X":
            return "initial"
        if _ACRONYM.fullmatch(left.word):
            return "time" if left.word in ("a.m", "p.m") else "acronym"
        return "listed" if left.word in OTHERS or left.word in TITLES else ""

    def _facts(self, n: int, first: int, left: Chunk, right: Chunk) -> list[str]:
        """Describes the chunks around a gap: `before left | right after`.

        Each fact is a name and some values. A linear model cannot combine facts by itself, so
        most are combinations already.
        """
        before, after = self._chunk(n - 2), self._chunk(n + 1)
        sofar = [self._chunk(m) for m in range(max(first, n - _REACH), n)]
        ahead = self._ahead(n)
        length, rest = _bucket(n - first, (1, 2, 3, 5, 9)), _bucket(len(ahead), (1, 2, 3, 5, 9))
        verbs = f"{_has_verb(sofar) or n - first > _REACH}{_has_verb(ahead)}"
        start = f"{right.opening[:1]}{right.shape}"
        begins = f"{start}{right.capitals}"  # A capital on a word that seldom has one is telling.
        mark, short = left.closing, self._abbreviation(n)
        opener = self._chunk(first)
        habit = f"{opener.shape == 'x'}{self._starts_in_lower_case}"
        titled = all(chunk.shape != "x" for chunk in sofar)
        unclosed = self._unclosed(first, n)
        unknown = left.capitals == "?" and _bucket(len(left.word), (2, 4, 6))
        is_opening = right.shape in ("Xx", "X") and right.tag in _OPENING_TAGS
        has_no_words = not any(chunk.word for chunk in sofar)
        return [
            "",
            f"mark {mark}",
            f"mark, start {mark} {start}",
            f"mark, begins {mark} {begins}",
            f"mark, habit {mark} {habit} {start}",
            f"mark, left {mark} {left.shape} {start}",
            f"mark, length {mark} {length} {verbs}",
            f"mark, next tag {mark} {right.tag} {right.shape}",
            f"short {short} {begins}",
            f"short, opening {bool(short)} {short == 'title'} {is_opening}",
            f"saying {mark[-1:]} {any(_SAYING.fullmatch(c.word) for c in ahead[:4])} {right.shape}",
            f"no words {has_no_words} {right.shape}",
            f"short, verbs {short} {verbs} {right.shape}",
            f"short, sides {short} {before.shape} {right.shape} {after.shape}",
            f"unknown {unknown} {left.shape} {start} {opener.shape == 'x'}",
            f"vowel {bool(set(left.word) & set('aeiouy'))} {left.shape} {start}",
            f"left {left.word}",
            f"left, mark {left.word} {mark} {right.shape}",
            f"left tag {left.tag} {left.shape} {mark}",
            f"left tags {before.tag} {left.tag} {mark}",
            f"left name {left.shape}{left.capitals} {begins}",
            f"before {before.shape} {before.closing} {left.shape} {mark}",
            f"right {right.opening[:1]}{right.word} {right.shape}",
            f"right marks {right.opening} {right.shape} {right.closing}",
            f"right pair {begins} {after.shape}{after.capitals} {bool(right.closing)}",
            f"right tags {right.tag} {after.tag} {right.shape}",
            f"after {after.word}",
            f"tags {left.tag} {right.tag} {right.shape}",
            f"shapes {before.shape} {left.shape} {start} {after.shape}",
            f"length {length} {titled} {begins}",
            f"opener {opener.word} {length} {mark}",
            f"opener tag {opener.tag} {verbs} {mark}",
            f"rest {rest} {ahead[-1].has_stop} {begins}",
            f"rest titled {rest} {all(chunk.shape != 'x' for chunk in ahead)} {titled} {mark}",
            f"verbs {verbs} {begins}",
            f"unclosed {unclosed} {mark} {start}",
            f"joined {not self._gap(n)} {begins}",
            f"capitals {self._capital_share} {begins}",
        ]

    def _layout(self, n: int, left: Chunk, right: Chunk) -> list[str]:
        """Describes the lines around a line break."""
        starts, lengths = self._lines
        line, fullness = self._line_before(n)
        fill = _bucket(fullness, (50, 70, 85, 100))
        size = _bucket(lengths[line], (15, 30, 45, 60, 85, 130))
        nearby = [self._text[s : s + 1] for s in starts[max(line - 2, 0) : line + 4]]
        lower = _bucket(sum(letter.islower() for letter in nearby), (0, 1, 2))
        begins = f"{right.opening[:1]}{right.shape}{right.capitals}"
        widest = _bucket(max(lengths[line : line + 2]), (24, 35, 50))
        needed = _bucket(lengths[line] + 1 + len(self._texts[n]), (25, 35, 50))
        is_indented = not self._gap(n).endswith("\n")
        return [
            f"fill {fill} {size}",
            f"fill, begins {fill} {begins}",
            f"size, begins {size} {begins}",
            f"fill, mark {fill} {left.closing}",
            f"lines {min(len(starts), 4)} {fill} {right.shape}",
            f"lower {lower} {self._text[starts[line]].islower()} {right.shape} {fill}",
            f"first {line == 0} {fill} {size} {left.shape} {begins}",
            f"ends {self._text[starts[line + 1] + lengths[line + 1] - 1] in '.!?'} {fill} {begins}",
            f"widest {widest} {len(starts) > 2} {begins}",
            f"needed {needed} {right.shape}",
            f"needed, begins {needed} {begins} {line == 0}",
            f"indented {is_indented} {right.shape}",
            f"short {self._abbreviation(n)} {fill}",
        ]

    def _breaks_line(self, n: int) -> bool:
        """Whether the gap is a line break, other than one that plainly just wraps the text."""
        if "\n" not in self._gap(n):
            return False
        line, fullness = self._line_before(n)
        is_full = fullness > 85 and self._lines[1][line] > _SHORTEST_WRAPPED_LINE
        return not (is_full and self._texts[n][0].islower())

    def _line_before(self, n: int) -> tuple[int, int]:
        """Returns the line's number, and its length with the next word, in % of its neighbours'.

        A line that was wrapped is past 100: the next word would not have fitted on it.
        """
        starts, lengths = self._lines
        line = bisect_right(starts, self.spans[n - 1][0]) - 1
        widest = max(lengths[max(line - 2, 0) : line + 3])
        return line, 100 * (lengths[line] + 1 + len(self._texts[n])) // widest

    def _gap(self, n: int) -> str:
        return self._text[self.spans[n - 1][1] : self.spans[n][0]]

    def _chunk(self, n: int) -> Chunk:
        text = self._texts[n] if 0 <= n < len(self._texts) else ""
        if text not in self._chunks:
            self._chunks[text] = describe(text, self._classes)
        return self._chunks[text]

    def _ahead(self, n: int) -> list[Chunk]:
        """Returns the chunks from `n` up to the next stop."""
        chunks = []
        for m in range(n, min(n + _REACH, len(self._texts))):
            chunks.append(self._chunk(m))
            if chunks[-1].has_stop:
                break
        return chunks

    def _unclosed(self, first: int, n: int) -> str:
        """Returns the bracket and the quote, if the sentence so far leaves them open."""
        end = self.spans[n - 1][1]
        text = self._text[max(self.spans[first][0], end - 300) : end]
        is_quoted = text.count('"') % 2 == 1 or text.count("\u201c") > text.count("\u201d")
        return "(" * (text.count("(") > text.count(")")) + '"' * is_quoted

    @cached_property
    def _lines(self) -> tuple[list[int], list[int]]:
        """The start and the length of each line."""
        lines = list(re.finditer(r"(?m)^.*\S", self._text))
        return [line.start() for line in lines], [len(line[0]) for line in lines]

    @cached_property
    def _starts_in_lower_case(self) -> int:
        """Whether the writer often goes on in lower case after a stop, or writes "i"."""
        count = len(re.findall(r"\w{4}[.!?] +[a-z]|\bi\b(?!\.)", self._text))
        return _bucket(count * 400 // max(len(self._text), 400), (0, 1))

    @cached_property
    def _capital_share(self) -> int:
        capitals = sum(text[0].isupper() for text in self._texts)
        return _bucket(100 * capitals // len(self._texts), (15, 30, 60))


def describe(text: str, classes: WordClasses) -> Chunk:
    """Returns what the classifier sees of a chunk."""
    if len(text) > _LONGEST_CHUNK:
        text = text[: _LONGEST_CHUNK // 2] + text[-_LONGEST_CHUNK // 2 :]
    opening, word, closing, shape, has_stop = _read_form(text)
    known = classes.get(word, "?")
    tag = known[1:] or (shape if shape in ("none", "address") or word[0].isdecimal() else "")
    return Chunk(opening, word, closing, shape, known[0], tag, has_stop)


@lru_cache(4096)  # Most chunks are common words.
def _read_form(text: str) -> tuple[str, str, str, str, bool]:
    """Returns the fields of `Chunk` that depend on its characters alone."""
    text = _ENDS_IN_EMOJI.sub("\u263a", _IS_EMOJI.sub("\u263a", text))
    text = text.replace("\u2026", "...").translate(_STRAIGHT_QUOTES)
    opening, word, closing = _PARTS.fullmatch(text).groups()  # type: ignore[union-attr]
    closing = _SHORT_RUN.sub(r"\1\1\1", closing if word else opening)[-3:]
    shape = next(shape for pattern, shape in _SHAPES if pattern.fullmatch(word))
    has_stop = closing.rstrip(_CLOSERS).endswith((".", "!", "?"))
    return opening[:2], word.lower(), closing, shape, has_stop


def _has_verb(chunks: list[Chunk]) -> bool:
    return any(chunk.tag in _FINITE_TAGS for chunk in chunks)


def _bucket(value: int, limits: tuple[int, ...]) -> int:
    """Returns how many of the limits a value is past."""
    return bisect_right(limits, value - 1)
