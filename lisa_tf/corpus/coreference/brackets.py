"""Pairs the brackets that open and close mentions, in CoNLL-U and CoNLL-2012 alike."""

from collections import defaultdict

from lisa_tf.corpus.coreference.records import GoldMention
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath

_CURE = "Open and close each mention once, within one document."


class OpenMentions:
    """Collects the mentions of one document of the file at `path`."""

    def __init__(self, path: StrPath) -> None:
        self._path = path
        self._mentions: list[GoldMention] = []
        # For each chain, a stack of the start, type and line of its mentions that are open.
        self._open: dict[str, list[tuple[int, str | None, int]]] = defaultdict(list)

    def open(self, entity: str, start: int, line: int, entity_type: str | None = None) -> None:
        """Starts a mention."""
        self._open[entity].append((start, entity_type, line))

    def close(self, entity: str, end: int, line: int) -> None:
        """Ends the innermost open mention of a chain. One with no text is dropped."""
        if not self._open[entity]:
            cause = f"a mention of {entity} is closed here, but was never opened"
            raise CorpusError(cause, _CURE, self._path, line)
        start, entity_type, _ = self._open[entity].pop()
        if start < end:
            self._mentions.append(GoldMention(start, end, entity, entity_type))

    def finish(self) -> tuple[GoldMention, ...]:
        """Returns the mentions in the order of the text."""
        for entity, stack in self._open.items():
            if stack:
                cause = f"a mention of {entity} is opened here, but never closed"
                raise CorpusError(cause, _CURE, self._path, stack[0][2])
        return tuple(sorted(self._mentions, key=lambda mention: (mention.start, -mention.end)))
