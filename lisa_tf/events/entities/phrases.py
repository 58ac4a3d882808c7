"""Finds the phrases of a sentence that may refer to something, from its tags and its tree."""

from collections.abc import Iterator

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.english import lemma_of
from lisa_tf.events.entities.name_spans import has_name_under, read_name
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.tree import PROPER, Tree
from lisa_tf.events.entities.words import (
    DEMONSTRATIVES,
    DETERMINERS,
    NUMERAL,
    OTHER_DETERMINER,
    POSSESSOR,
    PRONOUNS,
    TITLES,
    VAGUE_VERBS,
    WEATHER,
    Gender,
    Kind,
    singular_of,
)
from lisa_tf.events.words import word_set
from lisa_tf.events.words.nouns import QUANTITIES

# Tags may be the Penn Treebank's or Universal Dependencies'.
_COMMON = frozenset(("NN", "NNS", "NOUN", "ADD"))
_PRONOUN = frozenset(("PRP", "PRP$", "PRON"))
_NOUNLESS = frozenset(("CD", "DT", "JJ", "JJR", "JJS", "$", "NUM", "DET", "ADJ"))
_NOMINAL = PROPER | _COMMON | _PRONOUN

_WITHIN_A_PHRASE = frozenset(("compound", "flat", "fixed", "goeswith", "nmod:desc", "amod"))
_ARGUMENTS = frozenset(("nsubj", "obj", "iobj", "obl", "nmod", "appos"))
# Dependents of a noun that are outside its phrase, as all of a clause is when the noun is the
# predicate: UD makes "doctor" the head of "she is a doctor".
_OUTSIDE = word_set(
    """case cc punct mark cop aux nsubj csubj expl advcl obl parataxis discourse vocative appos
    conj list"""
)
_NEGATIONS = ("not", "n't", "no", "never")
_SPEECH_PARTICIPANTS = {Kind.I: "I", Kind.WE: "we", Kind.YOU: "you"}


def find_phrases(sentence: Sentence, number: int) -> list[Phrase]:
    """Returns the phrases of a document's sentence `number`, in the order of their heads.

    A group comes after its last member.
    """
    if not (sentence.pos and sentence.heads and sentence.relations):
        return []
    tree = Tree(sentence, number)
    phrases = {
        word: _phrase_at(tree, word, kind)
        for word in range(len(sentence))
        if (kind := _kind_of(tree, word)) is not None
    }
    for word in sorted(phrases, reverse=True):
        counted = phrases.get(_counted_by(tree, word))
        if counted and counted.kind in (Kind.NOUN, Kind.QUANTITY) and not phrases[word].places:
            phrases[word].label = counted.label
    found = [*phrases.values(), *_groups(tree, phrases)]
    return sorted(found, key=lambda phrase: max(phrase.members, default=phrase.head))


def _kind_of(tree: Tree, word: int) -> Kind | None:
    """Returns the kind of phrase that a word heads, if it heads one."""
    tag, text, head = tree.tags[word], tree.words[word], tree.heads[word]
    if text in ("who", "us") and _is_acronym(tree, word):
        return Kind.NAME
    if tag in _PRONOUN and text in PRONOUNS:
        return PRONOUNS[text]
    if tag in _NOUNLESS or tag in _PRONOUN:
        is_conjunct = tree.bases[word] == "conj" and tree.tags[head] in _NOMINAL
        if tree.bases[word] not in _ARGUMENTS and not is_conjunct:
            return None
        return Kind.THIS if text in DEMONSTRATIVES else Kind.QUANTITY
    if tag not in _NOMINAL:
        return None
    if tree.relations[word] in _WITHIN_A_PHRASE or tree.bases[word] == "flat":
        # "Acme" in "Acme shares" is a mention, but "Acme" in "Acme Corp" is not.
        is_modifier = tree.relations[word] == "compound" and tree.tags[head] in _COMMON
        return Kind.NAME if tag in PROPER and is_modifier else None
    is_described = any(tree.bases[child] == "det" for child in tree.children[word])
    if text in TITLES and is_described and not has_name_under(tree, word):
        return Kind.NOUN  # "The President" describes someone, as "the doctor" does.
    if tag in PROPER or has_name_under(tree, word, ("flat",)):
        return Kind.NAME
    return Kind.QUANTITY if text in ("one", "ones") else Kind.NOUN


