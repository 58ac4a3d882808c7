"""Cuts prose that runs on past the limits of a sentence, such as an unpunctuated transcript."""

from collections.abc import Iterator

from lisa_tf.corpus.sentence import find_excess

Span = tuple[int, int]

# A piece has about as many words as the longest sentences that a model was trained on.
_FEWEST_WORDS, _MOST_WORDS = 15, 60
_CONJUNCTIONS = frozenset(("and", "but", "so", "then", "because", "when", "if", "now", "well"))
_SUBJECTS = frozenset(("i", "we", "he", "she", "they", "there"))
_NEEDS_MORE = _CONJUNCTIONS | {"that", "which", "what", "as", "the", "a", "an", "of", "to", "in"}


def cut_overlong(spans: list[Span], text: str) -> Iterator[list[Span]]:
    """Yields the spans of a sentence's words: all at once if a model can take them."""
    words = [text[start:end] for start, end in spans]
    if not find_excess(words):
        yield from [spans] if spans else []
        return
    start = 0
    while start < len(spans):
        end = min(start + _MOST_WORDS, len(spans))
        while end > start + 1 and find_excess(words[start:end]):  # Its words are very long.
            end = (start + end) // 2
        if end < len(spans):
            places = range(end, min(start + _FEWEST_WORDS, end) - 1, -1)
            end = max(places, key=lambda place: _suitability(place, words, spans, text))
        yield spans[start:end]
        start = end


def _suitability(place: int, words: list[str], spans: list[Span], text: str) -> int:
    """Rates a cut before word `place` by how likely it is that a new clause starts there."""
    before, word = words[place - 1].lower(), words[place].lower()
    after = words[place + 1].lower() if place + 1 < len(words) else ""
    gap = text[spans[place - 1][1] : spans[place][0]]
    return (
        4 * (before in (";", ":"))
        + 3 * (word in _SUBJECTS or (word in _CONJUNCTIONS and after in _SUBJECTS))
        + 2 * ("\n" in gap)
        + (before == ",")
        + (word in _CONJUNCTIONS or word == "the")
        - 4 * (before in _NEEDS_MORE or not gap)
    )
