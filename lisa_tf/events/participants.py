"""Adds the participants that a reader takes from the context, and that frames often leave out."""

from collections.abc import Sequence

from lisa_tf.corpus.tags import is_core
from lisa_tf.documents.english import function_of, needs_an_object
from lisa_tf.events.drafts import Draft
from lisa_tf.events.phrases import Phrase, phrase_at
from lisa_tf.events.status.embedding import governs_an_event
from lisa_tf.events.status.scope import Scope
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import nouns

_BETWEEN_VERBS = ("cc", "punct", "aux", "advmod", "compound:prt", "mark", "conj", "cc:preconj")
# After these it is the object that acts: "fined Acme for dumping", "kept him from leaving".
_OF_THE_OBJECT = ("for", "from", "of", "into", "against", "with")


def complete_participants(drafts: Sequence[Draft], scope: Scope) -> None:
    """Changes the drafts of one sentence in place."""
    verbs = {
        d.frame.predicate: d for d in drafts if scope.syntax.kinds[d.frame.predicate] == "verb"
    }
    for draft in drafts:
        if draft.frame.predicate in verbs:
            _choose_patient(draft)
        elif not (draft.agent or draft.patient):
            _describe_subject(draft)
    for draft in verbs.values():
        _share_subject(draft, verbs, scope)
    # From right to left, so that "designs, builds and sells boats" passes the boats along.
    for draft in reversed(verbs.values()):
        _share_object(draft, verbs)


def _choose_patient(draft: Draft) -> None:
    """With no ARG1, the role of the direct object or the passive subject is the patient."""
    syntax, verb = draft.syntax, draft.frame.predicate
    if draft.patient or syntax.relations[verb] == "cop":
        return
    for argument in draft.arguments:
        if not is_core(argument.role) or argument.role == "ARG0":
            continue
        span = argument.spans[0]
        head = syntax.head_of(span)
        if syntax.tags[span.start] in ("IN", "TO", "ADP") or syntax.is_clause(head):
            continue
        is_object = syntax.relations[head] in ("obj", "iobj") and head > verb
        # Before the verb it is a passive subject, or a relative clause's noun: "the cat we fed".
        if is_object or (head < verb and (syntax.is_passive(verb) or draft.agent)):
            draft.patient_role = argument.role
            return


def _describe_subject(draft: Draft) -> None:
    """Makes the subject of "the maps are available" the patient, whatever its role in the frame."""
    syntax, word = draft.syntax, draft.frame.predicate
    subject = syntax.child(word, "nsubj")
    if syntax.kinds[word] != "adjective" or subject is None:
        return
    roles = [argument.role for argument in draft.arguments if argument.covers(syntax, subject)]
    if not roles:
        draft.arguments.insert(0, phrase_at(syntax, subject, draft.patient_role))
    elif is_core(roles[0]):
        draft.patient_role = roles[0]


def _share_subject(draft: Draft, verbs: dict[int, Draft], scope: Scope) -> None:
    syntax, verb = draft.syntax, draft.frame.predicate
    if syntax.child(draft.clause, "nsubj", "nsubj:pass", "expl") is not None:
        subject = _lost_subject(draft)
    else:
        subject = _understood_subject(draft, verbs, scope)
    if subject is None:
        return
    head = subject.syntax.head_of(subject.spans[0])
    if any(argument.covers(subject.syntax, head) for argument in draft.arguments):
        return
    roleset = draft.frame.roleset
    has_no_agent = function_of(roleset, 1) is not None and function_of(roleset, 0) is None
    is_acted_on = has_no_agent or syntax.is_passive(verb) or syntax.relations[verb] == "cop"
    role = draft.patient_role if is_acted_on else "ARG0"
    if draft.argument(role) is None:
        draft.arguments.insert(0, subject._replace(role=role))


def _lost_subject(draft: Draft) -> Phrase | None:
    """Returns the subject in the tree, which frames miss across "shall not: (a)"."""
    syntax, subject = draft.syntax, draft.syntax.child(draft.clause, "nsubj")
    if subject is None or {":", ")"}.isdisjoint(syntax.words[subject : draft.clause]):
        return None
    return phrase_at(syntax, subject)


