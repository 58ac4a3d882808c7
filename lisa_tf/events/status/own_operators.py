"""Applies the operators inside a clause: its adverbs, its conditions, its modal and its "not"."""

from lisa_tf.events.quotations import OPENING_MARKS
from lisa_tf.events.sources import cited_by, is_disclaimer, is_writer
from lisa_tf.events.status.clauses import Clause, read_clause
from lisa_tf.events.status.complements import over_outer_subject
from lisa_tf.events.status.lookup import is_condition, subordinator
from lisa_tf.events.status.modals import modal_of, sense_of
from lisa_tf.events.status.moods import is_speech_act, over_schedule
from lisa_tf.events.status.negation import is_near_miss
from lisa_tf.events.status.reading import Reading
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words import operators as op


def with_own_operators(syntax: Syntax, reading: Reading, in_contract: bool) -> Reading:
    """Completes a reading whose `context` has only the clause's mood so far."""
    clause = reading.clause
    context = modified(syntax, clause.word, "advmod", reading.context)
    context = context.under(over_outer_subject(syntax, clause))
    is_open = _is_an_alternative(syntax, clause.word) or _is_in_theory(syntax, clause.word)
    if context.is_asserted and is_open:
        context = context.under(op.CONSIDERS)
    if (source := cited_by(syntax, clause.word)) and not is_writer(source):
        context = context._replace(is_reported=True, source=source)
    elif any(is_disclaimer(syntax, other) for other in syntax.children(clause.word, "conj")):
        context = context.under(op.OPINES)  # "... or so I thought", "... or so it is said"
    elif _is_quoted_in_a_headline(syntax, clause) or _is_as_told(syntax, clause.word):
        context = context.under(op.OPINES)
    if conditions_of(syntax, clause.word) and not is_speech_act(syntax, clause):
        context = context._replace(is_dependent=True)

    modal = modal_of(syntax, clause)
    if modal is None:
        stance = context.under(over_schedule(syntax, clause)).negate(clause.is_negated)
    elif modal in markers.ABOVE_NEGATION:
        operator = sense_of(modal, syntax, clause, in_contract)
        stance = context.under(operator).negate(clause.is_negated)
    else:
        operator = sense_of(modal, syntax, clause, in_contract)
        stance = context.negate(clause.is_negated).under(operator)
    stance = stance.negate(is_near_miss(syntax, clause.word))
    modals = (*reading.modals, modal) if modal else reading.modals
    return reading._replace(context=context, stance=stance, modals=modals)


def _is_an_alternative(syntax: Syntax, word: int) -> bool:
    """Whether a clause is one of "either he lied or he forgot", or that of "pay, or we sue"."""
    if "or" not in syntax.words or not syntax.is_clause(word) or is_disclaimer(syntax, word):
        return False
    first = syntax.first_conjunct(word)
    if "either" in syntax.child_words(first, "cc:preconj"):
        return True
    is_sentence = syntax.relations[first] == "root" and syntax.child(word, "nsubj") is not None
    return is_sentence and "or" in syntax.child_words(word, "cc")


def _is_quoted_in_a_headline(syntax: Syntax, clause: Clause) -> bool:
    """Whether a verb is like that of "Minister 'took bribes'": a claim, and not the paper's own."""
    mark = min((clause.word, *clause.auxiliaries)) - 1
    if clause.subject is None or mark <= clause.subject or "." in syntax.words[-2:]:
        return False
    return syntax.words[mark] in OPENING_MARKS and syntax.touches_next(mark)


def _is_as_told(syntax: Syntax, word: int) -> bool:
    """Whether a clause starts like "to hear him tell it, he won"."""
    starts = (n for n in syntax.children(word, "advcl") if n < word and syntax.words[n] == "hear")
    below = (verb for start in starts for verb in syntax.children(start, "xcomp", "ccomp"))
    return any(syntax.words[verb] in ("tell", "talk") for verb in below)


def _is_in_theory(syntax: Syntax, word: int) -> bool:
    """Whether a clause starts with "in theory". "They agreed in principle" is still a fact."""
    nouns = (noun for noun in syntax.children(word, "obl") if noun < word)
    phrases = (" ".join(syntax.words[slice(*syntax.subtree(noun)[1:])]) for noun in nouns)
    return not markers.ONLY_IN_THOUGHT.isdisjoint(phrases)


def modified(syntax: Syntax, word: int, relation: str, stance: Stance) -> Stance:
    """Applies modifiers such as "perhaps", "allegedly" and "planned"."""
    for modifier in syntax.child_words(word, relation):
        if operator := markers.MODIFIERS.get(modifier):
            # They say how the event is known, and leave a negation or a rule as it is.
            plain = stance._replace(negated=False).under(operator)
            mode = stance.mode if stance.is_rule else plain.mode
            stance = plain._replace(mode=mode, negated=stance.negated)
    return stance


def _hedges(syntax: Syntax, verb: int) -> bool:
    """Whether a condition is like "if I remember", on which nothing depends but the telling."""
    is_own = "i" in syntax.child_words(verb, "nsubj") and not syntax.children(verb, "xcomp", "obj")
    return is_own and syntax.words[verb] in markers.HEDGES


def conditions_of(syntax: Syntax, word: int) -> list[int]:
    """Returns the heads of the conditions on which a clause depends."""
    found = []
    for child in syntax.children(word, "advcl", "obl"):
        name = subordinator(syntax, child)
        if name in markers.CONCESSIONS or syntax.words[child] in markers.EMPTY_CONDITIONS:
            continue
        if syntax.relations[child] == "obl":
            found += [child] if markers.SUBORDINATORS.get(name) is op.SUPPOSES else []
        elif is_condition(syntax, read_clause(syntax, child, None)) and not _hedges(syntax, child):
            found.append(child)
    return found
