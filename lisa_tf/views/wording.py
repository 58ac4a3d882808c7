"""The plain words in which the pages explain roles, columns and statuses."""

import re

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.documents.english import forms_of, function_of

# PropBank gives each numbered role of a roleset one of these function tags.
_FUNCTIONS = {
    "PAG": "doer",
    "PPT": "who or what it concerns",
    "GOL": "goal or recipient",
    "MNR": "means or manner",
    "PRD": "attribute",
    "DIR": "direction or origin",
    "SRC": "origin",
    "LOC": "place",
    "EXT": "amount",
    "CAU": "cause",
    "COM": "with whom",
    "PRP": "purpose",
    "TMP": "time",
    "ADJ": "description",
    "ADV": "circumstance",
}
_NUMBERED = re.compile(r"A(?:RG)?(\d)")

COLUMN_HELP = {
    "agent": ("Who", "Whoever does it, as written"),
    "lemma": ("Did what", "The action, in its dictionary form"),
    "patient": ("To whom or what", "Whoever or whatever it happens to, as written"),
    "status": ("Status", "Whether it is stated as a fact, or is only reported, planned and so on"),
    "negated": ("Negated", "The text says that it does not happen"),
    "source": ("Says who", "Who says or believes it, if not the writer"),
    "time": ("When", "A time, a duration or a frequency"),
    "place": ("Where", "The place in which it happens"),
    "goal": ("Goal", "Where it ends up, or who receives it"),
    "direction": ("Direction", "Which way, or from where"),
    "manner": ("How", "The manner, or the means"),
    "cause": ("Why", "The cause"),
    "purpose": ("What for", "The purpose"),
    "attribute": ("Attribute", "What something is, or becomes"),
    "other": ("Other details", "Any further participant or circumstance"),
    "agent_entity": ("Who, by name", "One name for the doer throughout the document"),
    "agent_type": ("Who, by type", "A person, an organization, a place and so on"),
    "patient_entity": ("Whom, by name", "One name for the one affected throughout the document"),
    "patient_type": ("Whom, by type", "A person, an organization, a place and so on"),
    "source_entity": ("Says who, by name", "One name for the source throughout the document"),
    "agent_head": ("Who, in a word", "The main word or name of the doer"),
    "patient_head": ("Whom, in a word", "The main word or name of the one affected"),
    "predicate": ("As written", "The word that names the action"),
    "modal": ("Modal verb", "Such as will, can or must"),
    "within": ("Part of event", 'The event that holds this one, as "said" holds what was said'),
    "roleset": ("Word sense", "The word and the number of its sense in the PropBank dictionary"),
    "meaning": ("Meaning", "What that sense means"),
    "kind": ("Kind of word", "A verb, a noun or an adjective"),
    "voice": ("Voice", "Active or passive"),
    "score": ("Confidence", "The model's probability that the word names an event"),
    "id": ("Document", "Its id, or its row in the table, counted from 0"),
    "file": ("File", "The file that it was read from"),
    "sentence": ("Sentence number", "Counted from 0 in its document"),
    "event": ("Event number", "Counted from 0 in its document"),
    "start": ("Start", "The number of characters before the action's word"),
    "end": ("End", "The number of characters up to the end of that word"),
    "text": ("Sentence", "The whole sentence"),
}
"""Each column's title and explanation, in the order in which the page lists them."""

STATUS_HELP = {
    "fact": "Stated by the writer, or taken for granted",
    "reported": "Stated or believed by someone else",
    "future": "Still to come",
    "possible": "Uncertain, or only within someone's power",
    "conditional": "A condition, or dependent on one",
    "wanted": "Wished, planned or tried",
    "asked": "In question",
    "required": "Obliged or ordered",
    "forbidden": "Obliged not to happen",
    "allowed": "Permitted",
    "optional": "Not obliged",
}


def explain_role(role: str, roleset: str | None, meanings: Meanings) -> str:
    """Returns a few words for a role: the frame files' own, or else those of its function tag.

    ARG0 and ARG1 get none from their tags, since they mean much the same for every verb.
    """
    if meaning := meanings.of_role(roleset, role):
        return meaning
    numbered = _NUMBERED.fullmatch(role)
    if not numbered or int(numbered[1]) < 2:
        return ""
    return _FUNCTIONS.get(function_of(roleset, int(numbered[1])) or "", "other participant")


def colour_of(role: str) -> str:
    """Returns a role's class in frames.css."""
    bare = role.removeprefix("C-").removeprefix("R-")
    numbered = _NUMBERED.fullmatch(bare)
    return "v" if bare == "V" else f"a{numbered[1]}" if numbered else "m"


def search_terms(lemma: str, written: str) -> set[str]:
    """Returns all that finds an action: for "turn off", also "turned off", "turns" and so on.

    Args:
        written: The word in the text, which may be a noun, as "decision" is for "decide".
    """
    verb, _, particles = lemma.lower().replace("_", " ").partition(" ")
    forms = {verb, written.lower(), *forms_of(verb)}
    return forms | {f"{form} {particles}".strip() for form in forms}
