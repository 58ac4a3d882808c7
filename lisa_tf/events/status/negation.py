"""Finds the words that negate a clause: its adverbs, and its negative arguments."""

from lisa_tf.events.tree_queries import SUBJECTS, Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words.nouns import NEGATIVE_PRONOUNS

_OBLIQUES = ("obl", "obl:agent", "obl:tmod", "obl:npmod", "obl:unmarked")
_AMOUNTS = ("a", "an", "one", "any", "all", "every", "everyone", "everybody", "everything", "even")


def has_negative_adverb(syntax: Syntax, word: int) -> bool:
    """Whether a word has its own "not", "never", "no longer", "nor" or "at no time"."""
    for child in syntax.children(word):
        relation = syntax.relations[child]
        if relation in ("advmod", "cc", "cc:preconj", "aux") and _negates(syntax, child, word):
            return True
        if relation in _OBLIQUES and _is_negative_circumstance(syntax, child):
            return True
    # The frame also knows negations that the lists lack, such as "nvr" or another language's.
    marked = (start for role, start, _ in syntax.roles.get(word, ()) if role == "ARGM-NEG")
    return syntax.kinds[word] == "verb" and any(_is_unlisted(syntax, start) for start in marked)


def has_negative_complement(syntax: Syntax, word: int) -> bool:
    """Whether a clause is like "found nothing", "spoke to nobody" or "is no fool"."""
    for child in syntax.children(word, "obj", "iobj", *_OBLIQUES):
        if is_negative(syntax, child) and _is_participant(syntax, child, word):
            return True
    return syntax.kinds[word] != "verb" and _has_negative_determiner(syntax, word)


def is_negative(syntax: Syntax, noun: int) -> bool:
    """Whether a noun phrase is like "nobody", "no tenant", "not one" or "neither A nor B"."""
    if _has_negative_determiner(syntax, noun):
        return not any(_is_positive(syntax, other) for other in syntax.children(noun, "conj"))
    if "neither" in syntax.child_words(noun, "cc:preconj", "cc", "advmod"):
        return True
    if "not" in syntax.words and _starts_with_not(syntax, noun):
        return True
    return any(_has_negative_determiner(syntax, c) for c in syntax.children(noun, "nmod:poss"))


def is_only_delayed(syntax: Syntax, word: int) -> bool:
    """Whether a negated clause is like "did not arrive until noon", which says that it arrived."""
    times = syntax.children(word, "obl", "advcl", "advmod")
    return any(
        time > word or syntax.word_at(syntax.subtree(time)[1] - 1) == "not"  # "Not until noon did"
        for time in times
        if syntax.introducer(time) in ("until", "till")
    )


def is_emphatic(syntax: Syntax, word: int) -> bool:
    """Whether a negated clause is like "cannot thank you enough" or "could not be happier"."""
    if {"can", "ca", "cannot", "could"}.isdisjoint(syntax.child_words(word, "aux")):
        return False
    if syntax.words[word] in markers.PRAISING:
        return not {"enough", "more"}.isdisjoint(syntax.words[word : syntax.subtree(word).end])
    is_comparative = syntax.tags[word] == "JJR" or syntax.word_at(word - 1) == "more"
    return is_comparative and syntax.words[word] in markers.DELIGHTED


def is_near_miss(syntax: Syntax, word: int) -> bool:
    """Whether a verb is like "almost hit". "Almost always" and "almost never" are not."""
    if syntax.kinds[word] != "verb":
        return False
    if (syntax.word_at(word - 2), syntax.word_at(word - 1)) == ("all", "but"):
        # "He all but signed", unlike "he tried them all but failed".
        before = syntax.heads[word - 2]
        return before >= word - 1 and syntax.lemma(word) not in markers.MATTERS_OF_DEGREE
    for adverb in syntax.children(word, "advmod"):
        if syntax.words[adverb] in markers.NEAR_MISSES and adverb < word:
            is_of_verb = syntax.kinds[adverb + 1] == "verb"
            return is_of_verb and syntax.lemma(word) not in markers.MATTERS_OF_DEGREE
    return False


def _negates(syntax: Syntax, adverb: int, head: int) -> bool:
    text, following = syntax.words[adverb], syntax.word_at(adverb + 1)
    if text in ("longer", "more"):
        return syntax.word_at(adverb - 1) == "no" and following != "than"
    if text in ("once", "ever", "yet", "even", "quite", "really", "always", "all"):
        return "not" in syntax.child_words(adverb, "advmod")
    if text == "little":
        return following in ("did", "do", "does")  # "Little did she know."
    if text == "no":
        return following in ("longer", "more") and syntax.word_at(adverb + 2) != "than"
    if text not in markers.NEGATIONS or _is_part_of_a_name(syntax, adverb):
        return False
    if text in ("never", "neither", "nor"):
        return True
    if following in markers.ONLY:
        return following != "only" and _is_warning(syntax, adverb, head)
    # "He left not because he was bored" denies the reason, and neither event.
    is_next_own = following not in ("", "to", "ta") and syntax.heads[adverb + 1] == head
    if is_next_own and (syntax.relations[adverb + 1] == "mark" or following in ("when", "least")):
        return False
    # "Whether or not it rains" leaves both open.
    return syntax.word_at(adverb - 1) != "or" or "whether" not in syntax.words[:adverb]


