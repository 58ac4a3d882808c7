"""From a sentence's frames to its events: auxiliaries go, and helpers join what they help."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import Span, argument_spans, is_core, kind_of, long_spelling
from lisa_tf.events.tree_queries import Syntax

_AUXILIARIES = ("be.03", "have.01", "do.01", "get.24", "become.03")
_MODAL_VERBS = ("have.02", "go.04")  # "has to", "is going to"
_NAMES = ("noun", "adjective")
_LINKS = ("ARGM-LVB", "ARGM-PRR")


class Argument(NamedTuple):
    """A role, and its words: one span, or more if something interrupts it."""

    role: str
    spans: list[Span]


@dataclass
class Draft:
    """An event, before it is a row.

    Attributes:
        frame: The frame that names it.
        within: The number of the event in whose argument it stands.
    """

    frame: Frame
    arguments: list[Argument] = field(default_factory=list)
    within: int | None = None

    def spans(self, *roles: str) -> list[Span]:
        """Returns the spans of these roles; by default, of all."""
        return [s for role, spans in self.arguments if not roles or role in roles for s in spans]


def draft_events(sentence: Sentence, syntax: Syntax) -> list[Draft]:
    """Returns a sentence's events, in the order of their predicates."""
    drafts = {f.predicate: Draft(f, _arguments_of(f, syntax)) for f in sentence.frames or ()}
    for word in [word for word, draft in drafts.items() if draft.frame.roleset in _MODAL_VERBS]:
        modal = drafts.pop(word)
        modal.arguments.append(Argument("ARGM-MOD", [Span("ARGM-MOD", word, word + 1)]))
        for verb in drafts.keys() & syntax.children(word, "xcomp"):
            _join(drafts[verb], modal)
    modals = {span.start for draft in drafts.values() for span in draft.spans("ARGM-MOD")}
    for word, draft in list(drafts.items()):
        if word in modals or _is_auxiliary(draft, syntax):
            del drafts[word]
    for word, helper in list(drafts.items()):
        if main := _helped_by(helper, drafts, syntax):
            _join(main, drafts.pop(word))
    # A noun or an adjective with no arguments says nothing of who did what.
    events = [d for w, d in drafts.items() if d.arguments or kind_of(syntax.tags[w]) not in _NAMES]
    for number, event in enumerate(events):
        event.within = _find_outer(number, events, syntax)
    return events


def _arguments_of(frame: Frame, syntax: Syntax) -> list[Argument]:
    spans = [span._replace(role=long_spelling(span.role)) for span in argument_spans(frame.tags)]
    roles = {span.role for span in spans}
    arguments: list[Argument] = []
    for span in spans:
        prefix, role = re.fullmatch(r"([CR]-)?(.*?)(?:-DSP)?", span.role).groups()  # type: ignore[union-attr]
        if prefix == "R-" and role in roles:
            continue
        earlier = [argument for argument in arguments if argument.role == role]
        if prefix == "C-" and earlier:
            earlier[-1].spans.append(span)
            continue
        span = syntax.referent(span, frame.predicate)
        if role == "ARG0" and syntax.words[span.start] == "by" and span.end > span.start + 1:
            span = span._replace(start=span.start + 1)
        arguments.append(Argument(role, [span]))
    return arguments


def _is_auxiliary(draft: Draft, syntax: Syntax) -> bool:
    word = draft.frame.predicate
    looks_so = syntax.relations[word].startswith("aux") or syntax.tags[word] == "MD"
    has_participants = any(is_core(role) for role, _ in draft.arguments)
    return draft.frame.roleset in _AUXILIARIES or (looks_so and not has_participants)


def _helped_by(helper: Draft, drafts: dict[int, Draft], syntax: Syntax) -> Draft | None:
    """Returns the noun of a light verb, or the adjective of a copula."""
    word = helper.frame.predicate
    heads = [syntax.head_of(span) for span in helper.spans("ARGM-PRR")]
    heads += [w for w, d in drafts.items() if any(s.start == word for s in d.spans("ARGM-LVB"))]
    if helper.frame.roleset == "be.01" or syntax.relations[word] == "cop":
        complements = map(syntax.head_of, helper.spans("ARG2"))
        heads += [head for head in complements if kind_of(syntax.tags[head]) == "adjective"]
    main = next((drafts[head] for head in heads if head in drafts), None)
    if main and not main.spans("ARGM-LVB", "ARGM-PRR") and not helper.spans("ARGM-PRR"):
        # "It is not cold and wet" speaks of both.
        for other in syntax.children(main.frame.predicate, "conj"):
            inside = any(s.start <= other < s.end for s in helper.spans("ARG2"))
            if inside and other in drafts and kind_of(syntax.tags[other]) == "adjective":
                _join(drafts[other], helper)
    return main


def _join(main: Draft, helper: Draft) -> None:
    """Gives `main` each of the helper's arguments that says something new."""
    own = [argument for argument in main.arguments if argument.role not in _LINKS]
    taken = {w for _, spans in own for s in spans for w in range(s.start, s.end)}
    taken.add(main.frame.predicate)
    filled = {role for role, _ in own if is_core(role)} | set(_LINKS)
    new = [
        Argument(role, spans)
        for role, spans in helper.arguments
        if role not in filled and taken.isdisjoint(w for s in spans for w in range(s.start, s.end))
    ]
    main.arguments = sorted(own + new, key=lambda argument: argument.spans[0].start)


def _find_outer(number: int, events: list[Draft], syntax: Syntax) -> int | None:
    """Returns the event with the smallest argument around this one."""
    word = events[number].frame.predicate
    around = [
        (span.end - span.start, outer, span)
        for outer, event in enumerate(events)
        for span in event.spans()
        if span.start <= word < span.end
    ]
    for _, outer, span in sorted(around):
        # "the man who left" takes the leaving for granted.
        if not (syntax.modifies_a_noun(word, span) or _leads_to(outer, number, events)):
            return outer
    return None


def _leads_to(start: int | None, goal: int, events: list[Draft]) -> bool:
    while start is not None and start != goal:
        start = events[start].within
    return start == goal
