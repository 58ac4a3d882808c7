"""The stance that reaches an adverbial clause, a relative clause or a noun from the word above."""

from lisa_tf.events.status.clauses import Clause
from lisa_tf.events.status.lookup import is_condition, is_something_said, look_up, subordinator
from lisa_tf.events.status.negation import is_negative
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import gerunds, governors, markers
from lisa_tf.events.words import operators as op
from lisa_tf.events.words.permission import PARTIES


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
    if name == "without" and main.negated and not main.is_rule and _is_bound(syntax, clause):
        return main.under(op.IMPLIES_NOT)  # "She never leaves without paying" says that she pays.
    if name == "like" and syntax.lemma(syntax.heads[clause.word]) in markers.BEHAVING:
        name = "as if"
    if name == "before" and _is_forestalled(syntax, clause):
        return main.granted().under(op.CONSIDERS)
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
    is_reference = name == "as" and clause.form == "participle"  # "as described above"
    return main.granted() if is_reference or clause.form == "finite" else main.under(op.ACCOMPANIES)


def of_relative(syntax: Syntax, clause: Clause, noun: int, outer: Stance) -> Stance:
    """Returns the stance of a clause or participle that describes a noun.

    It is taken for granted, unless the thing itself may not exist: "anyone who smokes".

    Args:
        outer: The stance of the clause that the noun is in.
    """
    if _is_a_cleft(syntax, noun, clause):
        return outer  # "It was not Tom who broke it" denies that Tom broke it.
    if _is_the_last_thing(syntax, noun, clause):
        return outer.granted().negate()
    if _is_anyone(syntax, noun, clause, outer):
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
    verb = " ".join([syntax.lemma(governor), *syntax.child_words(governor, "compound:prt")])
    if relation.startswith("nsubj") and verb in governors.OCCURRING:
        return outer
    if relation == "nsubj" and verb in governors.MISCARRYING and _is_a_deal(syntax, noun, governor):
        return outer.negate()
    is_held = verb in governors.HOLDING or verb in governors.LOSING
    is_held = is_held and not (verb == "deny" and is_something_said(syntax, noun))
    if is_held and relation in ("obj", "nsubj:pass") and governs_an_event(syntax, noun):
        return outer.negate(verb in governors.LOSING)
    if is_specific(syntax, noun) or (outer.is_asserted and not outer.negated):
        return outer.granted()
    if relation == "obj" and verb in governors.HOLDING:
        return outer  # "must give notice", "did not get a refund"
    if outer.is_asserted or outer.is_rule:
        return outer.granted().under(op.CONSIDERS)
    return outer._replace(negated=False)


def _is_a_deal(syntax: Syntax, noun: int, verb: int) -> bool:
    """A merger that fails never happened, but an attempt, a test or a marriage that fails did."""
    return syntax.words[noun] in governors.DEALS and not syntax.children(verb, "xcomp", "obj")


def is_specific(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is definite, and so names something that the speaker takes to exist."""
    if syntax.tags[noun].startswith(("NNP", "PRP", "PROPN")) or syntax.words[noun] == "what":
        return True
    determiners = [syntax.words[noun], *syntax.child_words(noun, "det")]
    return not markers.DEFINITE.isdisjoint(determiners) or bool(syntax.children(noun, "nmod:poss"))


def governs_an_event(syntax: Syntax, noun: int) -> bool:
    """Whether a noun is like that of "has the right to appeal"."""
    if not syntax.children(noun, "acl"):
        return False
    tables = governors.OF_AN_INFINITIVE, governors.OF_A_CLAUSE
    is_known = any(look_up(table, syntax, noun) for table in tables)
    return is_known or bool(look_up(gerunds.OF_A_GERUND_OR_NOUN, syntax, noun, "of"))


def _is_a_cleft(syntax: Syntax, noun: int, clause: Clause) -> bool:
    """Whether a sentence is like "it was Tom who left", and the noun takes part in the event."""
    participants = syntax.children(clause.word, "nsubj", "nsubj:pass", "obj")
    is_participant = any(syntax.tags[word] in ("WP", "WDT") for word in participants)
    return is_participant and "it" in syntax.child_words(noun, "expl")


def _is_the_last_thing(syntax: Syntax, noun: int, clause: Clause) -> bool:
    """Tells "the last thing she wants", which she does not want, from "the last thing she ate"."""
    if syntax.words[max(noun - 1, 0) : noun + 1] != ["last", "thing"]:
        return False
    verb = syntax.lemma(clause.word)
    # "The last thing we need to do" is mostly just the final step.
    return verb in ("want", "expect") or (
        verb == "need" and not syntax.children(clause.word, "xcomp")
    )


def _is_anyone(syntax: Syntax, noun: int, clause: Clause, outer: Stance) -> bool:
    """Whether a noun stands for whoever fits the clause that describes it."""
    determiners = [syntax.words[noun], *syntax.child_words(noun, "det")]
    is_present = clause.form == "finite" and not clause.is_past
    if clause.form == "participle":
        return syntax.words[noun] in ("anyone", "anybody")  # "Anyone caught cheating is expelled."
    if not outer.is_asserted and not markers.FREE_CHOICE.isdisjoint(determiners):
        return True
    if syntax.words[noun] == "those":
        return is_present and not outer.is_asserted  # "We will write to those who apply."
    # "A member who cheats loses the prize."
    is_party = syntax.words[noun] in PARTIES and syntax.relations[noun].startswith("nsubj")
    is_one_of_them = is_party and not {"a", "an"}.isdisjoint(determiners)
    return is_present and (is_one_of_them or any(word[:3] == "any" for word in determiners))


def _is_bound(syntax: Syntax, clause: Clause) -> bool:
    """Whether a clause follows its verb with no comma, and so lies within that verb's negation."""
    start = syntax.subtree(syntax.first_conjunct(clause.word)).start
    return syntax.heads[clause.word] < clause.word and syntax.word_at(start - 1) != ","


def _is_forestalled(syntax: Syntax, clause: Clause) -> bool:
    """Tells "it was defused before it exploded" from "he died before the war ended"."""
    is_same = clause.subject is None or syntax.tags[clause.subject] == "PRP"
    return is_same and syntax.lemma(syntax.heads[clause.word]) in governors.FORESTALLING
