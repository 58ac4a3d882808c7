"""Matches the phrases that a model found in a raw text with the mentions that people marked."""

from bisect import bisect_left
from collections.abc import Sequence

from lisa_tf.corpus.coreference import CoreferenceText, GoldMention, GoldQuotation
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.entities.linking import Candidates
from lisa_tf.events.entities.words import Kind


def match_mentions(found: Candidates, text: CoreferenceText) -> list[GoldMention | None]:
    """Returns for each phrase the marked mention whose head it is, if there is one.

    Corpora disagree on where a mention ends, so only heads are compared. A span's head is its
    highest word in the model's own tree. Of two spans with one head, the shorter is taken.
    """
    phrases = found.phrases
    heads = sorted(
        (offset_of(found.sentences[phrase.sentence], phrase.head), number)
        for number, phrase in enumerate(phrases)
        if phrase.kind != Kind.SPEAKER
    )
    matches: list[GoldMention | None] = [None] * len(phrases)
    for mention in sorted(text.mentions, key=lambda mention: mention.end - mention.start):
        first, last = (bisect_left(heads, (edge, 0)) for edge in (mention.start, mention.end))
        fits = []
        for _, number in heads[first:last]:
            phrase = phrases[number]
            sentence = found.sentences[phrase.sentence]
            is_below = phrase.governor >= 0 and (
                mention.start <= offset_of(sentence, phrase.governor) < mention.end
            )
            is_cut = phrase.members and offset_of(sentence, phrase.members[-1]) >= mention.end
            if not (is_below or is_cut):
                fits.append((phrase.depth, not phrase.members, number))
        if fits and not matches[number := min(fits)[-1]]:
            matches[number] = mention
    return matches


def match_quotation(
    quotations: Sequence[GoldQuotation], start: int, end: int
) -> GoldQuotation | None:
    """Returns the marked quotation that holds the middle of `text[start:end]`."""
    return next((q for q in quotations if q.start <= (start + end) // 2 < q.end), None)


def offset_of(sentence: Sentence, word: int) -> int:
    """Returns where a word starts in its document's text."""
    return (sentence.start or 0) + (sentence.offsets or ())[word][0]
