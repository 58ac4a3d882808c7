"""Finds the operator that a verb, adjective or noun puts over the clause or noun it governs."""

from lisa_tf.events.status.clauses import Clause, question_word
from lisa_tf.events.status.gerunds import over_gerund
from lisa_tf.events.status.infinitives import over_infinitive
from lisa_tf.events.status.lookup import (
    is_ahead,
    is_condition,
    is_something_said,
    look_up,
    subordinator,
)
from lisa_tf.events.status.stance import Operator
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import gerunds, governors, markers
from lisa_tf.events.words import operators as op

_COMPLEMENTS = ("ccomp", "xcomp", "csubj", "csubj:pass", "csubj:outer", "acl", "obj", "nsubj:pass")


def over_complement(
    syntax: Syntax, governor: int, clause: Clause, relation: str
) -> Operator | None:
    """Returns the operator over a clause that completes `governor`; `None` if it is adverbial."""
    if syntax.introducer(clause.word).endswith(" whether"):
        return op.ASKS  # "news on whether it opened"
    is_adverbial = relation == "advcl" or (
        relation == "acl" and syntax.introducer(clause.word) != "whether"
    )
    if is_adverbial and is_condition(syntax, clause):
        return None
    if relation == "acl" and syntax.introducer(clause.word) in ("after", "before", "because"):
        return None  # "a year after it opened"
    if clause.form == "participle" and syntax.introducer(clause.word):
        return None  # "as stated", "when asked"
    if clause.form == "gerund":
        return over_gerund(syntax, governor, clause.word, relation)
    if clause.form == "verbless" and relation != "xcomp":
        return over_noun(syntax, governor, clause.word, "obl")
    if clause.form == "infinitive":
        return over_infinitive(syntax, governor, clause.word, relation)
    if syntax.introducer(clause.word) == "like" and syntax.lemma(governor) in governors.SEEMING:
        return op.OPINES
    if relation not in _COMPLEMENTS:
        return None
    if clause.form == "finite" or clause.subject is not None:
        return _over_finite_clause(syntax, governor, clause)
    # "Made it fall", "wants it fixed", "seems broken"
    return look_up(governors.OF_AN_INFINITIVE, syntax, governor) or op.IMPLIES


def over_noun(syntax: Syntax, governor: int, noun: int, relation: str) -> Operator | None:
    """Returns the operator over a noun, as in "prevented the sale" and "in case of fire"."""
    preposition = subordinator(syntax, noun)
    if (operator := markers.SUBORDINATORS.get(preposition)) in (op.EXCLUDES, op.SUPPOSES):
        return operator
    if _is_marked_by(syntax, noun, "barring", "absent"):
        return op.CONSIDERS
    if preposition.endswith("of") and _is_marked_by(syntax, noun, "ahead"):
        return op.FORESEES
    is_project = syntax.words[noun].removesuffix("s") in governors.PROJECTS
    is_agent = relation == "nsubj" and bool(syntax.children(governor, "obj"))
    if is_project and not is_agent and _is_on_hold(syntax, governor):
        return op.CONSIDERS
    if relation in ("obj", "obl") and _is_in_a_plan(syntax, governor, preposition):
        return op.WANTS
    if _is_dated_ahead(syntax, noun):
        return op.FORESEES
    if relation in ("obl", "nmod"):
        own = _look_up_noun(syntax, governor, is_project, preposition or "-")
        # The parser may give the "for" of "raised money for the sale" to the verb.
        before = syntax.subtree(noun).start - 1
        if own or not (is_project and before in syntax.children(governor, "obj")):
            return own
        return look_up(gerunds.OF_A_PROJECT, syntax, before, preposition or "-")
    if is_something_said(syntax, noun):
        return None
    if relation == "obj" and syntax.lemma(governor) == "escape" and governor + 1 == noun:
        return op.IMPLIES_NOT  # "Escaped injury", unlike "escaped the explosion".
    is_described = relation == "nsubj" and syntax.kinds[governor] == "adjective"
    is_governed = relation in ("obj", "nsubj:pass") or is_described
    return _look_up_noun(syntax, governor, is_project) if is_governed else None


def over_outer_subject(syntax: Syntax, clause: Clause) -> Operator:
    """Returns the operator in "the question is whether it opened" or "chances are it opened"."""
    subject = syntax.child(clause.word, "nsubj:outer")
    if _follows_not(syntax, clause):
        return op.CONSIDERS
    if _follows_do(syntax, clause):
        return _over_what_was_done(syntax, clause)
    if subject is None or clause.form != "finite":
        return op.IMPLIES
    if "whether" in syntax.child_words(clause.word, "mark"):
        return op.ASKS
    operator = look_up(governors.OF_A_CLAUSE, syntax, subject)
    return operator if operator and not operator.presupposes else op.IMPLIES


