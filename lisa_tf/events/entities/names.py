"""Decides which proper names in a document name the same thing, and what to call it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from lisa_tf.corpus.coreference import ENTITY_TYPES
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.words import COMPANY_WORDS, GENERATIONS, TITLES, Gender, Kind
from lisa_tf.features.linker_inputs import Links

_ANIMATE = [ENTITY_TYPES.index("person"), ENTITY_TYPES.index("animal")]
_SURE_OF_GENDER, _SURE_OF_PLACE = 0.7, 0.8
_LIKELY_SURNAME = 0.1  # A lone word that someone in the text has as a surname needs little more.
_MOST_NAMESAKES = 50  # A word that more names share than this identifies none of them.
_NOT_IN_INITIALS = ("of", "and", "the", "for", "&")


@dataclass(eq=False)
class Name:
    """One way of writing a name, and all the phrases that write it so.

    Attributes:
        words: In lower case, without a person's titles or a company's "Inc."
        title: A person's title, such as "mrs", or "".
        fullest: The fuller name that it is short for, or itself.
        options: If it could be short for several fuller names, those.
        label: If it is the fullest, what to call its entity.
    """

    is_person: bool
    title: str
    words: tuple[str, ...]
    phrases: list[int] = field(default_factory=list)
    gender: Gender = Gender.UNKNOWN
    fullest: "Name" = field(init=False)
    options: list["Name"] = field(default_factory=list)
    label: str = ""

    def __post_init__(self) -> None:
        self.fullest = self


def merge_names(
    sentences: Sequence[Sentence], phrases: Sequence[Phrase], links: Links
) -> dict[int, Name]:
    """Returns the `Name` of each phrase that is one, by the phrase's number."""
    names = _collect(phrases, links)
    people = [name for name in names if name.is_person]
    for name in people:
        name.gender = _gender_of(name, phrases, links)
    _merge_people(people, phrases)
    _merge_things([name for name in names if not name.is_person], phrases)
    _choose_labels([name for name in names if name.fullest is name], sentences, phrases)
    return {number: name for name in names for number in name.phrases}


def _collect(phrases: Sequence[Phrase], links: Links) -> list[Name]:
    same_words = defaultdict(list)
    for number, phrase in enumerate(phrases):
        if phrase.kind == Kind.NAME:
            same_words[phrase.parts].append(number)
    animate = links.types[:, _ANIMATE].sum(1).tolist()
    place = links.types[:, ENTITY_TYPES.index("place")].tolist()
    acronyms = {_initials(parts).upper() for parts in same_words if len(parts) > 2}
    surnames = {
        parts[-1:] for parts, own in same_words.items() if len(parts) > 1 and animate[own[0]] > 0.5
    }
    names: dict[tuple, Name] = {}
    for parts, numbers in same_words.items():
        usual = sum(animate[number] for number in numbers) / len(numbers)
        for number in numbers:
            # Other uses of the words count too, yet "Washington" can be both a man and a city.
            chance, phrase = (animate[number] + usual) / 2, phrases[number]
            is_thing = (
                phrase.is_plural or phrase.label in acronyms or place[number] > _SURE_OF_PLACE
            )
            is_person = not is_thing and chance > (_LIKELY_SURNAME if parts in surnames else 0.5)
            key = is_person, *(_as_person if is_person else _as_thing)(phrase)
            names.setdefault(key, Name(*key)).phrases.append(number)
    return list(names.values())


def _as_person(phrase: Phrase) -> tuple[str, tuple[str, ...]]:
    titles, words = phrase.parts[: phrase.titles], phrase.parts[phrase.titles : phrase.core]
    if words[-1] in TITLES and phrase.core < len(phrase.parts):  # "Duke of York"
        return "", phrase.parts
    title = next(filter(TITLES.get, titles), titles[-1] if titles else "")
    return {"mister": "mr", "doctor": "dr", "professor": "prof"}.get(title, title), words


def _as_thing(phrase: Phrase) -> tuple[str, tuple[str, ...]]:
    words = phrase.parts
    while len(words) > 1 and words[-1] in COMPANY_WORDS:
        words = words[:-1]
    return "", words


def _gender_of(name: Name, phrases: Sequence[Phrase], links: Links) -> Gender:
    """Returns the gender that a title gives, or that the linker is sure of for a first name."""
    given = phrases[name.phrases[0]].gender
    if given or len(name.words) == 1:
        return given
    feminine = float(np.mean(links.feminine[name.phrases]))
    if max(feminine, 1 - feminine) < _SURE_OF_GENDER:
        return Gender.UNKNOWN
    return Gender.FEMININE if feminine > 0.5 else Gender.MASCULINE


