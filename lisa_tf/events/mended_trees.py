"""A document's sentences with their trees mended, made only as the rules come to them."""

from collections import deque
from collections.abc import Sequence
from weakref import WeakValueDictionary

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.events.guessed_tree import guess_missing
from lisa_tf.events.repairs import repair
from lisa_tf.events.tree_queries import Syntax

RECENT_SENTENCES = 256
"""How many stay in memory: an article's. Those of a novel would take more than its labels do."""


class MendedTrees:
    """Returns the `Syntax` of a sentence by its number: the same object, while any rule holds it.

    Attributes:
        labelled: The sentences as they were given, for a rule that needs only their words.
    """

    def __init__(self, labelled: Sequence[Sentence]) -> None:
        self.labelled = labelled
        self._in_use: WeakValueDictionary[int, Syntax] = WeakValueDictionary()
        self._recent: deque[Syntax] = deque(maxlen=RECENT_SENTENCES)

    def __len__(self) -> int:
        return len(self.labelled)

    def __getitem__(self, number: int) -> Syntax:
        syntax = self._in_use.get(number)
        if syntax is None:
            syntax = self._in_use[number] = Syntax(self.labelled[number], number)
            guess_missing(syntax)
            repair(syntax)
            self._recent.append(syntax)
        return syntax
