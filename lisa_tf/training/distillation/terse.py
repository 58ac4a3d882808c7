"""Rewrites labelled sentences as headlines and notes, which users paste but corpora seldom have.

A teacher labels "The court fined the airline over the delays." well, and "Court Fines Airline Over
Delays" badly. So the teacher is given the first, and its labels are carried over to the second.
"""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import Span, to_spans, to_tags

_LONGEST_NOTE, _LONGEST_HEADLINE = 20, 12  # Words.
# What an editor cuts to make a headline, in this order. The later ones often hold arguments.
_CUTS = (
    ("parataxis", "appos", "discourse", "vocative", "acl:relcl", "advcl:relcl"),
    ("advcl", "acl", "advmod", "obl:unmarked", "obl:tmod", "nmod:unmarked"),
    ("conj",),
    ("nmod",),
    ("obl",),
)
_NEVER_CUT = ("not", "n't", "n\u2019t", "never", "how", "why", "when", "where")
_ARTICLES = ("a", "an", "the")
_FORMS_OF_BE = ("is", "are", "was", "were")
# Most house styles leave these in lower case, and the others capitalise every word.
_MINOR_TAGS = ("IN", "TO", "CC", "DT")
_CLITIC_STARTS = ("'", "\u2019", "n'", "n\u2019")


def tersely(sentence: Sentence, chance: random.Random) -> Sentence | None:
    """Returns a statement as a headline or a note; `None` if it suits neither.

    The sentence needs Penn tags, a Universal Dependencies tree and frames. Each word that is kept
    has the head and the roles that it had.
    """
    if not (sentence.pos and sentence.heads and sentence.relations and sentence.frames):
        return None
    if sentence.words[-1] != ".":
        return None
    root = sentence.heads.index(0)
    subjects = _dependents(sentence, root, "nsubj", "nsubj:pass")
    if not subjects:
        return None
    if sentence.words[subjects[0]].lower() in ("i", "we"):
        return _as_note(sentence, subjects[0], chance) if len(sentence) <= _LONGEST_NOTE else None
    if sentence.pos[subjects[0]].startswith("NN"):
        headline = _shortened(_as_headline(sentence, root, subjects[0]))
        if len(headline) <= _LONGEST_HEADLINE and headline.frames:
            return _with_capitals(headline, chance)
    return None


def _as_note(sentence: Sentence, subject: int, chance: random.Random) -> Sentence:
    """Turns "I called the customer." into "Called customer"."""
    dropped = {len(sentence) - 1, *_articles(sentence)}
    if subject == 0 and sentence.words[1].isalpha():  # Not the "I" of "I'm".
        dropped.add(subject)
    note = without_words(sentence, dropped)
    if chance.random() < 0.3:  # Notes are often typed without a capital.
        return note
    return replace(note, words=(_capitalised(note.words[0]), *note.words[1:]))


def _as_headline(sentence: Sentence, root: int, subject: int) -> Sentence:
    """Turns "The court fined the airline." into "court fines airline"."""
    dropped = {len(sentence) - 1, *_articles(sentence)}
    auxiliaries = _dependents(sentence, root, "aux", "aux:pass", "cop")
    if len(auxiliaries) == 1 and _dependents(sentence, root, "aux:pass"):
        # "A man was arrested" becomes "Man Arrested".
        dropped |= {word for word in auxiliaries if sentence.words[word] in _FORMS_OF_BE}
    elif auxiliaries and sentence.words[auxiliaries[0]] == "will" and auxiliaries[0] + 1 == root:
        sentence = _with_to(sentence, auxiliaries[0])
    elif not auxiliaries:
        sentence = _in_the_present(sentence, root, subject)
    return without_words(sentence, dropped)


def _shortened(sentence: Sentence) -> Sentence:
    """Cuts whole phrases from a long sentence, the least needed first, until it is short enough."""
    for relations in _CUTS:
        if len(sentence) <= _LONGEST_HEADLINE:
            break
        arcs = enumerate(zip(sentence.words, sentence.relations or (), strict=True))
        cut = [n for n, (word, own) in arcs if own in relations and word.lower() not in _NEVER_CUT]
        for word in cut:  # The list grows, so this also reaches the dependents' dependents.
            cut += [below for below, head in enumerate(sentence.heads or ()) if head == word + 1]
        sentence = without_words(sentence, set(cut))
    return sentence


