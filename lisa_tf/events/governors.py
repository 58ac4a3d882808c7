"""Finds the operator that a word, or a conjunction, puts over what stands below it."""

from collections.abc import Mapping

from lisa_tf.corpus.tags import is_core
from lisa_tf.events.clauses import Clause, is_inverted, question_word
from lisa_tf.events.stance import Operator
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import governors, markers
from lisa_tf.events.words import operators as op

_COMPLEMENTS = ("ccomp", "xcomp", "csubj", "csubj:pass", "csubj:outer", "acl", "obj", "nsubj:pass")
_LONGEST_SUBORDINATOR = 4


def look_up(
    table: Mapping[str, Operator], syntax: Syntax, word: int, preposition: str = ""
) -> Operator | None:
    """Returns a word's entry, trying "give up" before "give", and a noun before its verb."""
    names = [syntax.words[word], syntax.lemma(word)]
    if word in syntax.frames and (roleset := syntax.frames[word].roleset):
        names.append(roleset.rpartition(".")[0].replace("_", " "))
    if word > 0:
        names.insert(0, f"{syntax.lemma(word - 1)} {names[0]}")  # "make sure", "come close"
    if preposition:
        names = [f"{name} {preposition}" for name in names]
    else:
        names.insert(0, f"{syntax.lemma(word)} {syntax.word_at(word + 1)}")
    return next((table[name] for name in names if name in table), None)


def over_complement(
    syntax: Syntax, governor: int, clause: Clause, relation: str
) -> Operator | None:
    """Returns the operator over a clause that completes `governor`; `None` if it is adverbial."""
    if syntax.introducer(clause.word).endswith(" whether"):
        return op.ASKS  # "news on whether it opened"
    if relation == "advcl" and is_condition(syntax, clause):
        return None
    if clause.form == "gerund" or (clause.form == "verbless" and relation != "xcomp"):
        return _over_gerund(syntax, governor, clause.word, relation)
    if clause.form == "infinitive":
        return _over_infinitive(syntax, governor, clause.word, relation)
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
    if relation in ("obl", "nmod"):
        return look_up(governors.OF_A_GERUND_OR_NOUN, syntax, governor, preposition or "-")
    is_described = relation == "nsubj" and syntax.kinds[governor] == "adjective"
    is_governed = relation in ("obj", "nsubj:pass") or is_described
    if is_governed and syntax.lemma(governor) not in governors.GERUND_ONLY:
        return look_up(governors.OF_A_GERUND_OR_NOUN, syntax, governor)
    return None


def subordinator(syntax: Syntax, word: int) -> str:
    """Returns the conjunction or preposition before a clause, however the parser attached it."""
    marks = [mark for mark in syntax.children(word, "mark", "case") if mark < word]
    if not marks:
        adverbs = syntax.child_words(word, "advmod")
        return next((adverb for adverb in adverbs if adverb in ("when", "whenever", "once")), "")
    last = max([marks[-1], *syntax.children(marks[-1], "fixed")])
    for end in (last + 1, marks[0] + 1):
        for start in range(max(end - _LONGEST_SUBORDINATOR, 0), end):
            name = " ".join(syntax.words[start:end])
            if name in markers.SUBORDINATORS or name in markers.TIMES:
                return name
    return syntax.introducer(word)


def is_condition(syntax: Syntax, clause: Clause) -> bool:
    """Whether an adverbial clause is like "if we had known" or "had we known"."""
    if syntax.words[clause.word] in ("assuming", "supposing", "provided", "providing"):
        return bool(syntax.children(clause.word, "ccomp"))
    if (name := subordinator(syntax, clause.word)) not in ("", "to"):
        return markers.SUBORDINATORS.get(name) is op.SUPPOSES
    first = syntax.words[clause.auxiliaries[0] if clause.auxiliaries else clause.word]
    return first in ("had", "should", "were") and is_inverted(syntax, clause)


def is_enabling(syntax: Syntax, clause: Clause) -> bool:
    """Tells "the tool allows us to" from "the landlord allows us to" and "the law allows us to"."""
    if clause.subject is None or syntax.relations[clause.subject] not in ("nsubj", "csubj"):
        return False
    subject = syntax.lemma(clause.subject)
    is_means = subject in governors.MEANS or syntax.relations[clause.subject] == "csubj"
    return is_means and syntax.lemma(clause.word) == "allow"


def _over_finite_clause(syntax: Syntax, governor: int, clause: Clause) -> Operator:
    if not {"whether", "if"}.isdisjoint(syntax.child_words(clause.word, "mark")):
        is_likeness = subordinator(syntax, clause.word) == "as if"
        return op.CONSIDERS if is_likeness else op.ASKS
    # In "the man who they say left", "who" comes before the governor, and asks nothing.
    if question_word(syntax, clause.word) and not _surrounds(syntax, clause.word, governor):
        is_open = not governors.ASKING.isdisjoint((syntax.lemma(governor), syntax.words[governor]))
        return op.ASKS if is_open else op.PRESUPPOSES
    if syntax.words[governor] in governors.POINTING and syntax.tags[governor] == "VB":
        return op.PRESUPPOSES
    verbs = (*clause.auxiliaries, clause.word)
    if syntax.tags[verbs[0]] == "VB":
        # A subjunctive: "insisted that he leave" is a demand, and "that he left" a report.
        demand = look_up(governors.OF_AN_INFINITIVE, syntax, governor)
        if demand in (op.WANTS, op.REQUIRES):
            return demand
    if syntax.relations[clause.word] == "csubj" and clause.word < governor:
        is_of_adjective = syntax.kinds[governor] == "adjective"
        return (
            is_of_adjective and look_up(governors.OF_A_CLAUSE, syntax, governor)
        ) or op.PRESUPPOSES
    default = {"verb": op.SAYS, "noun": op.HEARSAY}.get(syntax.kinds[governor], op.PRESUPPOSES)
    return look_up(governors.OF_A_CLAUSE, syntax, governor) or default