def _is_unlisted(syntax: Syntax, word: int) -> bool:
    if syntax.words[word] == "no":
        is_name = word > 0 and syntax.sentence.words[word].istitle()
        return syntax.relations[word] == "advmod" and not (is_name or _is_idiom(syntax, word))
    return (
        syntax.words[word] not in markers.NEGATIONS
        and syntax.words[word] not in markers.NEARLY_NEGATIVE
    )


def _is_warning(syntax: Syntax, negation: int, head: int) -> bool:
    """Tells "you can't just leave" from "it doesn't just fine them, it jails them"."""
    if not {"but", "also"}.isdisjoint(syntax.words[head:]):
        return False
    if syntax.word_at(negation - 1) in ("can", "ca", "could", "should", "must", "may"):
        return True
    is_order = syntax.word_at(negation - 1) == "do" and not syntax.children(head, *SUBJECTS)
    return is_order or syntax.word_at(negation + 2) == "yet"


def _starts_with_not(syntax: Syntax, noun: int) -> bool:
    """True for "not one guest" and "not on any account", and false for "not long after"."""
    first = syntax.subtree(noun, without=("case",)).start
    is_amount = syntax.word_at(first + 1) in _AMOUNTS or "any" in syntax.child_words(noun, "det")
    return syntax.words[first] == "not" and is_amount


def _is_positive(syntax: Syntax, conjunct: int) -> bool:
    """Tells "no refund but a voucher" from "no refund or voucher"."""
    determiners = {*syntax.child_words(conjunct, "det", "nummod")} - {"no", "any"}
    return bool(determiners) and "nor" not in syntax.child_words(conjunct, "cc")


def _has_negative_determiner(syntax: Syntax, noun: int) -> bool:
    exceptions = (syntax.introducer(other) for other in syntax.children(noun, "nmod"))
    if not {"but", "except"}.isdisjoint(exceptions):
        return False  # "No guest except Ann came" says that Ann came.
    if syntax.words[noun] in NEGATIVE_PRONOUNS:
        return not (_is_idiom(syntax, noun) or _is_part_of_a_name(syntax, noun))
    for word in syntax.children(noun, "det", "advmod", "nummod", "amod"):
        if syntax.words[word] == "more" and syntax.word_at(word - 1) == "no":
            word -= 1  # "no more questions"
        if syntax.words[word] in ("no", "neither", "zero") and word < noun:
            # "The no campaign" has another determiner, and "a no-fly zone" a hyphen.
            others = [c for c in syntax.children(noun, "det", "nmod:poss") if c < word]
            is_joined = syntax.words[word + 1] in ("-", ".") and syntax.words[noun] != "one"
            if others or is_joined or syntax.word_at(word + 2) == "than":
                return False
            return not (_is_idiom(syntax, word) or _is_part_of_a_name(syntax, word))
    return False


def _is_idiom(syntax: Syntax, word: int) -> bool:
    before, text, after = (syntax.word_at(word + step) for step in (-1, 0, 1))
    if f"{text} {after}" in markers.IDIOMS:
        # "There is no doubt" does deny the doubt.
        return after != "doubt" or syntax.relations[word + 1] not in ("nsubj", "obj")
    return f"{before} {text}" in markers.IDIOMS


def _is_part_of_a_name(syntax: Syntax, word: int) -> bool:
    """Whether a word has a capital in mid-sentence, as in "she read Never Let Me Go"."""
    written = syntax.sentence.words
    return word > 0 and written[word].istitle() and written[word - 1].islower()


def _is_negative_circumstance(syntax: Syntax, noun: int) -> bool:
    name = f"{syntax.introducer(noun)} {syntax.words[noun]}"
    return name in markers.CIRCUMSTANCES and "no" in syntax.child_words(noun, "det")


def _is_participant(syntax: Syntax, noun: int, verb: int) -> bool:
    """Tells "spoke to no reporter" from "left with no money", where the leaving is true."""
    if syntax.relations[noun] in ("obj", "iobj", "obl:agent"):
        return True
    subject = syntax.child(verb, *SUBJECTS)
    if subject is not None and any(noun < aux < subject for aux in syntax.children(verb, "aux")):
        return True  # "In no country did prices fall."
    if syntax.introducer(noun) in ("with", "for", "at", "in"):
        return syntax.words[noun] in ("nobody", "one")
    return syntax.is_argument(noun, verb) and syntax.words[noun] != "avail"