def _with_capitals(headline: Sentence, chance: random.Random) -> Sentence:
    style = chance.choice(["sentence", "title", "every word"])
    words = [
        _capitalised(word) if place == 0 or _takes_capital(word, tag, style) else word
        for place, (word, tag) in enumerate(zip(headline.words, headline.pos or (), strict=True))
    ]
    return replace(headline, words=tuple(words))


def _takes_capital(word: str, tag: str, style: str) -> bool:
    if style == "sentence" or word.startswith(_CLITIC_STARTS):
        return False
    return style == "every word" or tag not in _MINOR_TAGS or len(word) > 3


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:]


def _with_to(sentence: Sentence, will: int) -> Sentence:
    """Turns "Acme will buy Beta" into "Acme to buy Beta", which has no modal."""

    def changed(values: Sequence[str] | None, new: str) -> tuple[str, ...]:
        return tuple(new if place == will else old for place, old in enumerate(values or ()))

    frames = (
        replace(frame, tags=changed(frame.tags, "O")) if frame.tags[will] == "B-ARGM-MOD" else frame
        for frame in sentence.frames or ()
        if frame.predicate != will
    )
    return replace(
        sentence,
        words=changed(sentence.words, "to"),
        pos=changed(sentence.pos, "TO"),
        relations=changed(sentence.relations, "mark"),
        frames=tuple(frames),
    )


def _in_the_present(sentence: Sentence, root: int, subject: int) -> Sentence:
    """Headlines tell the past in the present tense, whose verbs look like nouns: "fines"."""
    import lemminflect  # It imports spaCy if that is installed, which takes seconds.

    words, tags = list(sentence.words), list(sentence.pos or ())
    is_plural = tags[subject] in ("NNS", "NNPS") or _dependents(sentence, subject, "conj")
    present = "VBP" if is_plural else "VBZ"
    verbs = [root, *_dependents(sentence, root, "conj")]
    for verb in verbs:
        has_own_subject = verb != root and _dependents(sentence, verb, "nsubj")
        if tags[verb] != "VBD" or has_own_subject or words[verb] in _FORMS_OF_BE:
            continue
        lemmas = lemminflect.getLemma(words[verb], "VERB", lemmatize_oov=False)
        forms = lemminflect.getInflection(lemmas[0], present, inflect_oov=False) if lemmas else ()
        if forms:
            words[verb], tags[verb] = forms[0], present
    return replace(sentence, words=tuple(words), pos=tuple(tags))


def without_words(sentence: Sentence, dropped: Collection[int]) -> Sentence:
    """Returns a sentence without the words at these positions, and with its labels renumbered.

    A word that a kept one depends on stays, so that what is left is still a tree.
    """
    heads = sentence.heads or ()
    needed = set()
    for word in set(range(len(sentence))).difference(dropped):
        while word >= 0 and word not in needed:
            needed.add(word)
            word = heads[word] - 1
    kept = sorted(needed)
    new_place = {word: place for place, word in enumerate(kept)}

    def shortened(frame: Frame) -> Frame:
        spans = []
        for role, start, end in to_spans(frame.tags):
            if places := [new_place[word] for word in range(start, end) if word in new_place]:
                spans.append(Span(role, places[0], places[-1] + 1))
        return Frame(
            new_place[frame.predicate], to_tags(spans, len(kept)), frame.lemma, frame.sense
        )

    return Sentence(
        words=tuple(sentence.words[word] for word in kept),
        pos=sentence.pos and tuple(sentence.pos[word] for word in kept),
        heads=tuple(heads[word] and new_place[heads[word] - 1] + 1 for word in kept),
        relations=sentence.relations and tuple(sentence.relations[word] for word in kept),
        frames=tuple(shortened(f) for f in sentence.frames or () if f.predicate in new_place),
        id=sentence.id,
    )


def _articles(sentence: Sentence) -> list[int]:
    pairs = enumerate(zip(sentence.words, sentence.relations or (), strict=True))
    return [n for n, (word, relation) in pairs if relation == "det" and word.lower() in _ARTICLES]


def _dependents(sentence: Sentence, head: int, *relations: str) -> list[int]:
    arcs = enumerate(zip(sentence.heads or (), sentence.relations or (), strict=True))
    return [n for n, (own, relation) in arcs if own == head + 1 and relation in relations]
