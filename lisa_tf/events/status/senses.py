"""Chooses among the senses of a governing word, by its tense, its subject and its own stance."""

from lisa_tf.events.status.clauses import Clause
from lisa_tf.events.status.lookup import look_up
from lisa_tf.events.status.moods import is_a_wish
from lisa_tf.events.status.reading import Reading
from lisa_tf.events.status.stance import Operator, Stance
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import gerunds, governors, markers
from lisa_tf.events.words import operators as op
from lisa_tf.events.words.permission import PARTIES


def sense_in_context(
    syntax: Syntax, operator: Operator, governor: Reading, is_past: bool
) -> Operator:
    """Returns the operator that a word stands for here, given the one that it is listed under."""
    clause, stance = governor.clause, governor.stance
    lemma = syntax.lemma(clause.word)
    subject = "" if clause.subject is None else syntax.words[clause.subject]
    is_an_example = syntax.words[: clause.word + 1] in (["say"], ["let", "'s", "say"])
    if is_an_example and operator is op.SAYS:
        return op.CONSIDERS  # "Say you lose your card."
    if operator is op.ALLOWS and _is_enabling(syntax, clause):
        operator = op.IS_ABLE
    if operator is op.PREVENTS and _is_refused(syntax, clause):
        return operator  # "Refused to block it from closing" leaves open whether it closed.
    if operator.in_past and is_past and stance.is_asserted:
        # "Did not have to sell" leaves open whether it was sold.
        return operator if operator is op.HAS_TO and clause.is_negated else operator.in_past
    if operator in (op.IS_ABLE, op.CHOOSES) and not stance.is_asserted:
        return op.IMPLIES  # "Must be able to swim" and "may choose to swim" are still rules.
    if stance.status == "forbidden" and lemma in governors.TRYING:
        return op.IMPLIES  # "Must not try to open it" forbids opening it.
    if operator is op.DOUBTS and stance.negated and stance.is_asserted:
        return op.DENIES if subject else op.IMPLIES_NOT  # "No doubt that" is a double negation.
    is_mistaken = not markers.WRONGLY.isdisjoint(syntax.child_words(clause.word, "advmod"))
    if is_mistaken and operator.mode == "fact" and not operator.negates:
        return op.REFUSES if operator.reports or operator is op.CAUSES else operator
    if is_past:
        return operator
    if operator is op.DISCOVERS and stance.status in ("conditional", "possible"):
        return op.CAUSES
    # "They love to climb" is a habit. "I like to know" is often written for "I would like to".
    is_habit = not governor.modals and (subject not in ("i", "we", "") or lemma == "love")
    if operator is op.LIKES and is_habit and stance.is_asserted:
        return op.CAUSES
    # "Students are expected to attend" is a rule, and "the court is expected to rule" a forecast.
    is_addressed = subject in ("you", "staff") or (subject[-1:] == "s" and subject[:-1] in PARTIES)
    if lemma == "expect" and is_addressed and syntax.is_passive(clause.word):
        return op.EXPECTS
    return operator


def of_idiom(syntax: Syntax, governor: Reading, clause: Clause) -> Stance | None:
    """Returns the stance of a clause below a phrase that does not mean what its words do."""
    above = governor.clause
    if _is_politely_put(syntax, above, clause.word) and not governor.stance.negated:
        return governor.stance
    if above.has_not and governor.modals in (("can",), ("could",)):
        operator = governors.AFTER_CANNOT.get((syntax.lemma(above.word), clause.form))
        if operator and not syntax.children(above.word, "obj"):
            return governor.context.under(operator)
    if syntax.words[above.word] == "forbid" and is_a_wish(syntax, above.word):
        return governor.handed.under(op.AIMS_NOT)
    if _is_high_time(syntax, above, clause):
        return governor.handed.under(op.AIMS)
    if _is_far_from(syntax, above.word) and syntax.introducer(clause.word) == "that":
        return governor.stance.under(op.CONSIDERS)
    if clause.form == "gerund" and _is_a_struggle(syntax, clause.word - 1):
        return governor.stance.granted().under(op.CONSIDERS)
    if syntax.words[above.word] == "find" and syntax.words[clause.word] in ("attached", "enclosed"):
        return governor.stance.granted()  # "Please find attached" says that it is attached.
    return None


def _is_refused(syntax: Syntax, clause: Clause) -> bool:
    """Tells "declined to stop it", where nobody tried, from "failed to stop it"."""
    above = syntax.heads[clause.word]
    if clause.form != "infinitive" or above == ROOT:
        return False
    return look_up(governors.OF_AN_INFINITIVE, syntax, above) in (op.REFUSES, op.CHOOSES)


def _is_high_time(syntax: Syntax, above: Clause, clause: Clause) -> bool:
    """Tells "it is time he paid" from "it was the time he paid" and "it was time that healed"."""
    if clause.form != "finite" or clause.subject is None or syntax.tags[clause.subject] == "WDT":
        return False
    noun = above.word
    is_bare = syntax.words[noun] == "time" and not syntax.children(noun, "det", "nmod:poss")
    return is_bare and "it" in syntax.child_words(noun, "nsubj", "expl")


def _is_far_from(syntax: Syntax, word: int) -> bool:
    """Whether a word is the "far" or the adjective of a phrase like "far from certain"."""
    starts = (start for start in (word, word - 2) if 0 <= start < len(syntax.words) - 2)
    return any(
        (syntax.words[start], syntax.words[start + 1], syntax.kinds[start + 2])
        == ("far", "from", "adjective")
        for start in starts
    )


def _is_enabling(syntax: Syntax, clause: Clause) -> bool:
    """Tells "the tool allows us to" from "the landlord allows us to" and "the law allows us to"."""
    if clause.subject is None or syntax.relations[clause.subject] not in ("nsubj", "csubj"):
        return False
    subject = syntax.lemma(clause.subject)
    is_means = subject in governors.MEANS or syntax.relations[clause.subject] == "csubj"
    return is_means and syntax.lemma(clause.word) in ("allow", "let")


def _is_politely_put(syntax: Syntax, governor: Clause, verb: int) -> bool:
    """Whether a verb is like that of "I would like to thank you" or "I have to admit"."""
    is_own = governor.subject is not None and syntax.words[governor.subject] in ("i", "we")
    is_preface = syntax.words[governor.word] in ("want", "like", "wish", "have", "happy")
    return is_own and is_preface and syntax.words[verb] in markers.DONE_BY_SAYING


def _is_a_struggle(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is that of "have trouble" or "have a hard time"."""
    if syntax.word_at(noun) not in gerunds.STRUGGLES or syntax.heads[noun] == ROOT:
        return False
    is_hard = syntax.words[noun] != "time" or syntax.word_at(noun - 1) in ("hard", "difficult")
    return is_hard and syntax.lemma(syntax.heads[noun]) == "have"
