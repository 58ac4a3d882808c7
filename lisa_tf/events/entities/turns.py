"""Groups a document's quotations into turns, each with one speaker, and places its phrases."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Document
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.words import Kind
from lisa_tf.events.mended_trees import MendedTrees
from lisa_tf.events.quotations import Place, find_quotations

# Looking for one first spares most short documents the search for quotations.
_QUOTATION_MARK = re.compile(r"""["`\u2018\u201c\u201e\u00ab]|(?<!\w)'|&\w*quo""")
# A text whose paragraph breaks were lost is one long block, which says nothing about turns.
_LONGEST_PARAGRAPH = 2000  # Characters.
_BRIEF_EXCHANGE = 40  # Words, of two turns together.


@dataclass(frozen=True)
class Quoted:
    """A quotation from its `first` word to its `last`, which are usually its marks.

    Attributes:
        characters: Its start and end in the document's text.
        tag: The head of the X in "said X".
    """

    first: Place
    last: Place
    characters: tuple[int, int]
    tag: Place | None


@dataclass
class Turn:
    """Quotations in a row that one speaker says.

    Attributes:
        tag: The head of the X in "said X".
        is_reply: It follows the turn before at once, so someone else is probably speaking.
    """

    quotations: list[Quoted] = field(default_factory=list)
    tag: Place | None = None
    is_reply: bool = False


def find_turns(document: Document) -> list[Turn]:
    """Joins quotations that share a sentence or a paragraph, unless each has a tag of its own."""
    if not _QUOTATION_MARK.search(document.text):
        return []
    sentences, blocks = document.sentences or (), _blocks_of(document)
    paragraphs = _paragraphs_of(document, blocks)
    turns: list[Turn] = []
    for quotation in _quotations_of(MendedTrees(sentences), blocks):
        before = turns[-1].quotations[-1].last[0] if turns else None
        is_near = before is not None and paragraphs[before] == paragraphs[quotation.first[0]]
        if turns and len(document.text) < _LONGEST_PARAGRAPH and len(document.blocks or ()) < 2:
            is_near = is_near or _resumes(turns[-1], quotation, sentences)
        if not is_near or len({turns[-1].tag, quotation.tag} - {None}) > 1:
            is_reply = bool(turns) and _replies(turns[-1], quotation, sentences, paragraphs)
            turns.append(Turn(is_reply=is_reply and not is_near))
        turns[-1].quotations.append(quotation)
        turns[-1].tag = turns[-1].tag or quotation.tag
    return turns


def with_speakers(phrases: Sequence[Phrase], turns: Sequence[Turn]) -> list[Phrase]:
    """Sets the `turn` of each quoted phrase, and adds one phrase for the speaker of each turn.

    Phrases link only to earlier ones, so a speaker stands after the tag, and in any case after
    the last sentence of the turn.
    """
    spans = [(q.first, q.last, n) for n, turn in enumerate(turns) for q in turn.quotations]
    firsts = [first for first, _, _ in spans]
    for phrase in phrases if spans else ():
        place = phrase.sentence, phrase.head
        first, last, number = spans[bisect_right(firsts, place) - 1]
        if first <= place <= last:
            phrase.turn = number
    ordered = [((phrase.sentence, 0), phrase) for phrase in phrases]
    for number, turn in enumerate(turns):
        sentence, word = turn.quotations[0].first
        after = max(turn.quotations[-1].last[0], turn.tag[0] if turn.tag else 0)
        speaker = Phrase(Kind.SPEAKER, sentence, word, word, word, parts=("SPEAKER",), turn=number)
        ordered.append(((after, 1), speaker))
    return [phrase for _, phrase in sorted(ordered, key=lambda pair: pair[0])]


def _quotations_of(sentences: MendedTrees, blocks: Sequence[int]) -> Iterator[Quoted]:
    """Yields those that the table of events has too."""
    speaker = None
    for quotation in find_quotations(sentences, blocks):
        # An untagged quotation takes over the speaker of the last in its block. That is left to
        # the turns, since a text with no paragraph breaks is one block.
        is_own, speaker = quotation.speaker is not speaker, quotation.speaker
        heads = speaker.heads() if speaker and is_own else []
        number, word = quotation.end
        last = number, min(word, len(sentences[number]) - 1)
        tag = (speaker.syntax.number, heads[0].word) if speaker and heads else None
        start, end = (
            (sentences[n].sentence.start or 0) + sentences[n].offsets[word][side]
            for side, (n, word) in enumerate((quotation.start, last))
        )
        yield Quoted(quotation.start, last, (start, end), tag)


def _resumes(before: Turn, quotation: Quoted, sentences: Sequence[Sentence]) -> bool:
    """Whether a quotation is like the second in `"Good," said Bob. "I washed it."`.

    A short text of one paragraph may be a whole exchange, but a tag does not end a turn.
    """
    (last, end), tag = before.quotations[-1].last, before.tag
    is_next = tag is not None and tag > (last, end) and quotation.first == (tag[0] + 1, 0)
    return is_next and sentences[last].words[end - 1] != "?"


def _replies(
    before: Turn, quotation: Quoted, sentences: Sequence[Sentence], paragraphs: Sequence[int]
) -> bool:
    """Whether a quotation is likely to be an answer to the turn before it."""
    (last, end), (first, start) = before.quotations[-1].last, quotation.first
    if min(paragraphs[last], paragraphs[first]) < 0:
        # With no paragraphs to go by, only a question or two marks side by side show a change.
        is_question = sentences[last].words[end - 1] == "?"
        is_next = (last, end + 1) == (first, start) or (
            end == len(sentences[last]) - 1 and not start
        )
        return first - last <= 1 and (is_question or is_next)
    # A news report gives one speaker several long paragraphs. People who converse are brief, or
    # ask and exclaim.
    spoken = sentences[before.quotations[-1].first[0] : quotation.last[0] + 1]
    is_brief = sum(map(len, spoken)) <= _BRIEF_EXCHANGE
    converses = before.is_reply or is_brief or any({"?", "!"} & set(s.words) for s in spoken)
    return paragraphs[first] == paragraphs[last] + 1 and converses


def _blocks_of(document: Document) -> list[int]:
    """Returns the index of each sentence's block."""
    starts = [block.start for block in document.blocks or ()]
    return [bisect_right(starts, sentence.start or 0) - 1 for sentence in document.sentences or ()]


def _paragraphs_of(document: Document, indices: Sequence[int]) -> list[int]:
    """Numbers each sentence's paragraph. Where that is unknown, it gets a number of its own."""
    blocks = document.blocks or ()
    numbers = []
    for number, index in enumerate(indices):
        is_known = len(blocks) > 1 and blocks[index].end - blocks[index].start < _LONGEST_PARAGRAPH
        numbers.append(index if is_known else -1 - number)
    return numbers
