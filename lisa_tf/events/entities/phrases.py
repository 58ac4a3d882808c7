"""Finds the phrases of a sentence that may refer to something, from its tags and its tree."""

from collections.abc import Iterator
from dataclasses import dataclass

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.entities.words import (
    DEMONSTRATIVES,
    DETERMINERS,
    GENERATIONS,
    NUMERAL,
    OTHER_DETERMINER,
    POSSESSOR,
    PRONOUNS,
    TITLES,
    WEATHER,
    Gender,
    Kind,
    singular_of,
)
from lisa_tf.events.words import word_set
from lisa_tf.events.words.nouns import QUANTITIES

# Tags may be the Penn Treebank's or Universal Dependencies'.
_PROPER = frozenset(("NNP", "NNPS", "PROPN"))
_COMMON = frozenset(("NN", "NNS", "NOUN", "ADD"))
_PRONOUN = frozenset(("PRP", "PRP$", "PRON"))
_NOUNLESS = frozenset(("CD", "DT", "JJ", "JJR", "JJS", "$", "NUM", "DET", "ADJ"))
_NOMINAL = _PROPER | _COMMON | _PRONOUN

_WITHIN_A_PHRASE = frozenset(("compound", "flat", "fixed", "goeswith", "nmod:desc", "amod"))
_ARGUMENTS = frozenset(("nsubj", "obj", "iobj", "obl", "nmod", "appos"))
_WITHIN_A_NAME = frozenset(("compound", "flat", "nmod:desc", "amod", "nummod", "goeswith"))
# Dependents of a noun that are outside its phrase, as all of a clause is when the noun is the
# predicate: UD makes "doctor" the head of "she is a doctor".
_OUTSIDE = word_set(
    """case cc punct mark cop aux nsubj csubj expl advcl obl parataxis discourse vocative appos
    conj list"""
)
_NAME_PARTS = ("flat", "compound", "nmod")
_LINKS = ("of", "for")  # Within a name.
_NEGATIONS = ("not", "n't", "no", "never")
_SPEECH_PARTICIPANTS = {Kind.I: "I", Kind.WE: "we", Kind.YOU: "you"}


@dataclass(slots=True)
class Phrase:
    """A possible mention. Positions count words from 0 within its sentence.

    Attributes:
        label: What it would be called if it were linked to nothing: a name as it is written, or a
            noun in the singular. It is empty for a third-person pronoun.
        parts: A name's words in lower case, with no full stops. For any other phrase, its label
            or its head word.
        places: The position of each of a name's parts.
        titles: How many of those words are titles, such as "mr".
        core: How many of them come before an "of" or a "for": 1 in "Bank of England".
        governor: The word that it depends on, or -1.
        clause: The start and end of the words under its governor.
        partner: The head of an earlier phrase that the grammar equates it with: in "Ann, a
            doctor" and in "Ann is a doctor", that of "Ann" for "a doctor". Otherwise -1.
        members: The heads of a group's conjuncts.
        is_dummy: It is an "it" that refers to nothing: "it rains", "it is clear that".
        turn: The number of the speaker's turn that it is quoted in, or -1 in narration.
    """

    kind: Kind
    sentence: int
    head: int
    start: int
    end: int
    label: str = ""
    parts: tuple[str, ...] = ("",)
    places: tuple[int, ...] = ()
    titles: int = 0
    core: int = 1
    gender: Gender = Gender.UNKNOWN
    is_plural: bool = False
    determiner: int = 0
    relation: str = ""
    governor: int = -1
    clause: tuple[int, int] = (0, 0)
    depth: int = 0
    partner: int = -1
    members: tuple[int, ...] = ()
    is_dummy: bool = False
    turn: int = -1


def find_phrases(sentence: Sentence, number: int) -> list[Phrase]:
    """Returns the phrases of a document's sentence `number`, in the order of their heads.

    A group comes after its last member.
    """
    if not (sentence.pos and sentence.heads and sentence.relations):
        return []
    tree = _Tree(sentence, number)
    phrases = {
        word: tree.phrase_at(word, kind)
        for word in range(len(sentence))
        if (kind := tree.kind_of(word)) is not None
    }
    for word in sorted(phrases, reverse=True):
        counted = phrases.get(tree.counted_by(word))
        if counted and counted.kind in (Kind.NOUN, Kind.QUANTITY) and not phrases[word].places:
            phrases[word].label = counted.label
    found = [*phrases.values(), *tree.groups(phrases)]
    return sorted(found, key=lambda phrase: max(phrase.members, default=phrase.head))


