"""Finds who says or believes something."""

from lisa_tf.corpus.tags import Span
from lisa_tf.events.phrases import Phrase, phrase_at, referent
from lisa_tf.events.status.lookup import look_up
from lisa_tf.events.tree_queries import Syntax
from lisa_tf.events.words import governors, markers


def is_reporting_verb(syntax: Syntax, word: int) -> bool:
    """Whether a word is a verb of saying, asking or believing."""
    if syntax.kinds[word] != "verb":
        return False
    operator = look_up(governors.OF_A_CLAUSE, syntax, word)
    return bool(operator and (operator.has_source or operator.mode == "asked"))


def speaker_of(syntax: Syntax, governor: int, subject: int | None) -> Phrase | None:
    """Returns who does the saying or believing that a word names, if the sentence tells."""
    for span in syntax.roles.get(governor, ()):
        if span.role == "ARG0":
            agent = bare_agent(syntax, referent(syntax, span, governor))
            if syntax.tags[agent.end - 1] == "POS" and agent.end > agent.start + 1:
                agent = agent._replace(end=agent.end - 1)  # "Acme's claim"
            return Phrase("source", syntax, (agent,))
    if syntax.kinds[governor] == "noun":
        subject = syntax.child(governor, "nmod:poss")
    elif syntax.is_passive(governor):
        subject = syntax.child(governor, "obl:agent")
    if subject is None or syntax.relations[subject] == "expl" or syntax.is_clause(subject):
        return None
    return phrase_at(syntax, subject, "source")


def bare_agent(syntax: Syntax, span: Span) -> Span:
    """Returns an agent without its "by"."""
    has_by = syntax.words[span.start] == "by" and span.end > span.start + 1
    return span._replace(start=span.start + 1) if has_by else span


def is_writer(source: Phrase) -> bool:
    """Whether a source is "I" or "we", and so whoever is speaking already."""
    return source.syntax.words[source.syntax.head_of(source.spans[0])] in markers.FIRST_PERSON


def is_informant(noun: str) -> bool:
    """Whether a noun, in the singular or the plural, is one that news cites as a source."""
    singulars = noun, noun.removesuffix("s"), noun.removesuffix("es")
    return not markers.INFORMANTS.isdisjoint(singulars)


def is_disclaimer(syntax: Syntax, verb: int) -> bool:
    """Whether a clause is like "or so they say" or "as Ann tells it"."""
    subject = syntax.child(verb, "nsubj", "nsubj:pass")
    if subject is None:
        return False
    if syntax.word_at(verb + 1) == "it" and syntax.lemma(verb) == "tell":
        return syntax.introducer(verb) == "as"
    if "or" not in syntax.child_words(verb, "cc"):
        return False
    return syntax.word_at(syntax.subtree(subject).start - 1) == "so"


def cited_by(syntax: Syntax, word: int) -> Phrase | None:
    """Returns the source in a clause's "according to the police", "in her view" or the like."""
    for verb in syntax.children(word, "conj", "advcl", "parataxis"):
        if is_disclaimer(syntax, verb):
            return speaker_of(syntax, verb, syntax.child(verb, "nsubj"))
    for noun in syntax.children(word, "obl", "nmod", "advcl", "parataxis"):
        preposition = syntax.introducer(noun)
        is_named = is_informant(syntax.words[noun]) or syntax.tags[noun] == "NNP"
        if preposition in ("per", "as per") and is_named:
            span = syntax.subtree(noun)  # "$5 per report" is no aside.
            if span.start == 0 or syntax.word_at(span.start - 1) in (",", "("):
                return phrase_at(syntax, noun, "source")
        if preposition == "according to" and syntax.lemma(noun) not in markers.STANDARDS:
            span = syntax.subtree(noun)
            # "Sort them according to colour" has no comma, and cites nobody.
            is_aside = span.start < word or syntax.word_at(span.start - 1) in (",", "(", "-")
            is_named = bool(syntax.children(noun, "det")) or syntax.tags[noun] != "NN"
            if is_aside or (is_named and not syntax.is_passive(word)):
                return phrase_at(syntax, noun, "source")
        is_opinion = f"{preposition} {syntax.words[noun]}" in markers.CITING
        if preposition == "by" and noun > word:
            continue  # "Moved by her account" cites nobody.
        is_owned = is_opinion and "the" in syntax.child_words(noun, "det")  # not "in view of"
        owner = syntax.child(noun, "nmod" if is_owned else "nmod:poss")
        if is_opinion and owner is not None:
            return phrase_at(syntax, owner, "source")
    return None
