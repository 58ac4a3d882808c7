"""Finds a document's quotations, which may run over sentences and paragraphs, and who speaks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lisa_tf.events.mended_trees import MendedTrees
from lisa_tf.events.phrases import Phrase
from lisa_tf.events.sources import cited_by, is_reporting_verb, speaker_of
from lisa_tf.events.tree_queries import ROOT, SUBJECTS, Syntax

Place = tuple[int, int]
"""A sentence's number, and a word's position in it."""

_OPENING = {"\u201c": '"', "``": '"', "\u00ab": '"', "\u201e": '"', "\u2018": "'", "`": "'"}
_CLOSING = {"\u201d": '"', "''": '"', "\u00bb": '"'}
OPENING_MARKS = frozenset({*_OPENING, '"', "'"})
_MARKS = frozenset({*OPENING_MARKS, *_CLOSING, "\u2019"})
_ENDS_OF_SPEECH = frozenset(",.?!-\u2014\u2026")


@dataclass(eq=False)
class Quotation:
    """Someone's words. A title or a term in quotation marks is no quotation.

    Attributes:
        start: The place of its opening mark.
        end: The place of its closing mark, or just past its last word if it has none.
        speaker: Who the text says is speaking.
    """

    start: Place
    end: Place
    speaker: Phrase | None = None

    def words_in(self, syntax: Syntax) -> range:
        """Returns the positions of its words in one of its sentences."""
        first = self.start[1] + 1 if syntax.number == self.start[0] else 0
        return range(first, self.end[1] if syntax.number == self.end[0] else len(syntax))


class QuotedWords:
    """Looks up which of a document's words are quoted."""

    def __init__(self, quotations: Sequence[Quotation]) -> None:
        self._by_sentence: dict[int, list[Quotation]] = {}
        for quotation in quotations:
            for number in range(quotation.start[0], quotation.end[0] + 1):
                self._by_sentence.setdefault(number, []).append(quotation)

    def of(self, syntax: Syntax) -> dict[int, Quotation]:
        """Returns the quotation that each of a sentence's quoted words is in."""
        quotations = self._by_sentence.get(syntax.number, ())
        return {word: one for one in quotations for word in one.words_in(syntax)}


def find_quotations(sentences: MendedTrees, paragraphs: Sequence[int]) -> list[Quotation]:
    """Returns the outermost quotations, in order.

    Args:
        paragraphs: The number of each sentence's paragraph.
    """
    candidates = list(_between_marks(sentences, paragraphs))
    quoted = QuotedWords(candidates)
    found: list[Quotation] = []
    for quotation in candidates:
        verb = _verb_of_saying(quotation, sentences, paragraphs, quoted)
        if verb:
            syntax, word = sentences[verb[0]], verb[1]
            subject = syntax.child(syntax.first_conjunct(word), *SUBJECTS)
            quotation.speaker = speaker_of(syntax, word, subject)
        elif not _stands_alone(quotation, sentences):
            continue
        elif found and paragraphs[found[-1].end[0]] == paragraphs[quotation.start[0]]:
            quotation.speaker = found[-1].speaker  # A new speaker gets a new paragraph.
        else:
            last = sentences[quotation.end[0]]
            cited = (cited_by(last, root) for root in last.children(ROOT))
            quotation.speaker = next(filter(None, cited), None)
        found.append(quotation)
    return found


def _between_marks(sentences: MendedTrees, paragraphs: Sequence[int]) -> Iterator[Quotation]:
    """Pairs the marks. One that is never closed covers no more than its own sentence."""
    start: Place | None = None
    kind = ""
    for number, sentence in enumerate(sentences.labelled):
        marks = [word for word, text in enumerate(sentence.words) if text in _MARKS]
        if start and paragraphs[number] != paragraphs[number - 1]:
            # A quotation that goes on repeats its opening mark at the start of each paragraph.
            if marks[:1] == [0] and _read_mark(sentences[number], 0, None) == (kind, True):
                marks = marks[1:]
            else:
                yield from _unclosed(start, kind, sentences)
                start = None
        for word in marks:
            own_kind, opens = _read_mark(sentences[number], word, kind if start else None)
            if start and own_kind == kind:
                if not opens or start[0] == number:
                    yield Quotation(start, (number, word))
                else:
                    yield from _unclosed(start, kind, sentences)
                start = None
            if opens and not start:
                start, kind = (number, word), own_kind
    if start:
        yield from _unclosed(start, kind, sentences)


