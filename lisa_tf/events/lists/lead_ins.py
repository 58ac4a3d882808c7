"""Reads a lead-in, such as "The tenant shall not:", by completing it with a stand-in verb."""

from collections.abc import Mapping
from dataclasses import replace

from lisa_tf.corpus.tags import Span
from lisa_tf.events.lists.inline import continue_lead_in
from lisa_tf.events.phrases import Phrase, phrase_at
from lisa_tf.events.quotations import Quotation
from lisa_tf.events.sources import is_reporting_verb
from lisa_tf.events.status.lookup import look_up
from lisa_tf.events.status.reading import LeadIn
from lisa_tf.events.status.scope import Scope
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import governors, markers
from lisa_tf.events.words import operators as op
from lisa_tf.events.words.permission import PARTIES


def read_lead_in(scope: Scope) -> LeadIn | None:
    """Returns what a verb would get if it came at the end of a sentence, or `None` if nothing."""
    syntax = scope.syntax
    words = [word for word in syntax.words if word not in (":", ",", "-")]
    if not words:
        return None
    if not {"if", "unless"}.isdisjoint(words[-2:]):
        last = len(syntax) - 1 - (syntax.words[-1] == ":")
        pronoun = Phrase("", syntax, (Span("", last, last + 1),))
        is_pronoun = syntax.tags[last] == "PRP"
        return LeadIn(Stance().under(op.SUPPOSES), pronoun if is_pronoun else None, (), True)
    completed = _with_a_verb(syntax)
    verb = len(syntax)
    if not continue_lead_in(completed, verb) and not _continue_governor(completed, verb):
        return _of_the_following(scope)
    quoted: Mapping[int, Quotation] = scope.quoted
    if verb - 1 in quoted:
        quoted = {**quoted, verb: quoted[verb - 1]}
    completed_scope = Scope(completed, quoted, scope.lead_in, scope.in_contract)
    reading = completed_scope.of(verb)
    subject = _subject_of(completed_scope, verb)
    phrase = None if subject is None else phrase_at(completed, subject)._replace(syntax=syntax)
    if phrase and phrase.spans[0].end > verb:
        phrase = None
    inherited = scope.lead_in.subject if scope.lead_in else None
    takes_sentences = completed.tags[verb] == "VBZ"
    return LeadIn(reading.stance, phrase or inherited, reading.modals, takes_sentences)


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


def _continue_governor(syntax: Syntax, verb: int) -> bool:
    """Attaches the verb to a last word that governs it: "Acme denies that:", "We recommend:"."""
    last = verb - 1 - (syntax.words[verb - 1] == ":")
    # The verb's tag says what form the items take: VBZ is for whole sentences.
    is_subject = last >= 0 and (syntax.tags[last] == "PRP" or syntax.words[last] in PARTIES)
    if is_subject and syntax.relations[last] in ("root", "nsubj"):
        syntax.tags[verb] = "VBP"
        syntax.attach(last, verb, "nsubj")  # "Last year we:"
        return True
    if syntax.word_at(last) in ("never", "not"):
        syntax.attach(last, verb, "advmod")
        return True
    has_that = syntax.word_at(last) == "that"
    speaking = last - has_that
    if speaking >= 0 and (
        syntax.is_clause(speaking) if has_that else _only_reports(syntax, speaking)
    ):
        syntax.tags[verb] = "VBZ"
        syntax.attach(verb, speaking, "ccomp")
        return True
    if last < 0 or not syntax.is_clause(last):
        return False
    is_gerund = bool(look_up(governors.OF_A_GERUND_OR_NOUN, syntax, last))
    if is_gerund or look_up(governors.OF_AN_INFINITIVE, syntax, last):
        syntax.tags[verb] = "VBG" if is_gerund else "VB"
        syntax.attach(verb, last, "xcomp")
        return True
    return False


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
        if syntax.words[word] not in ("following", "these", "below", "follows"):
            continue
        verb = next((w for w in syntax.way_up(syntax.heads[word]) if syntax.is_clause(w)), ROOT)
        if verb == ROOT:
            continue
        reading = scope.of(verb)
        if operator := look_up(governors.OF_A_GERUND_OR_NOUN, syntax, verb):
            if (stance := reading.stance.under(operator)).is_rule and not operator.presupposes:
                return LeadIn(stance)
        elif reading.stance.is_rule and syntax.lemma(verb) in markers.DOING:
            subject = _subject_of(scope, verb)
            phrase = None if subject is None else phrase_at(syntax, subject)
            return LeadIn(reading.stance, phrase, reading.modals)
    return None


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
