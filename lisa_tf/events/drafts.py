"""From a sentence's frames to its events: auxiliaries go, and helpers join what they help."""

from dataclasses import dataclass, field

from lisa_tf.corpus.sentence import Frame
from lisa_tf.corpus.tags import Span, is_core
from lisa_tf.events.nouns import is_subject_of_a_rule, names_an_event
from lisa_tf.events.phrases import Phrase, referent
from lisa_tf.events.sources import bare_agent
from lisa_tf.events.status.modals import modal_verb
from lisa_tf.events.status.stance import Stance
from lisa_tf.events.tree_queries import Syntax

_AUXILIARIES = ("be.03", "have.01", "do.01", "get.24", "become.03")
_LINKS = ("ARGM-LVB", "ARGM-PRR")
_OF_A_NOUN = ("acl:relcl", "amod", "compound")


@dataclass
class Draft:
    """An event, before it is a row.

    Attributes:
        syntax: Its sentence.
        frame: The frame that names it.
        clause: The word whose negation and status it has. For "took a walk" that is "took".
        patient_role: The role that fills the `patient` column.
        within: The number, in its sentence, of the event in whose argument it stands.
    """

    syntax: Syntax
    frame: Frame
    clause: int
    arguments: list[Phrase] = field(default_factory=list)
    patient_role: str = "ARG1"
    within: int | None = None
    stance: Stance = field(default_factory=Stance)
    modals: tuple[str, ...] = ()

    @property
    def agent(self) -> Phrase | None:
        """Who acts."""
        return self.argument("ARG0")

    @property
    def patient(self) -> Phrase | None:
        """Who or what is acted on."""
        return self.argument(self.patient_role)

    def argument(self, role: str) -> Phrase | None:
        """Returns the first argument with a role."""
        return next((argument for argument in self.arguments if argument.role == role), None)

    def spans(self, *roles: str) -> list[Span]:
        """Returns the spans of these roles; by default, of all."""
        return [s for a in self.arguments if not roles or a.role in roles for s in a.spans]


def draft_events(syntax: Syntax) -> list[Draft]:
    """Returns a sentence's events, in the order of their predicates."""
    drafts = {
        word: Draft(syntax, frame, syntax.clause_of(word), _arguments_of(syntax, word))
        for word, frame in syntax.frames.items()
        if frame.roleset not in _AUXILIARIES or modal_verb(syntax, word)
    }
    for word in [word for word in drafts if modal_verb(syntax, word)]:
        modal = drafts.pop(word)
        modal.arguments = [a for a in modal.arguments if not is_core(a.role)]
        modal.arguments.append(Phrase("ARGM-MOD", syntax, (Span("ARGM-MOD", word, word + 1),)))
        for verb in drafts.keys() & syntax.children(word, "xcomp"):
            _join(drafts[verb], modal)
    modals = {span.start for draft in drafts.values() for span in draft.spans("ARGM-MOD")}
    for word, draft in list(drafts.items()):
        if word in modals or _is_auxiliary(draft):
            del drafts[word]
    for word, helper in list(drafts.items()):
        if main := _helped_by(helper, drafts):
            _join(main, drafts.pop(word))
            main.clause = helper.clause
        elif helper.spans("ARGM-PRR"):
            _make_a_full_verb(helper)
    events = [draft for draft in drafts.values() if _is_an_event(draft)]
    for number, event in enumerate(events):
        event.within = _find_outer(number, events)
    return events


def _arguments_of(syntax: Syntax, predicate: int) -> list[Phrase]:
    """Joins the parts of an interrupted argument, and resolves relative pronouns."""
    spans = syntax.roles[predicate]
    roles = {span.role for span in spans}
    arguments: list[Phrase] = []
    for span in spans:
        prefix = span.role[:2] if span.role.startswith(("C-", "R-")) else ""
        role = span.role.removeprefix(prefix).removesuffix("-DSP")
        # The "'s" of "let's" names nobody.
        if (prefix == "R-" and role in roles) or syntax.words[span.start : span.end] == ["'s"]:
            continue
        earlier = [n for n, other in enumerate(arguments) if prefix == "C-" and other.role == role]
        if earlier:
            whole = arguments[earlier[-1]]
            arguments[earlier[-1]] = whole._replace(spans=(*whole.spans, span))
            continue
        span = referent(syntax, span, predicate)
        arguments.append(
            Phrase(role, syntax, (bare_agent(syntax, span) if role == "ARG0" else span,))
        )
    return arguments


def _is_auxiliary(draft: Draft) -> bool:
    syntax, word = draft.syntax, draft.frame.predicate
    if _only_sets_the_mood(syntax, word):
        return True
    if not (syntax.relations[word].startswith("aux") or syntax.tags[word] == "MD"):
        return draft.frame.roleset in ("have.02", "go.04")
    return syntax.words[word] == "need" or not any(is_core(a.role) for a in draft.arguments)


