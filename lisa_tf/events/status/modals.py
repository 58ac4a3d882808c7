"""Finds a clause's modals, and decides which sense each has."""

from collections.abc import Sequence

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.status.clauses import Clause
from lisa_tf.events.status.negation import has_negative_adverb, is_emphatic
from lisa_tf.events.status.stance import Operator
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import markers, permission
from lisa_tf.events.words import operators as op

_LISTED = {*markers.MODAL_SPELLINGS, *markers.MODAL_VERBS, "to", "ve"}
_SURE_OF_PERMISSION = 2
"""The sum of cues from which "may" is read as permission."""


def modal_of(syntax: Syntax, clause: Clause) -> str | None:
    """Returns a clause's modal auxiliary, spelt in full."""
    for word in clause.auxiliaries:
        following = syntax.word_at(word + 1)
        if syntax.words[word] in ("'d", "had") and following in ("better", "best"):
            return "had better"
        if syntax.words[word] in ("'d", "would") and following in ("rather", "sooner"):
            return "would rather"
        modal = markers.MODAL_SPELLINGS.get(syntax.words[word])
        if modal and not (syntax.words[word] == "'d" and _stands_for_had(syntax, word)):
            return modal
    if syntax.tags[clause.word] == "MD" and modal_verb(syntax, clause.word) is None:
        return markers.MODAL_SPELLINGS.get(syntax.words[clause.word])  # "I will not."
    # The frame also knows modals that the lists lack, such as "shud" or another language's.
    for role, word, _ in syntax.roles.get(clause.word, ()):
        if role == "ARGM-MOD" and syntax.words[word] not in _LISTED:
            return syntax.words[word]
    return None


def modal_verb(syntax: Syntax, word: int) -> str | None:
    """Returns "have to", "going to", "used to" or "ought to", if a verb is used as one of them."""
    modal = markers.MODAL_VERBS.get(syntax.words[word])
    complement = syntax.child(word, "xcomp") if modal else None
    if complement is None or not syntax.children(complement, "mark"):
        return None
    if syntax.children(word, "obj") or syntax.word_at(word + 1) == "yet":
        return None
    roleset = syntax.frames[word].roleset if word in syntax.frames else None
    if modal == "used to":
        is_habit = syntax.tags[complement] != "VBG" and not syntax.is_passive(word)
        return modal if is_habit else None
    if modal == "going to":
        return modal if roleset in ("go.04", None) or syntax.children(word, "aux") else None
    if syntax.words[word] == "got":
        # "I got to meet her" says that I did. "I've got to" and "I gotta" say that I must.
        is_present = syntax.children(word, "aux") or syntax.word_at(word + 1) == "ta"
        return modal if is_present else None
    return modal


def is_contract(sentences: Sequence[Sentence]) -> bool:
    """Whether a document sets out rules: several sentences, and a fifth of all, sound like it."""
    count, has_a_rule = 0, False
    for sentence in sentences:
        words = set(map(str.lower, sentence.words))
        count += "shall" in words or not words.isdisjoint(permission.LEGAL_WORDS)
        has_a_rule = has_a_rule or not words.isdisjoint(("shall", "must", "agree", "agrees"))
    return has_a_rule and count >= max(2, len(sentences) / 5)


def sense_of(modal: str, syntax: Syntax, clause: Clause, in_contract: bool) -> Operator:
    """Returns what a modal auxiliary does in this clause."""
    subject = "" if clause.subject is None else syntax.words[clause.subject]
    if modal == "may" and _permission_cues(syntax, clause, in_contract) >= _SURE_OF_PERMISSION:
        return op.ALLOWS
    is_legal = in_contract or _is_legal(syntax)
    if modal == "can" and in_contract and clause.has_not and _is_regulated(syntax, clause):
        return op.ALLOWS
    if modal == "must" and not is_legal and _is_deduction(syntax, clause):
        return op.MAY_HAPPEN
    if modal == "shall" and subject in ("i", "we") and not is_legal:
        return op.FORESEES
    if _only_softens(modal, subject, syntax, clause):
        return op.IMPLIES
    if modal == "would" and _is_future_in_the_past(syntax, clause):
        return op.FORESEES
    return markers.MODALS.get(modal, op.MAY_HAPPEN)


