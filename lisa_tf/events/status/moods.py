"""Tells a question, an order or an announcement from a statement."""

from lisa_tf.events.sources import is_reporting_verb
from lisa_tf.events.status.clauses import Clause, is_inverted, question_word
from lisa_tf.events.status.lookup import is_ahead, subordinator
from lisa_tf.events.status.stance import Operator, Stance
from lisa_tf.events.tree_queries import AUXILIARIES, SUBJECTS, Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words import operators as op
from lisa_tf.events.words.permission import PARTIES

_TIMES = ("obl", "obl:tmod", "obl:unmarked", "advmod")


def in_mood(syntax: Syntax, clause: Clause, stance: Stance) -> Stance:
    """Returns the stance of a main clause, given that of a plain statement in its place."""
    if _is_question(syntax, clause):
        return stance.under(op.ASKS)
    if is_a_wish(syntax, clause.word):
        return stance.under(op.AIMS)
    if _follows_god_forbid(syntax, clause):
        return stance.under(op.AIMS_NOT)
    if _is_order(syntax, clause):
        return stance.under(op.REQUIRES)
    operator = markers.SUBORDINATORS.get(subordinator(syntax, clause.word))
    if operator in (op.SUPPOSES, op.CONSIDERS):
        return stance.under(operator)  # "If only we had known." "As if they cared!"
    if _is_an_ultimatum(syntax, clause):
        return stance.under(op.SUPPOSES)
    if clause.form == "infinitive" and clause.subject is None:
        return stance.under(op.CONSIDERS if question_word(syntax, clause.word) else op.AIMS)
    return stance


def _is_question(syntax: Syntax, clause: Clause) -> bool:
    """Whether a main clause asks. In "I paid, so where is it?" only the second one does."""
    has_mark = _has_question_mark(syntax, clause.word)
    asks_why = "why" in syntax.words and question_word(syntax, clause.word) == "why"
    if asks_why and _is_presupposed(syntax, clause):
        return False
    if is_inverted(syntax, clause):
        # People leave the mark out, but "never have I seen" and "so did he" are statements.
        start = syntax.subtree(clause.word, without=("cc", "discourse", "advcl", "vocative")).start
        is_first = (
            start in (*clause.auxiliaries, clause.word) and syntax.word_at(start - 1) != "nor"
        )
        return has_mark or is_first or bool(question_word(syntax, clause.word))
    if not has_mark or question_word(syntax, clause.word):
        return has_mark
    # It is worded as a statement. "They charged me twice??" is one, and so is "I need help?".
    is_outcry = "".join(syntax.words[-3:]).endswith(("??", "?!", "!?"))
    if clause.subject is not None and (is_outcry or syntax.words[clause.subject] == "i"):
        return False
    later = range(clause.word + 1, len(syntax))
    return not any(_takes_the_mark(syntax, word) for word in later if syntax.is_clause(word))


def is_a_wish(syntax: Syntax, verb: int) -> bool:
    """Whether a verb is like those of "God save the queen" and "long live the king"."""
    before = syntax.word_at(verb - 1)
    if before == "long":
        return syntax.words[verb] == "live" and verb < (syntax.child(verb, *SUBJECTS, "obj") or 0)
    is_invoked = before in markers.INVOKED and syntax.heads[verb - 1] == verb
    return is_invoked and syntax.words[verb] in markers.WISHED


def _follows_god_forbid(syntax: Syntax, clause: Clause) -> bool:
    """The parser mostly takes the "God forbid" of "God forbid he finds out" for an interjection."""
    earlier = (word for word in syntax.children(clause.word) if word < clause.word)
    is_wished = any(syntax.words[word] == "forbid" and is_a_wish(syntax, word) for word in earlier)
    return is_wished and "," not in syntax.words[: clause.word]


def _is_order(syntax: Syntax, clause: Clause) -> bool:
    """Whether a main clause is an imperative."""
    first = clause.auxiliaries[0] if clause.auxiliaries else clause.word
    if "please" in syntax.child_words(clause.word, "discourse", "advmod"):
        return syntax.tags[first] != "MD" and not clause.is_past
    if clause.subject is not None:
        is_addressed = syntax.words[clause.subject] in markers.ADDRESSED  # "Somebody call him!"
        return is_addressed and syntax.tags[first] == "VB"
    if syntax.words[first] == "do":
        return syntax.words[clause.word] not in markers.NOT_ORDERED
    return clause.form == "bare" and syntax.words[first] not in markers.NOT_ORDERS