def _surrounds(syntax: Syntax, clause: int, governor: int) -> bool:
    return syntax.subtree(clause).start < governor < clause


def _over_infinitive(syntax: Syntax, governor: int, word: int, relation: str) -> Operator | None:
    if subordinator(syntax, word) in markers.SUBORDINATORS and syntax.words[governor] != "due":
        return None
    if "but" in syntax.child_words(word, "mark", "cc"):
        return op.ACCOMPANIES  # "had no choice but to sell"
    if question_word(syntax, word) or "whether" in syntax.child_words(word, "mark"):
        return op.CONSIDERS
    if syntax.word_at(governor + 1) == "yet":
        return op.IMPLIES_NOT  # "has yet to pay"
    if _has_degree(syntax, governor, word, "too"):
        return op.REFUSES
    if _has_degree(syntax, governor, word, "enough"):
        return op.IS_ABLE
    if _takes_time(syntax, governor):
        return op.IMPLIES
    if _is_errand(syntax, governor, word):
        return op.SETS_OUT
    if _is_ranked(syntax, governor):
        return op.ACCOMPANIES
    if syntax.lemma(governor) == "use" and syntax.kinds[governor] == "verb":
        return op.USES
    is_headline = syntax.heads[governor] == ROOT and syntax.tags[governor].startswith("NNP")
    if is_headline and not syntax.is_clause(governor):
        return op.FORESEES  # "Acme to buy Beta"
    if relation == "advcl" and _is_purpose(syntax, governor, word):
        return None
    if operator := look_up(governors.OF_AN_INFINITIVE, syntax, governor):
        return operator
    if syntax.kinds[governor] == "verb":
        return None if relation == "advcl" else op.AIMS
    is_idiom = syntax.words[word : word + 2] == ["do", "with"]  # "has nothing to do with"
    return op.IMPLIES if is_idiom else op.CONSIDERS


def _has_degree(syntax: Syntax, governor: int, infinitive: int, adverb: str) -> bool:
    """Whether an infinitive is that of "too heavy to lift" or "left too late to vote"."""
    for word in (governor, *syntax.children(governor, "advmod", "amod", "xcomp", "obj")):
        for child in syntax.children(word, "advmod", "amod"):
            is_before = child < (infinitive if adverb == "enough" else word) <= infinitive
            if syntax.words[child] == adverb and is_before:
                return True
    return False


def _takes_time(syntax: Syntax, governor: int) -> bool:
    """Whether a word is part of "took the time to" or "took an hour to"."""
    verb = syntax.heads[governor] if syntax.relations[governor] == "obj" else governor
    objects = [syntax.lemma(noun).removesuffix("s") for noun in syntax.children(verb, "obj")]
    return syntax.lemma(verb) == "take" and not markers.EFFORTS.isdisjoint(objects)


def _is_errand(syntax: Syntax, governor: int, infinitive: int) -> bool:
    """Whether a purpose is met by the act itself, as in "came to see us" and "rang to complain"."""
    if syntax.kinds[governor] != "verb" or syntax.lemma(governor) not in governors.GOING_OR_CALLING:
        return False
    is_next = all(syntax.kinds[word] == "other" for word in range(governor + 1, infinitive))
    is_going = syntax.lemma(governor) in ("go", "come") and is_next
    return governor < infinitive and (is_going or syntax.lemma(infinitive) in governors.ERRANDS)


def _is_ranked(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is like that of "the first woman to win"."""
    ranks = syntax.child_words(noun, "amod")
    is_generic = syntax.lemma(noun) in ("way", "thing", "place", "time", "chance", "step")
    return not is_generic and not {"first", "second", "last", "only", "latest"}.isdisjoint(ranks)


def _is_purpose(syntax: Syntax, governor: int, infinitive: int) -> bool:
    """Tells "we need a key to get in" from "we need to get in", where the parser did not."""
    if syntax.kinds[governor] != "verb":
        return infinitive < governor
    if infinitive < governor or syntax.lemma(governor) in ("come", "get", "live", "make", "need"):
        return True
    spans = syntax.roles.get(governor, ())
    return not any(is_core(role) and start <= infinitive < end for role, start, end in spans)


def _over_gerund(syntax: Syntax, governor: int, word: int, relation: str) -> Operator | None:
    if preposition := syntax.introducer(word):
        is_use = preposition == "for" and syntax.kinds[governor] == "noun"  # "a tool for cutting"
        operator = look_up(governors.OF_A_GERUND_OR_NOUN, syntax, governor, preposition)
        return operator or (op.CONSIDERS if is_use else None)
    # "Smoking is banned" is governed, but "smoking prevents sleep" is not.
    is_cause = relation in ("csubj", "nsubj") and syntax.kinds[governor] == "verb"
    if (is_cause and not syntax.is_passive(governor)) or relation not in (*_COMPLEMENTS, "nsubj"):
        return None
    if operator := look_up(governors.OF_A_GERUND_OR_NOUN, syntax, governor):
        return operator
    if (
        syntax.words[governor] == "help"
        and word == governor + 1
        and syntax.children(governor, "advmod")
    ):
        return op.IMPLIES_NOT  # "couldn't help laughing"
    return look_up(governors.OF_A_GERUND, syntax, governor)