def is_denied(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is like that of "denied reports that", and so passes the denial on."""
    verb = syntax.heads[noun]
    is_object = syntax.relations[noun] in ("obj", "nsubj:pass") and verb != ROOT
    return is_object and look_up(governors.OF_A_CLAUSE, syntax, verb) is op.DENIES


def calls_it_false(syntax: Syntax, noun: int) -> int | None:
    """Returns the "false" of "the news that ... was false" or "... turned out to be false"."""
    # "The fact that he lied was wrong" judges the deed, and not a report of it.
    is_granted = look_up(governors.OF_A_CLAUSE, syntax, noun) is op.PRESUPPOSES
    if syntax.relations[noun] != "nsubj" or (is_granted and syntax.words[noun] != "news"):
        return None
    predicate = syntax.heads[noun]
    verdicts = [predicate]
    if syntax.lemma(predicate) in governors.TURNING_OUT:
        verdicts = syntax.children(predicate, "xcomp")
    return next((word for word in verdicts if syntax.words[word] in governors.UNTRUE), None)


def _look_up_noun(
    syntax: Syntax, governor: int, is_project: bool, preposition: str = ""
) -> Operator | None:
    own = look_up(gerunds.OF_A_PROJECT, syntax, governor, preposition) if is_project else None
    return own or look_up(gerunds.OF_A_GERUND_OR_NOUN, syntax, governor, preposition)


def _is_marked_by(syntax: Syntax, noun: int, *words: str) -> bool:
    """Whether a noun's phrase starts with or follows one of `words`. The parser gives both."""
    start = syntax.subtree(noun).start
    return syntax.word_at(start - 1) in words or syntax.words[start] in words


def _is_in_a_plan(syntax: Syntax, verb: int, preposition: str) -> bool:
    """Whether a verb is like that of "the plan includes" or "the bill provides for"."""
    subjects = (word.removesuffix("s") for word in syntax.child_words(verb, "nsubj"))
    name = f"{syntax.lemma(verb)} {preposition}".strip()
    return name in governors.CONTAINING and not governors.PLANS.isdisjoint(subjects)


def _is_dated_ahead(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is like that of "next year's launch" or "the vote tomorrow"."""
    times = syntax.children(noun, "nmod:poss", "nmod:tmod", "nmod:unmarked")
    return any(is_ahead(syntax, time) for time in times)


def _is_on_hold(syntax: Syntax, governor: int) -> bool:
    """Whether a word is the verb of "put it on hold", or the noun of "it is on ice"."""
    nouns = (governor, *syntax.children(governor, "obl", "xcomp"))
    return any(syntax.words[n] in ("hold", "ice") and syntax.word_at(n - 1) == "on" for n in nouns)


def _follows_not(syntax: Syntax, clause: Clause) -> bool:
    """Whether a clause is like that of "it is not that he resigned"."""
    marks = syntax.marks(clause.word)
    is_that = bool(marks) and syntax.words[marks[0]] in ("that", "like")
    return is_that and syntax.word_at(marks[0] - 1) in markers.NOT and not clause.has_not


def _follows_do(syntax: Syntax, clause: Clause) -> bool:
    """Whether a verb is like that of "what he should do is resign"."""
    verbs = [syntax.words[word] for word in clause.auxiliaries]
    return (
        verbs in (["is"], ["was"]) and syntax.tags[clause.word] == "VB" and clause.form == "finite"
    )


def _over_what_was_done(syntax: Syntax, clause: Clause) -> Operator:
    """Tells "what he did was resign" from "what he didn't do" and "what he meant to do"."""
    verbs = (n for n in range(clause.auxiliaries[0]) if syntax.words[n] in ("do", "did"))
    do = max(verbs, default=0)
    is_denied = syntax.word_at(do - 1) in markers.NOT
    if not clause.is_past or (syntax.words[do] == "do" and syntax.word_at(do - 2) != "did"):
        return op.CONSIDERS
    return op.IMPLIES_NOT if is_denied else op.IMPLIES


def _over_finite_clause(syntax: Syntax, governor: int, clause: Clause) -> Operator:
    if not {"whether", "if"}.isdisjoint(syntax.child_words(clause.word, "mark")):
        is_likeness = subordinator(syntax, clause.word) == "as if"
        return op.CONSIDERS if is_likeness else op.ASKS
    # In "the man who they say left", "who" comes before the governor, and asks nothing.
    asking = question_word(syntax, clause.word)
    if asking and not _surrounds(syntax, clause.word, governor):
        is_open = not governors.ASKING.isdisjoint((syntax.lemma(governor), syntax.words[governor]))
        # To ask why he left, or how he left, grants that he did.
        is_granted = asking == "why" or (asking in ("how", "when", "where") and clause.is_past)
        if is_open and not is_granted:
            return op.ASKS
        # "Tell me when it arrives" does not say that it has.
        return op.CONSIDERS if asking == "when" and not clause.is_past else op.PRESUPPOSES
    if syntax.words[governor] in governors.POINTING and syntax.tags[governor] == "VB":
        return op.PRESUPPOSES
    verbs = (*clause.auxiliaries, clause.word)
    if syntax.tags[verbs[0]] == "VB":
        # A subjunctive: "insisted that he leave" is a demand, and "that he left" a report.
        demand = look_up(governors.OF_AN_INFINITIVE, syntax, governor)
        if demand in (op.WANTS, op.REQUIRES):
            return demand
    is_before_a_verb = clause.word < governor and syntax.kinds[governor] == "verb"
    if syntax.relations[clause.word] == "csubj" and is_before_a_verb:
        return op.PRESUPPOSES  # "That he lied shows how far he would go."
    if _is_result(syntax, governor):
        return op.CAUSES
    if syntax.lemma(governor) == "have" and syntax.word_at(governor + 1) == "it":
        subjects = (word.removesuffix("s") for word in syntax.child_words(governor, "nsubj"))
        if not markers.LORE.isdisjoint(subjects):
            return op.HEARSAY
    default = {"verb": op.SAYS, "other": op.PRESUPPOSES}.get(syntax.kinds[governor], op.HEARSAY)
    return look_up(governors.OF_A_CLAUSE, syntax, governor) or default


def _is_result(syntax: Syntax, governor: int) -> bool:
    """Whether a word is like that of "so tired that he slept" or "such a mess that we left"."""
    degrees = syntax.child_words(governor, "advmod", "det:predet", "amod")
    is_listed = look_up(governors.OF_A_CLAUSE, syntax, governor) is not None
    return syntax.kinds[governor] != "verb" and not is_listed and bool({"so", "such"} & {*degrees})


def _surrounds(syntax: Syntax, clause: int, governor: int) -> bool:
    return syntax.subtree(clause).start < governor < clause
