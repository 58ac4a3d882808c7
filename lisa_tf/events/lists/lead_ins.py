"""Reads a lead-in, such as "The tenant shall not:", by completing it with a stand-in verb."""

from dataclasses import replace

from lisa_tf.corpus.tags import Span
from lisa_tf.events.lists.inline import continue_lead_in
from lisa_tf.events.phrases import Phrase, phrase_at
from lisa_tf.events.sources import is_reporting_verb
from lisa_tf.events.status.gerunds import look_up_gerund
from lisa_tf.events.status.lookup import look_up
from lisa_tf.events.status.reading import LeadIn
from lisa_tf.events.status.scope import Scope
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import governors, markers
from lisa_tf.events.words import operators as op
from lisa_tf.events.words.permission import PARTIES

_OF_A_SENTENCE = "VBZ"
"""The tag that the added verb gets where the items are whole sentences."""


def read_lead_in(scope: Scope) -> LeadIn | None:
    """Returns what a verb would get if it came at the end of a sentence, or `None` if nothing."""
    syntax = scope.syntax
    words = [word for word in syntax.words if word not in (":", ",", "-")]
    if not words:
        return None
    if not markers.OPENING_CONDITIONS.isdisjoint(words[-2:]):
        last = _last_word(syntax, len(syntax))
        pronoun = Phrase("", syntax, (Span("", last, last + 1),))
        subject = pronoun if syntax.tags[last] == "PRP" else None
        return LeadIn(Stance().under(op.SUPPOSES), subject, takes_sentences=True)
    completed, verb = _with_a_verb(syntax), len(syntax)
    if continue_lead_in(completed, verb) or _continue_last_word(completed, verb):
        lead_in = _of_added_verb(scope, completed)
        # After "Remember:" the items are orders in their own right.
        return lead_in if lead_in.subject or lead_in.stance != Stance() else None
    return _of_the_following(scope)


def _last_word(syntax: Syntax, end: int) -> int:
    """Returns the position of the last word before `end`, not counting a colon."""
    return end - 2 if end > 1 and syntax.words[end - 1] == ":" else end - 1


def _of_added_verb(scope: Scope, completed: Syntax) -> LeadIn:
    verb, quoted = len(scope.syntax), dict(scope.quoted)
    if verb - 1 in quoted:
        quoted[verb] = quoted[verb - 1]
    completed_scope = Scope(completed, quoted, scope.lead_in, scope.in_contract)
    reading = completed_scope.of(verb)
    subject = scope.lead_in.subject if scope.lead_in else None
    if (noun := _subject_of(completed_scope, verb)) is not None:
        phrase = phrase_at(completed, noun)
        if not phrase.covers(completed, verb):
            subject = phrase._replace(syntax=scope.syntax)
    takes_sentences = completed.tags[verb] == _OF_A_SENTENCE
    return LeadIn(
        reading.stance, None if takes_sentences else subject, reading.modals, takes_sentences
    )


def _with_a_verb(syntax: Syntax) -> Syntax:
    """Returns a copy of a sentence with a verb added, which stands for any item."""
    sentence = replace(
        syntax.sentence,
        words=(*syntax.sentence.words, "act"),
        pos=(*syntax.tags, "VB"),
        heads=(*(head + 1 for head in syntax.heads), 0),
        relations=(*syntax.relations, "root"),
        text=syntax.text + " act",
        offsets=(*syntax.offsets, (len(syntax.text) + 1, len(syntax.text) + 4)),
    )
    return Syntax(sentence, syntax.number)


def _continue_last_word(syntax: Syntax, verb: int) -> bool:
    """Joins the added verb to the last word, in the form that this word asks for, if it can."""
    last = _last_word(syntax, verb)
    text = syntax.words[last]
    if (syntax.tags[last] == "PRP" or text in PARTIES) and syntax.relations[last] in (
        "root",
        "nsubj",
    ):
        tag, arc = "VBP", (last, verb, "nsubj")  # "Last year we:"
    elif text in markers.NOT:
        tag, arc = "VB", (last, verb, "advmod")  # "Never:"
    elif text == "that" and last > 0 and syntax.is_clause(last - 1):
        tag, arc = _OF_A_SENTENCE, (verb, last - 1, "ccomp")  # "Acme denies that:"
    elif _only_reports(syntax, last):
        tag, arc = _OF_A_SENTENCE, (verb, last, "ccomp")  # "She said:"
    elif syntax.tags[last] == "IN" and (clause := syntax.clause_around(last - 1)) != ROOT:
        tag, arc = "VBG", (verb, clause, "advcl")  # "Staff are responsible for:"
        syntax.attach(last, verb, "mark")
    elif syntax.is_clause(last) and look_up_gerund(syntax, last):
        tag, arc = "VBG", (verb, last, "xcomp")  # "We recommend:"
    elif syntax.is_clause(last) and look_up(governors.OF_AN_INFINITIVE, syntax, last):
        tag, arc = "VB", (verb, last, "xcomp")  # "The tenant agrees:"
    else:
        return False
    syntax.tags[verb] = tag
    syntax.attach(*arc)
    return True


def _only_reports(syntax: Syntax, word: int) -> bool:
    """True for "said:", and false for "agrees:" and "promises:", whose items start with "to"."""
    operator = look_up(governors.OF_AN_INFINITIVE, syntax, word)
    return is_reporting_verb(syntax, word) and operator in (None, op.SAYS, op.BELIEVES)


def _of_the_following(scope: Scope) -> LeadIn | None:
    """Reads "You must not do any of the following:" and "Prohibited uses include:"."""
    syntax = scope.syntax
    for word, text in enumerate(syntax.words):
        if text in markers.FORBIDDING and syntax.relations[word] in ("amod", "root"):
            return LeadIn(Stance().under(op.FORBIDS))
    for word in range(len(syntax)):
        if syntax.words[word] == "do" and word == _last_word(syntax, len(syntax)):
            above = word  # "What you must not do:"
        elif syntax.words[word] in ("following", "these", "below", "follows"):
            above = syntax.heads[word]
        else:
            continue
        verb = syntax.clause_around(above)
        if verb == ROOT:
            continue
        reading = scope.of(verb)
        if operator := look_up_gerund(syntax, verb):
            if (stance := reading.stance.under(operator)).is_rule and not operator.presupposes:
                return LeadIn(stance)
        elif syntax.lemma(verb) in markers.DOING and _rules_or_denies(reading.stance):
            subject = _subject_of(scope, verb)
            phrase = None if subject is None else phrase_at(syntax, subject)
            return LeadIn(reading.stance, phrase, reading.modals)
    return None


def _rules_or_denies(stance: Stance) -> bool:
    return stance.is_rule or stance.negated


def _subject_of(scope: Scope, verb: int) -> int | None:
    """Returns who would do a verb: its subject, or the object or subject of the verbs above it."""
    syntax = scope.syntax
    for word in syntax.way_up(verb):
        receiver = syntax.child(word, "iobj", "obj")
        is_of_object = word != verb and syntax.lemma(word) != "use"
        if is_of_object and receiver is not None and receiver not in syntax.way_up(verb):
            return receiver
        subject = scope.of(word).clause.subject
        if subject is not None:
            return None if syntax.words[subject] == "it" else subject
    return None