def _phrase_at(tree: Tree, word: int, kind: Kind) -> Phrase:
    """Describes the phrase that a word heads."""
    text, governor = tree.words[word], tree.heads[word]
    phrase = Phrase(
        kind,
        tree.number,
        word,
        word,
        word + 1,
        parts=(text,),
        is_plural=tree.tags[word] in ("NNS", "NNPS") or text in ("these", "those"),
        relation=tree.relations[word],
        governor=governor,
        clause=(tree.starts[governor], tree.ends[governor]),
        depth=tree.depths[word],
        partner=governor if tree.bases[word] == "appos" else -1,
    )
    _read_dependents(tree, phrase)
    if kind == Kind.NAME:
        read_name(tree, phrase)
    elif kind == Kind.NOUN:
        phrase.label = _noun_at(tree, word, phrase.is_plural)
        phrase.parts = (phrase.label,)
    elif kind not in (Kind.THIS, Kind.QUANTITY):
        phrase.label = _SPEECH_PARTICIPANTS.get(kind, "")
        phrase.parts = (kind.name,)  # In capitals, so that no noun has it too.
        phrase.is_plural = kind in (Kind.THEY, Kind.WE)
        genders = {Kind.HE: Gender.MASCULINE, Kind.SHE: Gender.FEMININE}
        phrase.gender = genders.get(kind, Gender.UNKNOWN)
        is_weather = tree.words[governor] in WEATHER and tree.bases[word] == "nsubj"
        phrase.is_dummy = kind == Kind.IT and (is_weather or tree.bases[word] == "expl")
        verb = lemma_of(tree.words[governor])
        phrase.is_acted_on = tree.bases[word] == "obj" and verb not in VAGUE_VERBS
        phrase.determiner = POSSESSOR if "sel" in text else 0  # Marks a reflexive.
    return phrase


def _counted_by(tree: Tree, word: int) -> int:
    """Returns "workers" for "thousands" in "thousands of workers", and otherwise -1."""
    if tree.words[word] in QUANTITIES or tree.tags[word] in ("CD", "NUM"):
        # "A number of cars" is some cars, but "the number of cars" is a number.
        is_itself = tree.words[word] in ("number", "amount") and tree.words[word - 1] == "the"
        for child in tree.children[word] if not is_itself else ():
            if tree.bases[child] == "nmod" and tree.words[tree.starts[child]] == "of":
                return child
    return -1


def _groups(tree: Tree, phrases: dict[int, Phrase]) -> Iterator[Phrase]:
    """Yields a phrase for each coordination, since "they" may refer to it as a whole."""
    for word, first in phrases.items():
        later = [c for c in tree.children[word] if tree.bases[c] == "conj" and c in phrases]
        if later and later[0] > word:
            yield Phrase(
                *(Kind.GROUP, tree.number, word, first.start, phrases[later[-1]].end),
                parts=(" ".join(phrases[member].parts[-1] for member in (word, *later)),),
                is_plural=True,
                relation=first.relation,
                governor=first.governor,
                clause=first.clause,
                depth=first.depth,
                members=(word, *later),
            )
            first.relation = "conj"  # The group is the subject or object, not its first member.


def _read_dependents(tree: Tree, phrase: Phrase) -> None:
    """Sets the phrase's extent, its determiner, and the subject that it is the predicate of."""
    for child in tree.children[phrase.head]:
        base = tree.bases[child]
        if base == "nsubj":
            is_denied = any(tree.words[c] in _NEGATIONS for c in tree.children[phrase.head])
            phrase.partner, phrase.relation = -1 if is_denied else child, "predicate"
        elif base == "det":
            phrase.determiner = DETERMINERS.get(tree.words[child], OTHER_DETERMINER)
        elif tree.relations[child] == "nmod:poss":
            phrase.determiner = POSSESSOR
        elif base == "nummod" and not phrase.determiner:
            phrase.determiner = NUMERAL
        if base not in _OUTSIDE and not (base == "advmod" and child < phrase.head):
            phrase.start = min(phrase.start, tree.starts[child])
            phrase.end = max(phrase.end, tree.ends[child])


def _is_acronym(tree: Tree, word: int) -> bool:
    """Whether a word that is tagged as a pronoun is in capitals, in a sentence that is not."""
    words = tree.sentence.words
    is_pronoun = tree.tags[word] in ("WP", *_PRONOUN)
    return is_pronoun and words[word].isupper() and not "".join(words).isupper()


def _noun_at(tree: Tree, word: int, is_plural: bool) -> str:
    """Returns a noun in the singular, with the words that hyphens join to its front."""
    start, offsets = word, tree.sentence.offsets
    while start >= 2 and tree.words[start - 1] == "-" and offsets:
        if offsets[start - 2][1] != offsets[start][0] - 1:
            break
        start -= 2
    noun = singular_of(tree.words[word]) if is_plural else tree.words[word]
    return "".join(tree.words[start:word]) + noun