def _merge_people(names: Sequence[Name], phrases: Sequence[Phrase]) -> None:
    """Points each short name at the only fuller one that it fits, if just one does."""
    titles_of_surname = defaultdict(set)
    for name in names:
        if TITLES.get(name.title):
            titles_of_surname[name.words[-1], name.gender].add(name.title)
    with_word: dict[str, list[Name]] = defaultdict(list)
    for name in sorted(names, key=lambda name: (-len(name.words), not name.title)):
        namesakes = with_word[name.words[-1]]
        fits = [full for full in namesakes[:_MOST_NAMESAKES] if _could_be(name, full)]
        if TITLES.get(name.title) and len(name.words) == 1:
            # With both a Mrs. and a Miss Bennet about, neither need be Jane Bennet. Nor is
            # "Mrs. Bennet" if one sentence speaks of her and of Jane Bennet.
            has_rival = len(titles_of_surname[name.words[0], name.gender]) > 1
            fits = [
                full
                for full in fits
                if full.title == name.title or not (has_rival or _meet(name, full, phrases))
            ]
        # In "Lee phoned Ann Lee" there are two people.
        fits = [full for full in fits if not _meet(name, full, phrases, in_one_clause=True)]
        if len(fits) == 1 and len(namesakes) <= _MOST_NAMESAKES:
            name.fullest = fits[0]
            fits[0].gender = fits[0].gender or name.gender
        elif fits:
            name.options = fits
        else:
            for word in dict.fromkeys(name.words):
                with_word[word].append(name)


def _could_be(short: Name, full: Name) -> bool:
    """Whether nothing in two names of people says that they are different people."""
    if short.gender and full.gender and short.gender != full.gender:
        return False
    if short.title and short.title != full.title:
        # "Dr. Lee" may be "Ann Lee", but need not be "Mrs. Lee"; nor is "Mr. Lee" "Sir Tom Lee".
        if len(full.words) == 1 or (TITLES.get(short.title) and TITLES.get(full.title)):
            return False
        if short.gender and not full.gender and short.words != full.words:
            return False
    is_compound = "of" in full.words or "and" in full.words
    if is_compound or (full.words[-1] in GENERATIONS and len(short.words) > 1):
        return short.words == full.words
    # Its words must come in the same order in the full name, where either may have an initial.
    remaining = iter(full.words)
    return all(
        any(word in (other, other[0]) or word[0] == other for other in remaining)
        for word in short.words
    )


def _meet(
    first: Name, second: Name, phrases: Sequence[Phrase], in_one_clause: bool = False
) -> bool:
    """Whether some sentence has both names, other than to say that one is the other."""

    def places_of(name: Name) -> set[tuple[int, int]]:
        own = [phrases[n] for n in name.phrases if phrases[n].partner < 0]
        if in_one_clause:
            return {(p.sentence, p.governor) for p in own if p.relation in ("nsubj", "obj", "iobj")}
        return {(p.sentence, 0) for p in own}

    return not places_of(first).isdisjoint(places_of(second))


def _merge_things(names: Sequence[Name], phrases: Sequence[Phrase]) -> None:
    """Merges "WHO" with "World Health Organization", and "Acme" with "Acme Widgets Ltd"."""
    short_for = defaultdict(list)
    for name in names:
        if len(name.words) > 1:
            short_for[_initials(name.words), True].append(name)
            if any(phrases[number].parts[-1] in COMPANY_WORDS for number in name.phrases):
                short_for[name.words[0], False].append(name)
    for name in names:
        if len(name.words) == 1:
            is_capitals = phrases[name.phrases[0]].label.isupper()
            fits = short_for.get((name.words[0], is_capitals), [])
            if len(fits) == 1:
                name.fullest = fits[0]


def is_short_for(short: Name, full: Name) -> bool:
    """Whether the linker may merge two names of things, such as "Ford" and "Ford Motor"."""
    if short.is_person or full.is_person:
        return False
    is_acronym = len(short.words) == 1 and short.label.isupper() and len(short.label) > 1
    is_part = set(short.words) < set(full.words)
    return is_part or (is_acronym and short.words[0] in _initials(full.words))


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words if word not in _NOT_IN_INITIALS)


def _choose_labels(
    names: Sequence[Name], sentences: Sequence[Sentence], phrases: Sequence[Phrase]
) -> None:
    """A person keeps a title only with a lone surname, or to differ from a namesake."""
    namesakes = Counter(name.words for name in names if name.is_person)

    def spell(phrase: Phrase, name: Name) -> str:
        if not name.is_person or name.words == phrase.parts:
            return phrase.label
        first = phrase.titles
        if name.title and (len(name.words) == 1 or namesakes[name.words] > 1):
            first -= 1
        start, last = phrase.places[first], phrase.places[phrase.core - 1]
        return " ".join(sentences[phrase.sentence].text_of(start, last + 1).split())

    for name in names:
        name.label = _best_spelling(spell(phrases[number], name) for number in name.phrases)


def _best_spelling(spellings: Iterable[str]) -> str:
    """Prefers one in mixed case, then the one with most words, then the commonest."""
    counts = Counter(spellings)
    return max(
        counts,
        key=lambda text: (not (text.isupper() or text.islower()), text.count(" "), counts[text]),
    )
