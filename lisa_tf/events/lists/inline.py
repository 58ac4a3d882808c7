"""Mends the tree of a sentence with a list in it, which parsers seldom get right."""

import re

from lisa_tf.events.tree_queries import ROOT, SUBJECTS, Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words.markers import NOT

_ENUMERATOR = re.compile(r"\(?(\d{1,2}|[a-z]|[ivx]{1,4})\)?")


def join_list_items(syntax: Syntax) -> None:
    """Makes "shall not: (a) sell it; (b) copy it" one clause with several verbs."""
    starts = [word + 1 for word in range(len(syntax)) if _precedes_an_item(syntax, word)]
    verbs = []
    for word in starts:
        while word < len(syntax) and (
            syntax.tags[word] in ("RB", "CC") or _is_marker(syntax, word)
        ):
            word += 1
        is_verb = word < len(syntax) and syntax.tags[word] in ("VB", "VBP", "VBG")
        if is_verb and syntax.clause_of(word) not in verbs:
            verbs.append(syntax.clause_of(word))
    if not verbs or syntax.word_at(verbs[0] - 1) == ";":
        return
    if continue_lead_in(syntax, verbs[0]):
        for verb in verbs[1:]:
            if not any(verbs[0] < subject for subject in syntax.children(verb, *SUBJECTS)):
                syntax.attach(verb, verbs[0], "conj")


def _is_marker(syntax: Syntax, word: int) -> bool:
    """Whether a word is punctuation, or the number or letter of an item."""
    text = syntax.words[word]
    is_closed = syntax.word_at(word + 1) in (")", "]", ".") and bool(_ENUMERATOR.fullmatch(text))
    return is_closed or syntax.tags[word] == "LS" or not any(map(str.isalnum, text))


def _precedes_an_item(syntax: Syntax, word: int) -> bool:
    if syntax.words[word] == ")":
        return bool(_ENUMERATOR.fullmatch(syntax.word_at(word - 1)))
    return syntax.words[word] in (":", ";")


def continue_lead_in(syntax: Syntax, verb: int) -> bool:
    """Attaches a verb to the unfinished clause before it, such as "you may not" or "agrees to".

    Returns:
        Whether there is such a clause.
    """
    words = [word for word in range(verb) if not _is_marker(syntax, word)]
    verbs = [w for w in words if syntax.kinds[w] == "verb"]
    if words and syntax.words[words[-1]] in ("to", "from"):
        return _continue_infinitive(syntax, words, verb)
    auxiliaries = [word for word in verbs if _may_be_an_auxiliary(syntax, word)]
    # An aside may come between: "may not, unless we agree:".
    if auxiliaries and (auxiliaries[-1] == verbs[-1] or _has_aside(syntax, auxiliaries[-1])):
        _continue_auxiliary(syntax, auxiliaries[-1], verb)
        return True
    return False


def _may_be_an_auxiliary(syntax: Syntax, verb: int) -> bool:
    following = syntax.word_at(verb + 1)
    if syntax.lemma(verb) in ("need", "do"):
        return following in NOT
    if syntax.words[verb] in ("have", "has", "had"):
        return following in (*NOT, ":") and syntax.tags[verb] != "VB"
    return syntax.tags[verb] == "MD"


def _has_aside(syntax: Syntax, auxiliary: int) -> bool:
    after = auxiliary + 1 + (syntax.word_at(auxiliary + 1) in NOT)
    return syntax.word_at(after) in (",", "(")


def _continue_infinitive(syntax: Syntax, words: list[int], verb: int) -> bool:
    to = words[-1]
    if syntax.heads[to] == verb and syntax.heads[verb] not in (ROOT, to):
        return True
    content = [w for w in words[:-1] if syntax.kinds[w] != "other"]
    if not content:
        return False
    # The parser often knows the governor of "permit any third party to", even with no verb after.
    governor = syntax.heads[to] if syntax.heads[to] in content else content[-1]
    if syntax.relations[governor] in ("obj", "iobj") and governor + 1 == to:
        is_of_verb = syntax.lemma(syntax.heads[governor]) in markers.TAKING_AN_OBJECT_AND_TO
        governor = syntax.heads[governor] if is_of_verb else governor
    relation = "acl" if syntax.kinds[governor] == "noun" else "xcomp"
    syntax.attach(verb, governor, relation)
    syntax.attach(to, verb, "mark")
    if syntax.word_at(to - 1) in NOT and to - 1 > governor:
        syntax.attach(to - 1, verb, "advmod")
    return True


def _continue_auxiliary(syntax: Syntax, auxiliary: int, verb: int) -> None:
    holder = syntax.clause_of(auxiliary)
    if holder < auxiliary and syntax.kinds[holder] == "verb":
        syntax.attach(verb, holder, "ccomp")  # "You agree that you will not:"
    elif holder != verb:
        syntax.attach(verb, holder, "dep")
        syntax.attach(holder, verb, "nsubj" if syntax.kinds[holder] == "noun" else "advmod")
        for child in list(syntax.children(holder)):
            if syntax.relations[child] not in ("det", "amod", "compound", "nmod", "nmod:poss"):
                syntax.attach(child, verb, syntax.relations[child])
            elif child < auxiliary < holder:  # "Under no circumstances may a guest:"
                syntax.attach(child, verb, "obl")
    syntax.attach(auxiliary, verb, "aux")
    if syntax.word_at(auxiliary + 1) in NOT:
        syntax.attach(auxiliary + 1, verb, "advmod")
    if syntax.child(verb, *SUBJECTS) is None:
        for word in (auxiliary - 1, auxiliary + 1):
            if 0 <= word < verb and syntax.tags[word].startswith(("NN", "PRP")):
                return syntax.attach(word, verb, "nsubj")
    return None
