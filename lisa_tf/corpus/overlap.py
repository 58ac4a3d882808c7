"""Finds training sentences that overlap dev or test, and so would leak them."""

import re
from collections.abc import Iterable, Iterator

from lisa_tf.corpus.sentence import Sentence

RUN = 7


class HeldOut:
    """`sentence in held_out` if it equals one of `sentences`, or shares a `RUN`-gram with one.

    Case is ignored. Words are compared both with and without punctuation.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._runs = {run for sentence in sentences for run in _runs(sentence)}

    def __contains__(self, sentence: Sentence) -> bool:
        return bool(self._runs) and not self._runs.isdisjoint(_runs(sentence))


def _runs(sentence: Sentence) -> Iterator[tuple[str, ...]]:
    text = " ".join(sentence.words).lower()
    for words in filter(None, (text.split(), re.findall(r"\w+", text))):
        for start in range(max(len(words) - RUN, 0) + 1):
            yield tuple(words[start : start + RUN])