def _only_softens(modal: str, subject: str, syntax: Syntax, clause: Clause) -> bool:
    """Whether a modal leaves a fact one: "I would like", "he would often call", "I can see it"."""
    verb = syntax.words[clause.word]
    if modal == "would":
        is_own = subject in ("i", "we", "") and verb in markers.POLITE_AFTER_WOULD
        is_habit = not markers.HABITUAL.isdisjoint(syntax.child_words(clause.word, "advmod"))
        is_habit = is_habit and "if" not in syntax.words and subject not in ("i", "you")
        return is_own or is_habit or verb in ("like", "prefer")
    if modal == "must":
        return subject in ("i", "") and verb in markers.DONE_BY_SAYING
    if not clause.has_not and has_negative_adverb(syntax, clause.word):
        return is_emphatic(syntax, clause.word)
    is_witness = subject in ("i", "we") or "as" in syntax.child_words(clause.word, "mark")
    is_witness = is_witness or (modal == "could" and subject in ("he", "she") and verb != "say")
    return modal in ("can", "could") and is_witness and verb in markers.PERCEIVING


def _stands_for_had(syntax: Syntax, contraction: int) -> bool:
    verb = syntax.heads[contraction]
    if syntax.tags[contraction] == "VBD" or syntax.tags[verb] in ("VBN", "VBD"):
        return "have" not in syntax.words[contraction:verb] and "be" not in syntax.words[:verb]
    if syntax.words[verb] not in markers.OWN_PARTICIPLES or "if" in syntax.words:
        return False
    is_earlier = not {"already", "just"}.isdisjoint(syntax.child_words(verb, "advmod"))
    return is_earlier or any(syntax.tags[c] == "VBD" for c in syntax.children(verb, "advcl"))


def _is_perfect_or_progressive(syntax: Syntax, clause: Clause) -> bool:
    is_perfect = any(syntax.words[word] in ("have", "'ve") for word in clause.auxiliaries)
    return is_perfect or syntax.tags[clause.word] == "VBG"


def _is_deduction(syntax: Syntax, clause: Clause) -> bool:
    """Whether "must" draws a conclusion, as in "he must have left" and "you must be tired"."""
    is_state = syntax.words[clause.word] in permission.STATES_OF_MIND
    return is_state or _is_perfect_or_progressive(syntax, clause)


def _is_regulated(syntax: Syntax, clause: Clause) -> bool:
    """Whether a clause is like "members cannot transfer it", which in a contract forbids."""
    subject = "" if clause.subject is None else syntax.lemma(clause.subject).removesuffix("s")
    verb = syntax.heads[clause.auxiliaries[0]] if clause.auxiliaries else clause.word
    return subject in permission.PARTIES and syntax.lemma(verb) in permission.REGULATED_ACTS


def _is_legal(syntax: Syntax) -> bool:
    return not permission.LEGAL_WORDS.isdisjoint(syntax.words)


def _is_future_in_the_past(syntax: Syntax, clause: Clause) -> bool:
    """Whether "would" stands for "will", as in "she said that she would come"."""
    first = syntax.first_conjunct(clause.word)
    above = syntax.heads[first]
    if (
        above == ROOT
        or syntax.relations[first] != "ccomp"
        or syntax.tags[above] not in ("VBD", "VBN")
    ):
        return False
    return not any(syntax.words[word] == "have" for word in clause.auxiliaries)


def _permission_cues(syntax: Syntax, clause: Clause, in_contract: bool) -> int:
    """Adds up the evidence that "may" gives or refuses permission."""
    if _is_perfect_or_progressive(syntax, clause):
        return 0
    # Verbs that share one "may" share its sense.
    first = syntax.heads[clause.auxiliaries[0]] if clause.auxiliaries else clause.word
    is_state = syntax.kinds[first] != "verb"
    act = "be" if is_state else syntax.lemma(first)
    subject = "" if clause.subject is None else syntax.lemma(clause.subject).removesuffix("s")
    is_party = subject in permission.PARTIES
    is_passive = not is_state and syntax.is_passive(first)
    adverbs = syntax.child_words(first, "advmod")
    is_legal = in_contract or _is_legal(syntax)
    is_named = clause.subject is not None and syntax.tags[clause.subject].startswith("NNP")
    cues = (
        (2, is_party),
        (1, act in permission.REGULATED_ACTS),
        (1, act in permission.REGULATED_ACTS and (is_passive or subject == "we")),
        (1, is_legal),
        (1, is_legal and (is_named or subject == "we")),
        (1, clause.is_negated),
        (2, clause.is_negated and not clause.has_not),  # "No dog may enter."
        (2, clause.subject is not None and clause.subject > min(clause.auxiliaries, default=first)),
        (3, "only" in syntax.words[:first]),
        (2, ":" in syntax.words[min(clause.auxiliaries, default=first) : first]),
        (-1, subject in ("i", "he", "she", "it", "they", "thi", "that", "there")),
        (-3, act in permission.HAPPENINGS or (act in permission.CHANGES and not is_party)),
        (-2, not permission.GUESSING_WORDS.isdisjoint(adverbs)),
        (-5, syntax.words.count("may") > 1 and "or may not" in " ".join(syntax.words)),
    )
    return sum(weight for weight, is_present in cues if is_present)