def _only_sets_the_mood(syntax: Syntax, verb: int) -> bool:
    """Whether a verb is that of "let's go", "let us go" or "has yet to go"."""
    following = syntax.words[verb + 1 : verb + 3]
    if syntax.words[verb] == "let" and not syntax.children(verb, "nsubj", "aux", "mark"):
        return following[:1] in (["'s"], ["us"]) and following != ["us", "know"]
    return following == ["yet", "to"]


def _is_an_event(draft: Draft) -> bool:
    word = draft.frame.predicate
    kind = draft.syntax.kinds[word]
    if draft.syntax.tags[word] == "VB" and draft.syntax.relations[word] == "compound":
        return False  # "sign-up lists"
    if kind not in ("noun", "adjective") or draft.syntax.kinds[draft.clause] == "verb":
        return True
    # With no arguments it says nothing of who did what, except in "be careful" and "no smoking".
    if kind == "adjective":
        return bool(draft.arguments or draft.syntax.children(word, "cop"))
    if not draft.arguments:
        return is_subject_of_a_rule(draft.syntax, word)
    return names_an_event(draft.syntax, word)


def _helped_by(helper: Draft, drafts: dict[int, Draft]) -> Draft | None:
    """Returns the noun of a light verb, or the adjective of a copula."""
    syntax, word = helper.syntax, helper.frame.predicate
    heads = [syntax.head_of(span) for span in helper.spans("ARGM-PRR")]
    heads += [w for w, d in drafts.items() if any(s.start == word for s in d.spans("ARGM-LVB"))]
    if helper.frame.roleset == "be.01" or syntax.relations[word] == "cop":
        complements = map(syntax.head_of, helper.spans("ARG2"))
        heads += [head for head in complements if syntax.kinds[head] == "adjective"]
    main = next((drafts[head] for head in heads if head in drafts), None)
    if main and not main.spans("ARGM-LVB", "ARGM-PRR") and not helper.spans("ARGM-PRR"):
        # "It is not cold and wet" speaks of both.
        for other in syntax.children(main.frame.predicate, "conj"):
            inside = any(s.start <= other < s.end for s in helper.spans("ARG2"))
            if inside and other in drafts and syntax.kinds[other] == "adjective":
                _join(drafts[other], helper)
    return main


def _make_a_full_verb(verb: Draft) -> None:
    """A light verb leaves its participants to its noun's frame. Without one, it takes them."""
    syntax = verb.syntax
    if any(is_core(argument.role) for argument in verb.arguments):
        return
    own = [a._replace(role="ARG1") if a.role == "ARGM-PRR" else a for a in verb.arguments]
    for subject in syntax.children(verb.frame.predicate, "nsubj")[:1]:
        _, start, end = syntax.subtree(subject)
        span = referent(syntax, Span("ARG0", start, end), verb.frame.predicate)
        own.insert(0, Phrase("ARG0", syntax, (span,)))
    verb.arguments = own


def _join(main: Draft, helper: Draft) -> None:
    """Gives `main` each of the helper's arguments that says something new."""
    own = [argument for argument in main.arguments if argument.role not in _LINKS]
    taken = {word for argument in own for word in _words_of(argument)} | {main.frame.predicate}
    filled = {argument.role for argument in own if is_core(argument.role)} | set(_LINKS)
    new = [a for a in helper.arguments if a.role not in filled and taken.isdisjoint(_words_of(a))]
    main.arguments = sorted(own + new, key=lambda argument: argument.spans[0].start)


def _words_of(argument: Phrase) -> list[int]:
    return [word for span in argument.spans for word in range(span.start, span.end)]


def _find_outer(number: int, events: list[Draft]) -> int | None:
    """Returns the event with the smallest argument around this one."""
    syntax, word = events[number].syntax, events[number].frame.predicate
    around = [
        (span.end - span.start, outer, span)
        for outer, event in enumerate(events)
        for argument in event.arguments
        for span in argument.spans
        if span.start <= word < span.end
    ]
    for _, outer, span in sorted(around):
        # "the man who left" takes the leaving for granted.
        if not (_describes_a_noun(syntax, word, span) or _leads_to(outer, number, events)):
            return outer
    return None


def _describes_a_noun(syntax: Syntax, word: int, span: Span) -> bool:
    """Whether, within `span`, a word is in a relative clause or modifies a noun."""
    inside = range(span.start, span.end)
    for step in syntax.way_up(word):
        if step in inside and syntax.heads[step] in inside:
            relation = syntax.relations[step]
            is_reduced = relation == "acl" and not syntax.children(step, "mark", "nsubj")
            if is_reduced or relation in _OF_A_NOUN:
                return True
    return False


def _leads_to(start: int | None, goal: int, events: list[Draft]) -> bool:
    while start is not None and start != goal:
        start = events[start].within
    return start == goal