class _Tree:
    def __init__(self, sentence: Sentence, number: int) -> None:
        self._sentence, self._number = sentence, number
        self._words = [word.lower().replace("\u2019", "'") for word in sentence.words]
        self._tags, self._relations = sentence.pos or (), sentence.relations or ()
        # Without subtypes: "nsubj" for "nsubj:pass".
        self._bases = [relation.partition(":")[0] for relation in self._relations]
        self._heads = [head - 1 for head in sentence.heads or ()]
        count = len(self._heads)
        self._children: list[list[int]] = [[] for _ in range(count + 1)]  # Roots are under -1.
        for word, head in enumerate(self._heads):
            self._children[head].append(word)
        self._depths, top_down = [0] * (count + 1), list(self._children[-1])
        for word in top_down:
            self._depths[word] = self._depths[self._heads[word]] + 1
            top_down += self._children[word]
        # The start and end of the words under each word.
        self._starts, self._ends = [*range(count), 0], [*range(1, count + 1), count]
        for word in reversed(top_down):
            head = self._heads[word]
            self._starts[head] = min(self._starts[head], self._starts[word])
            self._ends[head] = max(self._ends[head], self._ends[word])

    def kind_of(self, word: int) -> Kind | None:
        """Returns the kind of phrase that a word heads, if it heads one."""
        tag, text, head = self._tags[word], self._words[word], self._heads[word]
        if text in ("who", "us") and self._is_acronym(word):
            return Kind.NAME
        if tag in _PRONOUN and text in PRONOUNS:
            return PRONOUNS[text]
        if tag in _NOUNLESS or tag in _PRONOUN:
            is_conjunct = self._bases[word] == "conj" and self._tags[head] in _NOMINAL
            if self._bases[word] not in _ARGUMENTS and not is_conjunct:
                return None
            return Kind.THIS if text in DEMONSTRATIVES else Kind.QUANTITY
        if tag not in _NOMINAL:
            return None
        if self._relations[word] in _WITHIN_A_PHRASE or self._bases[word] == "flat":
            # "Acme" in "Acme shares" is a mention, but "Acme" in "Acme Corp" is not.
            is_modifier = self._relations[word] == "compound" and self._tags[head] in _COMMON
            return Kind.NAME if tag in _PROPER and is_modifier else None
        is_described = any(self._bases[child] == "det" for child in self._children[word])
        if text in TITLES and is_described and not self._has_name_under(word):
            return Kind.NOUN  # "The President" describes someone, as "the doctor" does.
        if tag in _PROPER or self._has_name_under(word, ("flat",)):
            return Kind.NAME
        return Kind.QUANTITY if text in ("one", "ones") else Kind.NOUN

    def phrase_at(self, word: int, kind: Kind) -> Phrase:
        """Describes the phrase that a word heads."""
        text, governor = self._words[word], self._heads[word]
        phrase = Phrase(
            kind,
            self._number,
            word,
            word,
            word + 1,
            parts=(text,),
            is_plural=self._tags[word] in ("NNS", "NNPS") or text in ("these", "those"),
            relation=self._relations[word],
            governor=governor,
            clause=(self._starts[governor], self._ends[governor]),
            depth=self._depths[word],
            partner=governor if self._bases[word] == "appos" else -1,
        )
        self._read_dependents(phrase)
        if kind == Kind.NAME:
            self._read_name(phrase)
        elif kind == Kind.NOUN:
            phrase.label = self._noun_at(word, phrase.is_plural)
            phrase.parts = (phrase.label,)
        elif kind not in (Kind.THIS, Kind.QUANTITY):
            phrase.label = _SPEECH_PARTICIPANTS.get(kind, "")
            phrase.parts = (kind.name,)  # In capitals, so that no noun has it too.
            phrase.is_plural = kind in (Kind.THEY, Kind.WE)
            genders = {Kind.HE: Gender.MASCULINE, Kind.SHE: Gender.FEMININE}
            phrase.gender = genders.get(kind, Gender.UNKNOWN)
            is_weather = self._words[governor] in WEATHER and self._bases[word] == "nsubj"
            phrase.is_dummy = kind == Kind.IT and (is_weather or self._bases[word] == "expl")
            phrase.determiner = POSSESSOR if "sel" in text else 0  # Marks a reflexive.
        return phrase

    def counted_by(self, word: int) -> int:
        """Returns "workers" for "thousands" in "thousands of workers", and otherwise -1."""
        if self._words[word] in QUANTITIES or self._tags[word] in ("CD", "NUM"):
            # "A number of cars" is some cars, but "the number of cars" is a number.
            is_itself = self._words[word] in ("number", "amount") and self._words[word - 1] == "the"
            for child in self._children[word] if not is_itself else ():
                if self._bases[child] == "nmod" and self._words[self._starts[child]] == "of":
                    return child
        return -1

    def groups(self, phrases: dict[int, Phrase]) -> Iterator[Phrase]:
        """Yields a phrase for each coordination, since "they" may refer to it as a whole."""
        for word, first in phrases.items():
            later = [c for c in self._children[word] if self._bases[c] == "conj" and c in phrases]
            if later and later[0] > word:
                yield Phrase(
                    *(Kind.GROUP, self._number, word, first.start, phrases[later[-1]].end),
                    parts=(" ".join(phrases[member].parts[-1] for member in (word, *later)),),
                    is_plural=True,
                    relation=first.relation,
                    governor=first.governor,
                    clause=first.clause,
                    depth=first.depth,
                    members=(word, *later),
                )
                first.relation = "conj"  # The group is the subject or object, not its first member.

    def _read_dependents(self, phrase: Phrase) -> None:
        """Sets the phrase's extent, its determiner, and the subject that it is the predicate of."""
        for child in self._children[phrase.head]:
            base = self._bases[child]
            if base == "nsubj":
                is_denied = any(self._words[c] in _NEGATIONS for c in self._children[phrase.head])
                phrase.partner, phrase.relation = -1 if is_denied else child, "predicate"
            elif base == "det":
                phrase.determiner = DETERMINERS.get(self._words[child], OTHER_DETERMINER)
            elif self._relations[child] == "nmod:poss":
                phrase.determiner = POSSESSOR
            elif base == "nummod" and not phrase.determiner:
                phrase.determiner = NUMERAL
            if base not in _OUTSIDE and not (base == "advmod" and child < phrase.head):
                phrase.start = min(phrase.start, self._starts[child])
                phrase.end = max(phrase.end, self._ends[child])

    def _is_acronym(self, word: int) -> bool:
        """Whether a word that is tagged as a pronoun is in capitals, in a sentence that is not."""
        words = self._sentence.words
        is_pronoun = self._tags[word] in ("WP", *_PRONOUN)
        return is_pronoun and words[word].isupper() and not "".join(words).isupper()

    def _has_name_under(self, word: int, bases: tuple[str, ...] = _NAME_PARTS) -> bool:
        """Whether a word heads a longer name, as "uncle" may be parsed in "uncle Tom"."""
        return any(
            self._bases[child] in bases and self._tags[child] in _PROPER
            for child in self._children[word]
        )

    def _noun_at(self, word: int, is_plural: bool) -> str:
        """Returns a noun in the singular, with the words that hyphens join to its front."""
        start, offsets = word, self._sentence.offsets
        while start >= 2 and self._words[start - 1] == "-" and offsets:
            if offsets[start - 2][1] != offsets[start][0] - 1:
                break
            start -= 2
        noun = singular_of(self._words[word]) if is_plural else self._words[word]
        return "".join(self._words[start:word]) + noun

    def _read_name(self, phrase: Phrase) -> None:
        """Sets the label, parts, titles and gender of a name."""
        start, core_end = self._name_around(phrase.head)
        end = core_end
        for child in self._children[phrase.head]:
            # "Bank of England", "Johnson & Johnson"
            is_joined = self._starts[child] == end and self._words[end] in (*_LINKS, "&")
            if is_joined and self._tags[child] in _PROPER:
                # "Department of Health and Human Services"
                conjuncts = (c for c in self._children[child] if self._bases[c] == "conj")
                last = [child, *(c for c in conjuncts if self._tags[c] in _PROPER)][-1]
                end = max(end, self._name_around(last)[1])
                core_end = end if self._words[core_end] == "&" else core_end
        places = [word for word in range(start, end) if self._words[word].strip(".,-")]
        phrase.places = tuple(places or [start])
        phrase.parts = parts = tuple(self._words[w].replace(".", "") or "." for w in phrase.places)
        phrase.core = max(sum(word < core_end for word in phrase.places), 1)
        phrase.titles = self._count_titles(phrase)
        genders = (TITLES.get(part) for part in parts[: max(phrase.titles, 1)])
        phrase.gender = next(filter(None, genders), Gender.UNKNOWN)
        phrase.label = " ".join(self._sentence.text_of(start, end).split())

    def _count_titles(self, phrase: Phrase) -> int:
        """Returns how many of a name's first parts only describe the person."""
        parts = phrase.parts[: phrase.core - 1]
        if self._has_name_under(phrase.head, ("flat",)):
            # Such a name is headed by its first word, as "Mae" heads "Astronaut Mae Jemison".
            count = min(sum(word < phrase.head for word in phrase.places), len(parts))
            while count < len(parts) and parts[count] in TITLES:
                count += 1
            return count
        # Whatever comes before a title is a description too: "U.S. President Obama".
        following = phrase.parts[1:]
        pairs = enumerate(zip(parts, following, strict=False), 1)
        return max((n for n, (a, b) in pairs if a in TITLES and b not in GENERATIONS), default=0)

    def _name_around(self, head: int) -> tuple[int, int]:
        """Returns the start and end of the capitalized words that make one name with `head`."""
        words = [head]
        for word in words:
            for child in self._children[word]:
                is_attached = self._relations[child] in _WITHIN_A_NAME
                is_proper = self._tags[child] in _PROPER or self._bases[child] == "flat"
                # "the European Union", but not "Poor Ann" at the start of a sentence.
                is_capital = child > 1 and self._sentence.words[child][:1].isupper()
                if is_attached and (is_proper or is_capital):
                    words.append(child)
        # A description may stand between two capitalized words: "Acme spokesman John Smith".
        start = head
        while start - 1 in words or (start - 2 in words and self._words[start - 1] in "-.&"):
            start -= 1
        return start, max(words) + 1
