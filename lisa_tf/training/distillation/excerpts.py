"""Cuts bare headlines, notes and titles out of labelled sentences.

Every word of "Firm Inks Supply Deal" could be a noun, as all of "Human Resources Policy" are, and
so could each of "cut jobs". Few whole sentences shorten to these forms, and those have the
commonest verbs. So they are cut from any clause or noun phrase, and each verb gives the same few.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import to_spans, to_tags
from lisa_tf.training.distillation.editing import dependents, in_order, with_arc, with_word
from lisa_tf.training.distillation.terse import with_capitals, with_present_verb, with_verb_form

HEADLINES_PER_VERB = 20
NOTES_PER_VERB = 20
TITLES_PER_NOUN = 3
_PERSONS = ("i", "we", "you", "he", "she", "they")


class Excerpts:
    """Call it on each sentence of a corpus in turn. They need the labels that `tersely` does."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._verbs: Counter[str | None] = Counter()
        self._notes: Counter[str | None] = Counter()
        self._nouns: Counter[str] = Counter()
        # The last noun that said something, with its tag. It can do whatever a person can.
        self._speaker: tuple[str, str] | None = None

    def __call__(self, sentence: Sentence) -> Iterator[Sentence]:
        if not (sentence.pos and sentence.heads and sentence.relations):
            return
        frames = sentence.frames or ()
        headlines = (self._headline(sentence, frame) for frame in frames)
        nouns = [word for word in range(len(sentence)) if _is_noun(sentence, word)]
        titles = (_inverted_title(sentence, n) or self._title(sentence, n) for n in nouns)
        for excerpt in filter(None, (*headlines, *titles)):
            yield with_capitals(excerpt, self._chance)
        for note in filter(None, (self._note(sentence, frame) for frame in frames)):
            # The items of a list often have no capital.
            yield note if self._chance.random() < 0.5 else with_capitals(note, self._chance)

    def _headline(self, sentence: Sentence, frame: Frame) -> Sentence | None:
        """Turns "a firm that hopes to ink its first deal" into "firm inks first deal"."""
        verb, tags, agent = frame.predicate, sentence.pos or (), _agent_of(sentence, frame)
        if agent is None or not tags[verb].startswith("VB"):
            return None
        is_predicate = any(other.predicate == agent for other in sentence.frames or ())
        if frame.lemma == "say" and _is_noun(sentence, agent) and not is_predicate:
            self._speaker = sentence.words[agent], tags[agent]
        if self._speaker and sentence.words[agent].lower() in _PERSONS:
            sentence = with_word(sentence, agent, *self._speaker)
        phrases = _noun_phrase(sentence, agent), _verb_phrase(sentence, frame)
        if not all(phrases) or self._verbs[frame.lemma] >= HEADLINES_PER_VERB:
            return None
        kept = sorted({*phrases[0], *phrases[1]})
        clause = _only(with_arc(_in_no_argument(sentence, verb), agent, verb, "nsubj"), verb, kept)
        if headline := with_present_verb(clause, kept.index(verb), kept.index(agent)):
            self._verbs[frame.lemma] += 1
        return headline

    def _note(self, sentence: Sentence, frame: Frame) -> Sentence | None:
        """Turns "they have cut the jobs" into "cut jobs" or "cutting jobs"."""
        verb, kept = frame.predicate, _verb_phrase(sentence, frame)
        if not kept or self._notes[frame.lemma] >= NOTES_PER_VERB:
            return None
        self._notes[frame.lemma] += 1
        phrase = _only(_in_no_argument(sentence, verb), verb, kept)
        return with_verb_form(phrase, 0, "VBG" if self._chance.random() < 0.25 else "VB")

    def _title(self, sentence: Sentence, noun: int) -> Sentence | None:
        """Turns "the new sales tax" into "new sales tax", so that not every title has a verb."""
        if (sentence.relations or ())[noun] in ("compound", "flat"):
            return None
        phrase, word = _noun_phrase(sentence, noun), sentence.words[noun].lower()
        if not phrase or not dependents(sentence, noun, "compound"):
            return None
        # A plural within a phrase looks most like a verb, so each of those is wanted.
        has_plural = any((sentence.pos or ())[n] in ("NNS", "NNPS") for n in phrase[1:-1])
        if not has_plural and self._nouns[word] >= TITLES_PER_NOUN:
            return None
        self._nouns[word] += 1
        return _only(sentence, noun, phrase)


