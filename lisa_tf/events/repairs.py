"""Mends a tree where a parser often errs in ways that would change a negation or a status."""

import re

from lisa_tf.events.governors import subordinator
from lisa_tf.events.sources import is_reporting_verb
from lisa_tf.events.tree_queries import AUXILIARIES, ROOT, SUBJECTS, Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words import operators as op

_ENUMERATOR = re.compile(r"\(?(\d{1,2}|[a-z]|[ivx]{1,4})\)?")
_NOT = ("not", "n't", "never")


def repair(syntax: Syntax) -> None:
    """Changes the tree in place."""
    for word, text in enumerate(syntax.words):
        head = syntax.heads[word]
        if syntax.relations[word] in AUXILIARIES and head != ROOT:
            for child in list(syntax.children(word, "advmod", "obl", *SUBJECTS)):
                syntax.attach(child, head, syntax.relations[child])
        is_modal = text == "need" or (
            text in ("had", "'d") and syntax.word_at(word + 1) == "better"
        )
        if is_modal and syntax.relations[word] != "aux":
            _make_an_auxiliary(syntax, word)
        elif syntax.relations[word] in ("advmod", "compound") and word in syntax.frames:
            _free_verb(syntax, word)
        elif text in _NOT and word > 0 and syntax.relations[word - 1] == "aux":
            _keep_with_auxiliary(syntax, word)
        elif syntax.relations[word] == "mark" and head != ROOT:
            _raise_condition(syntax, head)
    for predicate in syntax.frames:
        _attach_modal_and_negation(syntax, predicate)
        if syntax.heads[predicate] != ROOT and is_reporting_verb(syntax, predicate):
            _raise_parenthetical(syntax, predicate)
    if ":" in syntax.words or ")" in syntax.words:
        _join_list_items(syntax)


def continue_lead_in(syntax: Syntax, verb: int) -> bool:
    """Attaches a verb to the unfinished clause before it, such as "you may not" or "agrees to".

    Returns:
        Whether there is such a clause.
    """
    words = [w for w in range(verb) if syntax.words[w].strip("()[],:;-\u2013\u2014")]
    if words and words[-1] + 1 < verb and syntax.words[words[-1] + 1] == ")":
        words.pop()  # The first item's number.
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
    if syntax.words[verb] == "need":
        return following in _NOT
    if syntax.words[verb] in ("have", "has", "had"):
        return following in (*_NOT, ":") and syntax.tags[verb] != "VB"
    return syntax.tags[verb] == "MD" or syntax.lemma(verb) == "do"


def _has_aside(syntax: Syntax, auxiliary: int) -> bool:
    after = auxiliary + 1 + (syntax.word_at(auxiliary + 1) in _NOT)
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
    if syntax.word_at(to - 1) in _NOT and to - 1 > governor:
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
    syntax.attach(auxiliary, verb, "aux")
    if syntax.word_at(auxiliary + 1) in _NOT:
        syntax.attach(auxiliary + 1, verb, "advmod")
    if syntax.child(verb, *SUBJECTS) is None:
        for word in (auxiliary - 1, auxiliary + 1):
            if 0 <= word < verb and syntax.tags[word].startswith(("NN", "PRP")):
                return syntax.attach(word, verb, "nsubj")
    return None


def _join_list_items(syntax: Syntax) -> None:
    """Makes "shall not: (a) sell it; (b) copy it" one clause with several verbs."""
    starts = [word + 1 for word in range(len(syntax)) if _precedes_an_item(syntax, word)]
    verbs = []
    for word in starts:
        while word < len(syntax) and syntax.tags[word] in ("RB", "CC", ","):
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


def _precedes_an_item(syntax: Syntax, word: int) -> bool:
    if syntax.words[word] == ")":
        return bool(_ENUMERATOR.fullmatch(syntax.word_at(word - 1)))
    return syntax.words[word] in (":", ";")


