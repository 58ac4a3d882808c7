"""Rewrites labelled sentences as headlines and notes, which users paste but corpora seldom have.

A teacher labels "The court fined the airline over the delays." well, and "Court Fines Airline Over
Delays" badly. So the teacher is given the first, and its labels are carried over to the second.
"""

import random
from dataclasses import replace

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.training.distillation.editing import changed, dependents, with_word, without_words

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
    subjects = dependents(sentence, root, "nsubj", "nsubj:pass")
    if not subjects:
        return None
    if sentence.words[subjects[0]].lower() in ("i", "we"):
        return _as_note(sentence, subjects[0], chance) if len(sentence) <= _LONGEST_NOTE else None
    if sentence.pos[subjects[0]].startswith("NN"):
        headline = _shortened(_as_headline(sentence, root, subjects[0]))
        if len(headline) <= _LONGEST_HEADLINE and headline.frames:
            return with_capitals(headline, chance)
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
    auxiliaries = dependents(sentence, root, "aux", "aux:pass", "cop")
    if len(auxiliaries) == 1 and dependents(sentence, root, "aux:pass"):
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


def with_capitals(headline: Sentence, chance: random.Random) -> Sentence:
    """Capitalises a headline in one of three house styles."""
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
    frames = (
        replace(f, tags=changed(f.tags, will, "O")) if f.tags[will] == "B-ARGM-MOD" else f
        for f in sentence.frames or ()
        if f.predicate != will
    )
    relations = changed(sentence.relations, will, "mark")
    return replace(with_word(sentence, will, "to", "TO"), relations=relations, frames=tuple(frames))


def _in_the_present(sentence: Sentence, root: int, subject: int) -> Sentence:
    """Headlines tell the past in the present tense, whose verbs look like nouns: "fines"."""
    tags = sentence.pos or ()
    for verb in (root, *dependents(sentence, root, "conj")):
        has_own_subject = verb != root and dependents(sentence, verb, "nsubj")
        if tags[verb] == "VBD" and not (has_own_subject or sentence.words[verb] in _FORMS_OF_BE):
            sentence = with_present_verb(sentence, verb, subject) or sentence
    return sentence


def with_present_verb(sentence: Sentence, verb: int, subject: int) -> Sentence | None:
    """Puts a verb in the present tense that agrees with `subject`; `None` if it is unknown."""
    is_plural = (sentence.pos or ())[subject] in ("NNS", "NNPS")
    tag = "VBP" if is_plural or dependents(sentence, subject, "conj") else "VBZ"
    return with_verb_form(sentence, verb, tag)


def with_verb_form(sentence: Sentence, verb: int, tag: str) -> Sentence | None:
    """Gives a verb the form that a Penn tag names; `None` if it is unknown."""
    import lemminflect  # It imports spaCy if that is installed, which takes seconds.

    lemmas = lemminflect.getLemma(sentence.words[verb], "VERB", lemmatize_oov=False)
    forms = lemminflect.getInflection(lemmas[0], tag, inflect_oov=False) if lemmas else ()
    return with_word(sentence, verb, forms[0], tag) if forms else None


def _articles(sentence: Sentence) -> list[int]:
    pairs = enumerate(zip(sentence.words, sentence.relations or (), strict=True))
    return [n for n, (word, relation) in pairs if relation == "det" and word.lower() in _ARTICLES]