def _inverted_title(sentence: Sentence, noun: int) -> Sentence | None:
    """Turns "a list of travel costs" into "travel costs list", which looks most like a headline."""
    tags = sentence.pos or ()
    for plural in dependents(sentence, noun, "nmod"):
        phrase = _noun_phrase(sentence, plural)
        is_compound = dependents(sentence, plural, "compound") and tags[plural] == "NNS"
        if phrase and is_compound and tags[noun] == "NN" and sentence.words[noun].isalpha():
            compound = with_arc(_in_no_argument(sentence, noun), plural, noun, "compound")
            return _only(compound, noun, [*phrase, noun])
    return None


def _agent_of(sentence: Sentence, frame: Frame) -> int | None:
    """Returns the head of an ARG0 that comes before its predicate."""
    heads = sentence.heads or ()
    for role, start, end in to_spans(frame.tags):
        if role == "ARG0" and end <= frame.predicate:
            return next(word for word in range(start, end) if not start < heads[word] <= end)
    return None


def _is_noun(sentence: Sentence, word: int) -> bool:
    return (sentence.pos or ())[word].startswith("NN")


def _noun_phrase(sentence: Sentence, noun: int) -> list[int]:
    """Returns a noun with its adjectives and compounds, if those are plain words in a row."""
    phrase = [noun] if _is_noun(sentence, noun) else []
    for word in phrase:  # The list grows, so this also reaches the dependents' dependents.
        phrase += dependents(sentence, word, "compound", "flat", "amod")
    phrase.sort()
    is_unbroken = phrase and phrase[-1] - phrase[0] == len(phrase) - 1
    return phrase if is_unbroken and all(sentence.words[n].isalpha() for n in phrase) else []


def _verb_phrase(sentence: Sentence, frame: Frame) -> list[int]:
    """Returns the words of "ink first deal with rival", if a verb has a plain object after it."""
    verb = frame.predicate
    noun = next((word for word in dependents(sentence, verb, "obj") if word > verb), None)
    if noun is None or not (sentence.pos or ())[verb].startswith("VB"):
        return []
    phrase = _noun_phrase(sentence, noun)
    if not phrase or frame.tags[noun][2:] not in ("ARG1", "ARG2"):
        return []
    particles = dependents(sentence, verb, "compound:prt")
    kept = {verb, *particles, *phrase, *_oblique_after(sentence, verb, noun)}
    return sorted(kept) if min(kept) == verb else []


def _oblique_after(sentence: Sentence, verb: int, word: int) -> list[int]:
    """Returns the words of a phrase such as "over delays", if the verb has one after `word`."""
    for noun in dependents(sentence, verb, "obl"):
        prepositions, phrase = dependents(sentence, noun, "case"), _noun_phrase(sentence, noun)
        is_one_word = len(prepositions) == 1 and not dependents(sentence, prepositions[0], "fixed")
        if noun > word and phrase and is_one_word:
            return [*prepositions, *phrase]
    return []


def _in_no_argument(sentence: Sentence, word: int) -> Sentence:
    """Removes each argument that holds a word, as a noun's relative clause holds its verb."""

    def freed(frame: Frame) -> Frame:
        spans = to_spans(frame.tags)
        kept = [span for span in spans if span.role == "V" or not span.start <= word < span.end]
        return replace(frame, tags=to_tags(kept, len(sentence)))

    return replace(sentence, frames=tuple(map(freed, sentence.frames or ())))


def _only(sentence: Sentence, root: int, kept: Sequence[int]) -> Sentence:
    return in_order(with_arc(sentence, root, None, "root"), kept)