def follows_from_order(syntax: Syntax, clause: Clause, before: Clause) -> bool:
    """Whether a clause is like the second of "touch it and you die", where the first means "if"."""
    if clause.subject is None or "and" not in syntax.child_words(clause.word, "cc"):
        return False
    has_aspect = any(syntax.tags[word] in ("VBP", "VBZ") for word in clause.auxiliaries)
    is_result = not (clause.is_past or has_aspect or "please" in syntax.words)
    return is_result and (_is_order(syntax, before) or _is_an_ultimatum(syntax, before))


def _is_an_ultimatum(syntax: Syntax, clause: Clause) -> bool:
    """Whether a noun is like that of "one more word and I leave", which also means "if"."""
    if clause.form != "verbless" or not {"more", "another"} & {*syntax.words[: clause.word]}:
        return False
    results = syntax.children(clause.word, "conj")
    verbs = (verb for word in results for verb in (*syntax.children(word, *AUXILIARIES), word))
    return next((syntax.tags[verb] for verb in verbs), "") in ("VBP", "VBZ", "MD")


def is_speech_act(syntax: Syntax, clause: Clause) -> bool:
    """Whether saying a clause makes it so, whatever its conditions: "thank you, if you did"."""
    is_own = clause.subject is None or syntax.words[clause.subject] in ("i", "we")
    return is_own and not clause.auxiliaries and syntax.words[clause.word] in markers.SPEECH_ACTS


def over_schedule(syntax: Syntax, clause: Clause) -> Operator:
    """Returns the operator of a clause with no modal, which may still speak of the future."""
    if clause.form == "infinitive" and clause.subject is not None:
        word, subject = syntax.first_conjunct(clause.word), syntax.lemma(clause.subject)
        has_be = any(syntax.tags[aux] in ("VBZ", "VBP", "VBD") for aux in clause.auxiliaries)
        if has_be and (subject.removesuffix("s") in PARTIES or _is_ruled_out(syntax, clause)):
            return op.REQUIRES  # "You are not to leave."
        is_outer = syntax.relations[clause.subject].endswith("outer")
        if is_outer and not syntax.tags[clause.subject].startswith(("NNP", "PRP")):
            return op.AIMS  # "The plan is to sell."
        if has_be or syntax.relations[word] == "root":
            return op.FORESEES  # "Acme is to buy Beta", and a headline's "Acme to buy Beta"
    is_present = clause.form == "finite" and not clause.is_past
    if is_present and any(is_ahead(syntax, n) for n in syntax.children(clause.word, *_TIMES)):
        return op.FORESEES
    return op.IMPLIES


def _is_ruled_out(syntax: Syntax, clause: Clause) -> bool:
    """Tells "the seal is not to be broken" from "the aim is not to win"."""
    is_outer = bool(syntax.children(clause.word, "nsubj:outer", "csubj:outer"))
    return clause.is_negated and not is_outer


def _has_question_mark(syntax: Syntax, word: int) -> bool:
    """Whether a "?" follows a word, with no full stop, colon or start of speech between them."""
    for position in range(word + 1, len(syntax)):
        text = syntax.words[position]
        if "?" in text:
            return True
        if text in (".", ";", ":") or _starts_speech(syntax, position):
            return False
    return False


def _starts_speech(syntax: Syntax, mark: int) -> bool:
    if syntax.tags[mark] != "``":
        return False
    return syntax.words[mark - 1] == "," or is_reporting_verb(syntax, mark - 1)


def _is_presupposed(syntax: Syntax, clause: Clause) -> bool:
    """ "Why did she leave?" grants that she left. "Why leave?" and "why don't you?" do not."""
    has_modal = any(syntax.tags[word] == "MD" for word in clause.auxiliaries)
    is_suggestion = (
        clause.has_not and not clause.is_past and syntax.words[clause.subject or 0] != "it"
    )
    return clause.subject is not None and not (has_modal or is_suggestion)


def _takes_the_mark(syntax: Syntax, word: int) -> bool:
    """Whether a later clause is a sentence in its own right, and no tag such as "didn't he"."""
    subject = syntax.child(word, *SUBJECTS)
    auxiliaries = syntax.children(word, *AUXILIARIES)
    if subject is None or (word < subject and not auxiliaries):
        return False
    is_turned = any(aux < subject for aux in auxiliaries)
    return is_turned or syntax.relations[word] in ("conj", "parataxis")
