"""The stance that reaches an adverbial clause, a relative clause or a noun from the word above."""

from lisa_tf.events.status.clauses import Clause
from lisa_tf.events.status.lookup import is_condition, look_up, subordinator
from lisa_tf.events.status.negation import is_negative
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import governors, markers
from lisa_tf.events.words import operators as op


def of_adverbial(syntax: Syntax, clause: Clause, main: Stance, is_past: bool) -> Stance:
    """Returns the stance of a clause of condition, purpose, cause, time or manner.

    Args:
        is_past: The main clause is.
    """
    name = subordinator(syntax, clause.word)
    if is_condition(syntax, clause):
        return main.granted().under(op.SUPPOSES)
    if name in ("so", "so that") and clause.form == "finite":
        # "So that she could sleep" is an aim, and "so she slept" a result.
        return main.granted() if clause.is_past else main.granted().under(op.AIMS)
    if name == "by" and main.mode == "wanted" and is_past:
        return main.granted()  # "She tried to stop it by calling us."
    if operator := markers.SUBORDINATORS.get(name):
        is_undone = operator is op.EXCLUDES and main.is_rule
        # "Must not enter without signing" does not forbid signing, nor require it.
        return main.under(op.SUPPOSES).negate() if is_undone else main.under(operator)
    if clause.form == "infinitive":
        is_outcome = syntax.words[max(clause.word - 2, 0) : clause.word] == ["only", "to"]
        return main.under(op.ACCOMPANIES if is_outcome else op.AIMS)
    # "Once you have paid, we will ship it" is in the perfect, and yet still to come.
    is_perfect = any(syntax.words[word] in ("have", "has", "'ve") for word in clause.auxiliaries)
    if clause.is_past and main.mode != "conditional" and not (is_perfect and name in markers.TIMES):
        return main.granted()
    if name in markers.TIMES:
        if main.is_asserted:
            is_ahead = name in markers.NOT_YET and clause.form == "finite"
            return main.granted().under(op.FORESEES) if is_ahead else main.granted()
        if main.mode == "asked":
            return main.granted()
        return main.granted().under(op.FORESEES if main.mode == "future" else op.SUPPOSES)
    is_aside = clause.form == "finite" or (name, clause.form) == (
        "as",
        "participle",
    )  # "as described above"
    return main.granted() if is_aside else main.under(op.ACCOMPANIES)


def of_relative(syntax: Syntax, clause: Clause, noun: int, outer: Stance) -> Stance:
    """Returns the stance of a clause or participle that describes a noun.

    It is taken for granted, unless the thing itself may not exist: "anyone who smokes".

    Args:
        outer: The stance of the clause that the noun is in.
    """
    determiners = [syntax.words[noun], *syntax.child_words(noun, "det")]
    is_any = not markers.FREE_CHOICE.isdisjoint(determiners)
    if is_any and not outer.is_asserted and clause.form != "participle":
        return outer.granted().under(op.SUPPOSES)
    if is_specific(syntax, noun) and syntax.words[noun] != "those":
        return Stance()
    is_open = outer.is_rule or outer.mode in ("wanted", "conditional")
    if clause.is_past or clause.form == "participle" or not is_open:
        is_empty = clause.form == "finite" and is_negative(syntax, noun)
        return outer.granted().under(op.CONSIDERS) if is_empty else outer.granted()
    if "," in syntax.words[noun : clause.word]:
        return outer.granted()
    return outer._replace(mode="conditional" if outer.is_rule else outer.mode, negated=False)


def of_noun(syntax: Syntax, noun: int, governor: int, relation: str, outer: Stance) -> Stance:
    """Returns the stance of what a noun names, where no operator governs it."""
    verb = syntax.lemma(governor)
    if relation.startswith("nsubj") and verb in governors.OCCURRING:
        return outer
    is_held = verb in governors.HOLDING or verb in governors.LOSING
    if is_held and relation in ("obj", "nsubj:pass") and _governs_an_event(syntax, noun):
        return outer.negate(verb in governors.LOSING)
    if is_specific(syntax, noun) or (outer.is_asserted and not outer.negated):
        return outer.granted()
    if relation == "obj" and verb in governors.HOLDING:
        return outer  # "must give notice", "did not get a refund"
    if outer.is_asserted or outer.is_rule:
        return outer.granted().under(op.CONSIDERS)
    return outer._replace(negated=False)


def is_specific(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is definite, and so names something that the speaker takes to exist."""
    if syntax.tags[noun].startswith(("NNP", "PRP", "PROPN")) or syntax.words[noun] == "what":
        return True
    determiners = [syntax.words[noun], *syntax.child_words(noun, "det")]
    return not markers.DEFINITE.isdisjoint(determiners) or bool(syntax.children(noun, "nmod:poss"))


def _governs_an_event(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is like that of "has the right to appeal"."""
    if not syntax.children(noun, "acl"):
        return False
    tables = governors.OF_AN_INFINITIVE, governors.OF_A_CLAUSE
    is_known = any(look_up(table, syntax, noun) for table in tables)
    return is_known or bool(look_up(governors.OF_A_GERUND_OR_NOUN, syntax, noun, "of"))
