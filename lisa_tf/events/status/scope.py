"""Passes a stance down a sentence's tree, from its root to each event.

A word is read in three steps. The word above hands it a stance. The clause's mood and adverbs set
that in a context: a question, an order, a condition, a report. Then its modal and its negation
apply.
"""

from collections.abc import Mapping

from lisa_tf.events.quotations import Quotation
from lisa_tf.events.sources import is_disclaimer, is_writer, speaker_of
from lisa_tf.events.status import embedding
from lisa_tf.events.status.captions import under_caption
from lisa_tf.events.status.clauses import Clause, is_inverted, read_clause
from lisa_tf.events.status.complements import calls_it_false, is_denied, over_complement, over_noun
from lisa_tf.events.status.lookup import subordinator
from lisa_tf.events.status.modals import modal_of, modal_verb
from lisa_tf.events.status.moods import follows_from_order, in_mood
from lisa_tf.events.status.negation import is_negative
from lisa_tf.events.status.own_operators import conditions_of, modified, with_own_operators
from lisa_tf.events.status.reading import LeadIn, Reading
from lisa_tf.events.status.senses import of_idiom, sense_in_context
from lisa_tf.events.status.stance import Operator, Stance
from lisa_tf.events.tree_queries import ROOT, Syntax
from lisa_tf.events.words import markers
from lisa_tf.events.words import operators as op

_MAIN_CLAUSES = ("root", "parataxis", "list", "discourse", "dep", "appos", "vocative", "")
_RELATIVES = ("acl:relcl", "advcl:relcl", "amod", "compound")