def _make_an_auxiliary(syntax: Syntax, modal: int) -> None:
    """The parser often takes the modals of "need not go" and "had better go" for main verbs."""
    for verb in syntax.children(modal, "xcomp", "ccomp"):
        is_bare = not syntax.children(verb, "mark") and not syntax.children(modal, "obj")
        if is_bare and "VB" in (syntax.tags[verb], syntax.tags[verb - 1]):
            syntax.attach(modal, verb, "aux")
            for child in list(syntax.children(modal)):
                syntax.attach(child, verb, syntax.relations[child])
            return


def _free_verb(syntax: Syntax, verb: int) -> None:
    """Mends a verb that was taken to modify the next word."""
    head = syntax.heads[verb]
    if head < verb or syntax.kinds[verb] != "verb":
        return
    if syntax.kinds[head] == "verb":  # "reverse engineer"
        for word in (verb, *syntax.children(verb, "conj")):
            syntax.attach(word, head, "conj")
    elif syntax.word_at(verb - 1) == "to" and syntax.heads[head] != ROOT:  # "to withhold payment"
        syntax.attach(verb, syntax.heads[head], "xcomp")
        syntax.attach(head, verb, "obj")
        syntax.attach(verb - 1, verb, "mark")


def _keep_with_auxiliary(syntax: Syntax, negation: int) -> None:
    """The "not" of "shall not" belongs to the same verb as "shall", and to no later one."""
    head, verb = syntax.heads[negation], syntax.heads[negation - 1]
    if ROOT not in (head, verb) and syntax.kinds[head] == "verb":
        syntax.attach(negation, verb, "advmod")


def _raise_condition(syntax: Syntax, clause: int) -> None:
    """Moves the clause of "as long as" or "in the event that" from that phrase to the main verb."""
    head = syntax.heads[clause]
    if head == ROOT or syntax.words[head] not in ("long", "event", "condition", "case", "provided"):
        return
    is_condition = markers.SUBORDINATORS.get(subordinator(syntax, clause)) is op.SUPPOSES
    main = next((w for w in syntax.way_up(syntax.heads[head]) if syntax.is_clause(w)), ROOT)
    if is_condition and main != ROOT:
        syntax.attach(clause, main, "advcl")


def _attach_modal_and_negation(syntax: Syntax, predicate: int) -> None:
    """Trusts the frame where the tree gives its "not" or its modal to a word that is no clause."""
    clause = syntax.clause_of(predicate)
    for role, word, _ in syntax.roles[predicate]:
        head = syntax.heads[word]
        if (
            role not in ("ARGM-NEG", "ARGM-MOD")
            or head == ROOT
            or syntax.kinds[predicate] != "verb"
        ):
            continue
        is_astray = not syntax.is_clause(head) and head not in syntax.frames and word < clause
        if is_astray and (syntax.words[word] in _NOT or syntax.tags[word] == "MD"):
            syntax.attach(word, clause, "aux" if role == "ARGM-MOD" else "advmod")


def _raise_parenthetical(syntax: Syntax, verb: int) -> None:
    """Makes "The factory, officials said, dumped it" the same as "Officials said that"."""
    head = next((w for w in syntax.way_up(syntax.heads[verb]) if syntax.is_clause(w)), ROOT)
    if head == ROOT or syntax.children(verb, "ccomp", "xcomp", "mark", "cc"):
        return
    spans = syntax.roles[verb]
    says_head = any(role.endswith("ARG1") and start <= head < end for role, start, end in spans)
    _, start, end = syntax.subtree(verb)
    is_set_off = syntax.word_at(start - 1) == syntax.word_at(end) == "," and end - start < 6
    is_aside = syntax.relations[verb] == "parataxis" or (
        is_set_off and syntax.tags[start][:1] != "W"
    )
    is_bare = syntax.children(verb, "nsubj") and not syntax.children(verb, "obj", "obl")
    if says_head or (is_aside and is_bare):
        syntax.attach(head, verb, "ccomp")