def _understood_subject(draft: Draft, verbs: dict[int, Draft], scope: Scope) -> Phrase | None:
    """Returns the subject of a second verb, of a list's item, or of a clause with no tense."""
    syntax, reading = draft.syntax, scope.of(draft.clause)
    if reading.lead_in:
        return reading.lead_in.subject
    first = syntax.first_conjunct(draft.clause)
    if reading.clause.subject is not None:
        return _as_in_frames(syntax, reading.clause.subject, verbs.get(first))
    if first != draft.clause and first in verbs and verbs[first].agent:
        return verbs[first].agent if reading.clause.is_shared else None
    above, relation, form = syntax.heads[first], syntax.relations[first], reading.clause.form
    if above == ROOT or syntax.words[first] in nouns.LIKE_PREPOSITIONS:
        return None
    if relation == "acl" and syntax.marks(first):
        return _holder(above, verbs, scope)
    if relation == "advcl" and form == "infinitive":
        # A purpose is the agent's, unless that is a cause such as "from therapy".
        agent = verbs[above].agent if above in verbs else None
        return agent if agent and agent.syntax.tags[agent.spans[0].start] != "IN" else None
    is_item = relation == "xcomp" and not {":", ")"}.isdisjoint(syntax.words[above:first])
    if not (is_item or (relation == "advcl" and form in ("gerund", "bare"))):
        return None
    receiver = _receiver(syntax, above, first)
    is_helped = syntax.introducer(first) == "in" and syntax.lemma(above) in nouns.HELPING
    is_of_object = is_item or is_helped or syntax.introducer(first) in _OF_THE_OBJECT
    if is_of_object and receiver is not None:
        # "Uses a knife for cutting" does not say that the knife cuts.
        is_tool = syntax.introducer(first) == "for" and syntax.lemma(above) in ("use", "have")
        return None if is_tool else _as_in_frames(syntax, receiver, verbs.get(above))
    if syntax.is_passive(above) and first > above and not is_of_object:
        return None  # "The data were gathered using a survey."
    return _subject_of(above, verbs, scope)


def _receiver(syntax: Syntax, verb: int, clause: int) -> int | None:
    """Returns a verb's object, or the noun of "shouted at him", if it comes before a clause."""
    for noun in syntax.children(verb, "obj", "iobj", "obl"):
        if syntax.relations[noun] != "obl":
            return noun
        is_someone = syntax.tags[noun] in ("PRP", "NNP") or syntax.is_argument(noun, verb)
        if syntax.introducer(noun) in ("at", "against") and is_someone and noun < clause:
            return noun
    return None


def _holder(noun: int, verbs: dict[int, Draft], scope: Scope) -> Phrase | None:
    """Returns who would act in "we reserve the right to" or "this gives you the right to"."""
    syntax = scope.syntax
    verb = syntax.heads[noun]
    if verb == ROOT or syntax.relations[noun] != "obj" or not governs_an_event(syntax, noun):
        return None
    if (receiver := syntax.child(verb, "iobj")) is not None:
        return _as_in_frames(syntax, receiver, verbs.get(verb))
    is_held = syntax.lemma(verb) in nouns.HAVING or syntax.is_passive(verb)
    return _subject_of(verb, verbs, scope) if is_held else None


def _subject_of(clause: int, verbs: dict[int, Draft], scope: Scope) -> Phrase | None:
    """Returns a clause's subject, unless that is an empty "it" or "there", or itself a clause."""
    syntax, subject = scope.syntax, scope.of(clause).clause.subject
    if subject is None:
        return verbs[clause].agent if clause in verbs else None
    if syntax.relations[subject] not in ("nsubj", "nsubj:pass") or syntax.children(clause, "expl"):
        return None
    return _as_in_frames(syntax, subject, verbs.get(clause))


def _as_in_frames(syntax: Syntax, noun: int, draft: Draft | None) -> Phrase:
    """Returns a noun's phrase as another verb's frame has it, or else as the tree has it."""
    for argument in draft.arguments if draft else ():
        is_whole = len(argument.spans) == 1 and argument.syntax is syntax
        if is_whole and syntax.head_of(argument.spans[0]) == noun and not syntax.marks(noun):
            return argument
    return phrase_at(syntax, noun)


def _share_object(draft: Draft, verbs: dict[int, Draft]) -> None:
    """Gives the object of "repair and return your watch" to the first verb too, and vice versa."""
    syntax, verb = draft.syntax, draft.frame.predicate
    before = syntax.previous_conjunct(verb)
    earlier = None if before is None else verbs.get(before)
    if earlier is None or syntax.is_passive(verb) or syntax.is_passive(earlier.frame.predicate):
        return
    between = range(earlier.frame.predicate + 1, verb)
    if any(syntax.relations[word] not in _BETWEEN_VERBS for word in between):
        return
    taker, giver = (earlier, draft) if draft.patient else (draft, earlier)
    patient = giver.patient
    if patient is None or patient.syntax is not syntax or patient.spans[0].start < verb:
        return
    noun = syntax.head_of(patient.spans[0])
    if taker.patient or syntax.relations[noun] != "obj":
        return
    # The parser marks a shared object by giving it to the first verb. Otherwise the first verb
    # must be one that cannot stand alone, as those of "sat and read a book" can.
    lemma = syntax.lemma(taker.frame.predicate)
    is_marked = syntax.heads[noun] == syntax.first_conjunct(verb)
    is_transitive = needs_an_object(lemma) and lemma not in nouns.OFTEN_WITHOUT_AN_OBJECT
    if is_marked or is_transitive or lemma in nouns.SHARING_AN_OBJECT:
        taker.arguments.append(patient._replace(role=taker.patient_role))
