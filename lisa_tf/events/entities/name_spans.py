"""Finds the words of a proper name, and which of them are titles."""

from lisa_tf.events.entities.phrase import Phrase
from lisa_tf.events.entities.tree import PROPER, Tree
from lisa_tf.events.entities.words import (
    GENERATIONS,
    TITLES,
    Gender,
)

_WITHIN_A_NAME = frozenset(("compound", "flat", "nmod:desc", "amod", "nummod", "goeswith"))
_NAME_PARTS = ("flat", "compound", "nmod")
_LINKS = ("of", "for")  # Within a name.


def read_name(tree: Tree, phrase: Phrase) -> None:
    """Sets the label, parts, titles and gender of a name."""
    start, core_end = _name_around(tree, phrase.head)
    end = core_end
    for child in tree.children[phrase.head]:
        # "Bank of England", "Johnson & Johnson"
        is_joined = tree.starts[child] == end and tree.words[end] in (*_LINKS, "&")
        if is_joined and tree.tags[child] in PROPER:
            # "Department of Health and Human Services"
            conjuncts = (c for c in tree.children[child] if tree.bases[c] == "conj")
            last = [child, *(c for c in conjuncts if tree.tags[c] in PROPER)][-1]
            end = max(end, _name_around(tree, last)[1])
            core_end = end if tree.words[core_end] == "&" else core_end
    places = [word for word in range(start, end) if tree.words[word].strip(".,-")]
    phrase.places = tuple(places or [start])
    phrase.parts = parts = tuple(tree.words[w].replace(".", "") or "." for w in phrase.places)
    phrase.core = max(sum(word < core_end for word in phrase.places), 1)
    phrase.titles = _count_titles(tree, phrase)
    genders = (TITLES.get(part) for part in parts[: max(phrase.titles, 1)])
    phrase.gender = next(filter(None, genders), Gender.UNKNOWN)
    phrase.label = " ".join(tree.sentence.text_of(start, end).split())


def _count_titles(tree: Tree, phrase: Phrase) -> int:
    """Returns how many of a name's first parts only describe the person."""
    parts = phrase.parts[: phrase.core - 1]
    if has_name_under(tree, phrase.head, ("flat",)):
        # Such a name is headed by its first word, as "Mae" heads "Astronaut Mae Jemison".
        count = min(sum(word < phrase.head for word in phrase.places), len(parts))
        while count < len(parts) and parts[count] in TITLES:
            count += 1
        return count
    # Whatever comes before a title is a description too: "U.S. President Obama".
    following = phrase.parts[1:]
    pairs = enumerate(zip(parts, following, strict=False), 1)
    return max((n for n, (a, b) in pairs if a in TITLES and b not in GENERATIONS), default=0)


def _name_around(tree: Tree, head: int) -> tuple[int, int]:
    """Returns the start and end of the capitalized words that make one name with `head`."""
    words = [head]
    for word in words:
        for child in tree.children[word]:
            is_attached = tree.relations[child] in _WITHIN_A_NAME
            is_proper = tree.tags[child] in PROPER or tree.bases[child] == "flat"
            # "the European Union", but not "Poor Ann" at the start of a sentence.
            is_capital = child > 1 and tree.sentence.words[child][:1].isupper()
            if is_attached and (is_proper or is_capital):
                words.append(child)
    # A description may stand between two capitalized words: "Acme spokesman John Smith".
    start = head
    while start - 1 in words or (start - 2 in words and tree.words[start - 1] in "-.&"):
        start -= 1
    return start, max(words) + 1


def has_name_under(tree: Tree, word: int, bases: tuple[str, ...] = _NAME_PARTS) -> bool:
    """Whether a word heads a longer name, as "uncle" may be parsed in "uncle Tom"."""
    return any(
        tree.bases[child] in bases and tree.tags[child] in PROPER for child in tree.children[word]
    )
