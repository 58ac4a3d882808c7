"""Decides where the sentences of one block end."""

import re

_CANDIDATE = re.compile(r"(\S+)(\s+)(?=(\S+))")
_ABBREVIATION = re.compile(r"\W*(Mr|Mrs|Ms|Dr|Prof|St|Inc|vs|etc|[A-Z]|(\w\.)+\w)\.")


def find_sentences(text: str) -> list[tuple[int, int]]:
    """Returns the start and end of each sentence of a block that has no white space at its ends."""
    spans, start = [], 0
    for match in _CANDIDATE.finditer(text):
        word, _, following = match.groups()
        is_stop = word.rstrip("\"')\u201d\u2019").endswith((".", "!", "?"))
        is_short = _ABBREVIATION.fullmatch(word) and following not in ("The", "He", "She", "It")
        is_line = match[2].endswith("\n") and following in ("Then", "The")
        if is_line or (
            is_stop and not is_short and not (following[0].islower() and word[-1] not in ".!")
        ):
            spans.append((start, match.end(1)))
            start = match.end()
    return [*spans, (start, len(text))]