class Scope:
    """Reads the words of one sentence.

    Args:
        quoted: The quotation that each quoted word is in.
        lead_in: That of the list, if the sentence starts an item.
        in_contract: The document sets out rules, and so "may" is likely to give permission.
        is_label: The sentence is a heading or an item of a list, and so may only name a topic.
    """

    def __init__(
        self,
        syntax: Syntax,
        quoted: Mapping[int, Quotation],
        lead_in: LeadIn | None = None,
        in_contract: bool = False,
        is_label: bool = False,
    ) -> None:
        self.syntax, self.quoted, self.lead_in = syntax, quoted, lead_in
        self.in_contract, self.is_label = in_contract, is_label
        self._readings: dict[int, Reading] = {}

    def of(self, word: int) -> Reading:
        """Returns a word's reading, having first read the words above it."""
        unread, above = [], word
        while above != ROOT and above not in self._readings:
            unread.append(above)
            previous = self.syntax.previous_conjunct(above)
            above = self.syntax.heads[above] if previous is None else previous
        for below in reversed(unread):
            self._readings[below] = self._read(below)
        return self._readings[word]

    def of_event(self, predicate: int, clause: int) -> tuple[Stance, tuple[str, ...]]:
        """Returns the stance and the modals of an event, given the head of its clause."""
        syntax, reading = self.syntax, self.of(clause)
        has_two_subjects = bool(syntax.children(clause, "nsubj:outer", "csubj:outer"))
        if has_two_subjects and predicate == syntax.child(clause, "cop"):
            # In "the trouble is that it does not fit", "is" stands above the negation.
            return reading.handed.negate(syntax.word_at(predicate + 1) in markers.NOT), ()
        is_described = syntax.kinds[predicate] == "noun" and syntax.children(predicate, "amod")
        if is_described and reading.clause.has_not and syntax.children(predicate, "cop"):
            return reading.stance.under(op.ACCOMPANIES), ()  # "It was not an easy victory."
        return reading.stance, reading.modals

    def _read(self, word: int) -> Reading:
        """A word is a noun, a further conjunct, a main clause, or a clause below another word."""
        syntax = self.syntax
        before = syntax.previous_conjunct(word)
        previous = None if before is None else self._readings[before]
        joined = previous if previous and not previous.is_noun else None
        clause = read_clause(syntax, word, joined and joined.clause)
        first = syntax.first_conjunct(word)
        governor, relation = syntax.heads[first], syntax.relations[first]
        if governor != ROOT and not joined and self._is_noun(word, relation):
            return self._read_noun(clause, governor, relation)
        leaves_quotation = joined and first in self.quoted and word not in self.quoted
        if leaves_quotation or is_disclaimer(syntax, word):
            reading = self._read_main(clause, ROOT)  # "Go," she said, and left.
        elif joined and subordinator(syntax, word) in ("", "to", "that"):
            reading = self._read_conjunct(clause, joined)
        elif self._is_main(clause, governor, relation):
            reading = self._read_main(clause, governor)
        else:
            handed = self._in_quotation(word, self._hand_down(clause, governor, relation))
            modals: tuple[str, ...] = ()
            if relation == "xcomp" and (verb := modal_verb(syntax, governor)):
                modals = (*self._readings[governor].modals, verb)
            reading = Reading(clause, handed, handed, handed, modals)
        return with_own_operators(syntax, reading, self.in_contract)

    def _is_noun(self, word: int, relation: str) -> bool:
        is_predicative = relation in ("xcomp", "ccomp", "advcl", "acl", *_RELATIVES[:3])
        return not (is_predicative or self.syntax.is_clause(word))

    def _is_main(self, clause: Clause, governor: int, relation: str) -> bool:
        if governor == ROOT or relation in _MAIN_CLAUSES:
            return True
        quotation = self.quoted.get(clause.word)
        if quotation is self.quoted.get(governor) or clause.form not in ("finite", "bare"):
            return False
        # A whole quoted clause is a main clause, and so is the "he said" that follows one.
        start = self.syntax.subtree(clause.word).start
        return relation in ("ccomp", "conj", "xcomp") and self.quoted.get(start) is quotation

    def _read_main(self, clause: Clause, governor: int) -> Reading:
        word, lead_in = clause.word, self.lead_in
        if lead_in and _is_item(self.syntax, clause, lead_in):
            stance = lead_in.stance
            own = in_mood(self.syntax, clause, stance) if lead_in.takes_sentences else stance
            return Reading(clause, stance, own, stance, lead_in.modals, lead_in=lead_in)
        handed = Stance()
        if governor != ROOT and self.quoted.get(word) is self.quoted.get(governor):
            handed = self._readings[governor].handed.granted()
        handed = self._in_quotation(word, under_caption(self.syntax, word, handed))
        is_a_topic = clause.subject is None and clause.form in ("gerund", "verbless")
        if self.is_label and is_a_topic and governor == ROOT:
            topic = handed.under(op.CONSIDERS)  # "Closing your account"
            return Reading(clause, handed, topic, handed, is_main=True)
        return Reading(clause, handed, in_mood(self.syntax, clause, handed), handed, is_main=True)

    def _read_conjunct(self, clause: Clause, previous: Reading) -> Reading:
        """Without a subject of its own, a conjunct has all the context of the one before it."""
        if clause.subject == previous.clause.subject:
            modals = previous.modals
            if modal_of(self.syntax, previous.clause):
                modals = modals[:-1]  # If the auxiliary is shared, it is found again.
            context = self._in_quotation(clause.word, previous.context)
            return previous._replace(clause=clause, context=context, modals=modals)
        # With a subject of its own, it shares only what came before the first clause.
        context, first = self._in_quotation(clause.word, previous.handed), previous.clause.word
        if "but" not in self.syntax.child_words(clause.word, "cc"):
            is_dependent = any(c < first for c in conditions_of(self.syntax, first)) or (
                previous.is_main and follows_from_order(self.syntax, clause, previous.clause)
            )
            context = context._replace(is_dependent=is_dependent or context.is_dependent)
        if previous.context.source and not context.source:
            context = context._replace(is_reported=True, source=previous.context.source)
        own = in_mood(self.syntax, clause, context) if previous.is_main else context
        return Reading(clause, context, own, context, is_main=previous.is_main)

    def _hand_down(self, clause: Clause, governor: int, relation: str) -> Stance:
        syntax, above = self.syntax, self._readings[governor]
        if idiom := of_idiom(syntax, above, clause):
            return idiom
        describes = relation == "acl" and not syntax.children(clause.word, "mark", "nsubj")
        if relation in _RELATIVES or describes:
            outer = above.handed if above.is_noun else above.stance
            return embedding.of_relative(syntax, clause, governor, outer)
        if relation == "xcomp" and (verb := modal_verb(syntax, governor)):
            return self._under(markers.MODALS[verb], above)
        if relation == "acl" and clause.form == "finite":
            if is_denied(syntax, governor):
                return self._under(op.DENIES, self._readings[syntax.heads[governor]])
            if (verdict := calls_it_false(syntax, governor)) is not None:
                return self._under(op.IMPLIES_NOT, self.of(verdict))
        if operator := over_complement(syntax, governor, clause, relation):
            return self._under(operator, above)
        return embedding.of_adverbial(syntax, clause, above.stance, self._is_past(above))

    def _under(self, operator: Operator, governor: Reading) -> Stance:
        """Applies a word's operator, in the sense that the word's tense and subject select."""
        operator = sense_in_context(self.syntax, operator, governor, self._is_past(governor))
        source = None
        if operator.has_source:
            source = speaker_of(self.syntax, governor.clause.word, governor.clause.subject)
        if source and source.text().lower() in markers.NO_SOURCES:
            source = None
        if source and operator.of_writer and is_writer(source):
            operator, source = operator.of_writer, None
        return governor.stance.under(operator, source)

    def _is_past(self, reading: Reading) -> bool:
        """A clause with no tense of its own has that of the clause above."""
        for word in self.syntax.way_up(reading.clause.word):
            if (clause := self._readings[word].clause).form == "finite":
                return clause.is_past
        return False

    def _read_noun(self, clause: Clause, governor: int, relation: str) -> Reading:
        syntax, noun, above = self.syntax, clause.word, self._readings[governor]
        if operator := over_noun(syntax, governor, noun, relation):
            stance = self._under(operator, above)
        else:
            stance = embedding.of_noun(syntax, noun, governor, relation, above.stance)
        if is_negative(syntax, noun) or is_negative(syntax, syntax.first_conjunct(noun)):
            if not above.clause.is_negated or above.is_noun:
                stance = stance.granted().negate()
            elif not (operator and stance.negated):
                stance = above.stance  # The noun's "no" is also its clause's, and counts once.
        stance = self._in_quotation(noun, modified(syntax, noun, "amod", stance))
        outer = above.handed if above.is_noun else above.stance
        if outer.source and outer.source.covers(syntax, noun):
            outer = self._in_quotation(noun, Stance())  # It is the writer who describes the source.
        return Reading(clause, outer, stance, stance, is_noun=True)

    def _in_quotation(self, word: int, stance: Stance) -> Stance:
        quotation = self.quoted.get(word)
        if quotation is None or stance.source:
            return stance
        return stance._replace(is_reported=True, source=quotation.speaker)


def _is_item(syntax: Syntax, clause: Clause, lead_in: LeadIn) -> bool:
    """Whether a clause continues its list's lead-in, and is no sentence of its own."""
    if lead_in.takes_sentences:
        return True
    if clause.subject is not None or is_inverted(syntax, clause):
        return False
    if clause.is_past and lead_in.stance.mode == "possible":
        return False  # "Changes include: Added a menu."
    return not (lead_in.stance.is_rule and "do" in syntax.child_words(clause.word, "aux"))