def _unclosed(start: Place, kind: str, sentences: MendedTrees) -> list[Quotation]:
    is_double = kind == '"'  # A lone single mark is more likely an apostrophe.
    return [Quotation(start, (start[0], len(sentences[start[0]])))] if is_double else []


def _read_mark(syntax: Syntax, word: int, open_kind: str | None) -> tuple[str, bool]:
    """Returns whether a mark is double, single or an apostrophe (""), and whether it opens."""
    text = syntax.words[word]
    if text in _OPENING or text in _CLOSING:
        return (_OPENING | _CLOSING)[text], text in _OPENING
    before = syntax.word_at(word - 1)
    if text == "'" and syntax.tags[word] == "POS" and before.endswith("s"):
        return "", False
    is_after_space = word == 0 or before in ("(", "[") or not syntax.touches_next(word - 1)
    is_before_space = word == len(syntax) - 1 or not syntax.touches_next(word)
    if is_after_space == is_before_space or syntax.sentence.offsets is None:
        may_open = word < len(syntax) - 1 and syntax.tags[word] != "''"
        return text, open_kind != text and may_open
    return text, is_after_space


def _stands_alone(quotation: Quotation, sentences: MendedTrees) -> bool:
    """Whether words in marks are whole sentences, and not a title or a term within one."""
    (first, start), (last, end) = quotation.start, quotation.end
    starts = start == 0 or sentences[first].words[start - 1] in (":", ",", ".")
    ends = (
        sentences[last].word_at(end - 1)[-1:] in _ENDS_OF_SPEECH or end >= len(sentences[last]) - 2
    )
    return starts and ends


def _verb_of_saying(
    quotation: Quotation,
    sentences: MendedTrees,
    paragraphs: Sequence[int],
    quoted: QuotedWords,
) -> Place | None:
    """Looks just after a quotation, then before it, and then in the sentences on either side."""
    (first, start), (last, end) = quotation.start, quotation.end

    def verbs(number: int, words: range) -> list[int]:
        syntax = sentences[number]
        inside = quoted.of(syntax)
        outside = (word for word in words if word not in inside)
        return [w for w in outside if syntax.kinds[w] == "verb" and syntax.clause_of(w) == w]

    def reporting(number: int, words: list[int]) -> list[int]:
        return [word for word in words if is_reporting_verb(sentences[number], word)]

    before = verbs(first, range(start))[::-1]
    after = verbs(last, range(end + 1, len(sentences[last])))
    breaks_off = sentences[last].word_at(end - 1) in (",", "?", "!")
    breaks_off = breaks_off or sentences[last].word_at(end + 1) == ","
    is_introduced = sentences[first].word_at(start - 1) in (",", ":")
    # Any verb can tag a whole quotation: "Not me," he grinned.
    if after and breaks_off and (start == 0 or (reporting(last, after[:1]) and not before)):
        return last, after[0]
    if found := reporting(first, before) or (before if is_introduced else []):
        return first, found[0]
    if found := reporting(last, after[:2]):
        return last, found[0]
    if not after and last + 1 < len(sentences) and paragraphs[last + 1] == paragraphs[last]:
        following = sentences[last + 1]
        for verb in reporting(last + 1, verbs(last + 1, range(len(following)))[:1]):
            if _has_no_complement(following, verb, quoted.of(following)):
                return last + 1, verb
    if start == 0 and first > 0 and sentences[first - 1].words[-1:] in ([":"], [","]):
        announcing = verbs(first - 1, range(len(sentences[first - 1])))[::-1]
        if found := reporting(first - 1, announcing) or announcing[::-1]:
            return first - 1, found[0]
    return None


def _has_no_complement(syntax: Syntax, verb: int, quoted: dict[int, Quotation]) -> bool:
    """Whether a sentence is a bare "Ann asked.", which belongs to the quotation before it."""
    return not quoted and not syntax.children(verb, "ccomp", "xcomp", "obj")
