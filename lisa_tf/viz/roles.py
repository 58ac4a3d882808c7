"""What PropBank's modifiers mean. A numbered role's meaning depends on its roleset."""

_MODIFIERS = {
    "ADJ": "adjectival",
    "ADV": "adverbial",
    "CAU": "cause",
    "COM": "with whom",
    "DIR": "direction",
    "DIS": "discourse",
    "EXT": "extent",
    "GOL": "goal",
    "LOC": "place",
    "LVB": "light verb",
    "MNR": "manner",
    "MOD": "modal",
    "NEG": "negation",
    "PNC": "purpose",
    "PRD": "predication",
    "PRP": "purpose",
    "REC": "reciprocal",
    "TMP": "time",
}


def gloss(role: str) -> str:
    """Returns a word or two that explain a role, or "" if there are none."""
    prefix, _, rest = role.partition("-")
    return {"C": "continued", "R": "reference"}.get(prefix) or _MODIFIERS.get(rest, "")
