"""Mends a tree where a parser often errs in ways that would change a negation or a status."""

from lisa_tf.events.lists.inline import join_list_items
from lisa_tf.events.sources import is_reporting_verb
from lisa_tf.events.status.lookup import subordinator
from lisa_tf.events.tree_queries import AUXILIARIES, ROOT, SUBJECTS, Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words import operators as op

_INVITATIONS = (["let", "'s"], ["let", "me"], ["let", "us"])


def repair(syntax: Syntax) -> None:
    """Changes the tree in place."""
    for word, text in enumerate(syntax.words):
        _follow_tag(syntax, word)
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
        elif text in markers.NOT and word > 0 and syntax.relations[word - 1] == "aux":
            _keep_with_auxiliary(syntax, word)
        elif syntax.relations[word] == "mark" and head != ROOT:
            _raise_condition(syntax, head)
        elif text in ("instead", "rather") and syntax.children(word, "fixed"):
            syntax.relations[word] = "cc" if syntax.relations[word] == "cc" else "mark"
        elif markers.SUBORDINATORS.get(text) is op.SUPPOSES and syntax.relations[word] == "advcl":
            _make_a_conjunction(syntax, word)
        elif syntax.relations[word] == "conj" and head != ROOT and syntax.is_clause(word):
            _free_conjunct(syntax, word)
    for predicate in syntax.frames:
        _attach_modal_and_negation(syntax, predicate)
        if syntax.heads[predicate] != ROOT and is_reporting_verb(syntax, predicate):
            _raise_parenthetical(syntax, predicate)
    if ":" in syntax.words or ")" in syntax.words:
        join_list_items(syntax)


def _follow_tag(syntax: Syntax, word: int) -> None:
    """Trusts the tag of a particle or a modal over a relation that does not fit it."""
    tag, relation, head = syntax.tags[word], syntax.relations[word], syntax.heads[word]
    if (tag, relation) == ("RP", "advmod") and head == word - 1:  # "fell through"
        syntax.relations[word] = "compound:prt"
    elif (tag, relation) == ("MD", "compound") and syntax.relations[head] in SUBJECTS:
        syntax.attach(word, syntax.heads[head], "aux")  # "At no time may staff open it."


def _make_a_conjunction(syntax: Syntax, word: int) -> None:
    """Mends "provided he pays", where the parser gives both verbs to the main clause."""
    if not syntax.children(word):
        for clause in syntax.children(syntax.heads[word], "advcl"):
            if syntax.subtree(clause)[1] == word + 1:
                syntax.attach(word, clause, "mark")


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


def _free_conjunct(syntax: Syntax, verb: int) -> None:
    """Mends a clause that is joined to a word of another kind, with which it shares nothing."""
    first = syntax.heads[verb]
    if syntax.relations[first] == "mark" and syntax.heads[first] != ROOT:
        syntax.attach(verb, syntax.heads[first], "conj")  # "allow others to, copy or sell it"
    elif subordinator(syntax, verb) in markers.TIMES and not subordinator(syntax, first):
        syntax.relations[verb] = "advcl"  # "Bake for an hour or until it browns."
    elif syntax.word_at(verb - 1) == "please" or syntax.words[verb : verb + 2] in _INVITATIONS:
        is_order = syntax.tags[verb] == "VB" and not syntax.children(verb, "mark")
        if is_order and syntax.children(first, *SUBJECTS):
            syntax.relations[verb] = "parataxis"  # "I have paid, so please send it."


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
    main = syntax.clause_around(syntax.heads[head])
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
        if is_astray and (syntax.words[word] in markers.NOT or syntax.tags[word] == "MD"):
            syntax.attach(word, clause, "aux" if role == "ARGM-MOD" else "advmod")


def _raise_parenthetical(syntax: Syntax, verb: int) -> None:
    """Makes "The factory, officials said, dumped it" the same as "Officials said that"."""
    head = syntax.clause_around(syntax.heads[verb])
    if head == ROOT or syntax.children(verb, "ccomp", "xcomp", "mark", "cc"):
        return
    spans = syntax.roles[verb]
    says_head = any(role.endswith("ARG1") and start <= head < end for role, start, end in spans)
    _, start, end = syntax.subtree(verb)
    is_set_off = syntax.word_at(start - 1) == syntax.word_at(end) == "," and end - start < 6
    is_aside = syntax.relations[verb] == "parataxis" or (
        is_set_off and syntax.tags[start][:1] != "W"
    )
    is_bare = syntax.children(verb, "nsubj", "nsubj:pass", "expl") and not syntax.children(
        verb, "obj", "obl"
    )
    if says_head or (is_aside and is_bare):
        syntax.attach(head, verb, "ccomp")
