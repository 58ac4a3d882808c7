"""Finds which lead-in each item of a list stands under."""

import re

from lisa_tf.documents.document import Block
from lisa_tf.events.lists.lead_ins import read_lead_in
from lisa_tf.events.status.reading import LeadIn
from lisa_tf.events.status.scope import Scope
from lisa_tf.events.tree_queries import ROOT, SUBJECTS, Syntax

_LONGEST_MARKER = 40
"""How many characters before an item are searched for its indentation and its bullet."""


class Lists:
    """Follows a document's sentences in order, and knows which lead-in each stands under."""

    def __init__(self, text: str) -> None:
        self._text = text
        # Each open list's lead-in, and the style of the item that it is, if the list is nested.
        self._open: list[tuple[LeadIn, str | None]] = []
        self._block: Block | None = None
        self._has_items = False

    def lead_in_of(self, syntax: Syntax, block: Block | None) -> LeadIn | None:
        """Moves on to the next sentence, and returns its lead-in if it starts an item."""
        is_new, self._block = block is not self._block, block
        if not self._open:
            return None
        if block is None or block.kind != "item":
            # Lines with no bullets are items for as long as they have no subject.
            lead_in = self._open[-1][0]
            if not self._has_items and lead_in.subject and _lacks_a_subject(syntax):
                return lead_in
            self._open.clear()
            return None
        if not is_new:
            return None
        style = self._style_of(block)
        for depth, (_, own_style) in enumerate(self._open):
            if own_style == style and (self._has_items or depth < len(self._open) - 1):
                del self._open[depth:]
                break
        self._has_items = True
        return self._open[-1][0] if self._open else None

    def note(self, scope: Scope, block: Block | None, ends_block: bool) -> None:
        """Opens a list if the sentence just read is a lead-in."""
        words = scope.syntax.words
        is_item = block is not None and block.kind == "item"
        is_unfinished = ends_block and words[-1:] not in (["."], ["?"], ["!"], [";"], [","], [])
        if not (words[-1:] == [":"] or (is_unfinished and not is_item)):
            return
        if lead_in := read_lead_in(scope):
            if not is_item:
                self._open.clear()
            self._open.append((lead_in, self._style_of(block) if block and is_item else None))
            self._has_items = False

    def _style_of(self, item: Block) -> str:
        """Returns an item's indentation and kind of bullet, which its siblings share."""
        marker = self._text[max(item.start - _LONGEST_MARKER, 0) : item.start].rpartition("\n")[2]
        marker = re.sub(r"[a-z]+", lambda m: "a" if m[0].strip("ivx") else "i", marker)
        return re.sub(r"\d+", "1", marker.rstrip())


def _lacks_a_subject(syntax: Syntax) -> bool:
    roots = syntax.children(ROOT)
    return any(syntax.tags[r] in ("VB", "VBG") and not syntax.children(r, *SUBJECTS) for r in roots)
