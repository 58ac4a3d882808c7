"""Finds the events of a whole document: the steps, in order."""

from collections.abc import Sequence
from typing import NamedTuple

from lisa_tf.documents.document import Block, Document
from lisa_tf.events.drafts import Draft, draft_events
from lisa_tf.events.guessed_tree import guess_missing
from lisa_tf.events.lists.items import Lists
from lisa_tf.events.participants import complete_participants
from lisa_tf.events.quotations import Quotation, find_quotations, words_quoted
from lisa_tf.events.repairs import repair
from lisa_tf.events.status.modals import is_contract
from lisa_tf.events.status.scope import Scope
from lisa_tf.events.tree_queries import Syntax


class Findings(NamedTuple):
    """What the rules found in a document.

    Attributes:
        events: Those of each sentence.
    """

    sentences: list[Syntax]
    quotations: list[Quotation]
    events: list[list[Draft]]


def find_events(document: Document) -> Findings:
    """Returns the events of a labelled document, with their participants and stances."""
    sentences = [Syntax(sentence, n) for n, sentence in enumerate(document.sentences or ())]
    for syntax in sentences:
        guess_missing(syntax)
        repair(syntax)
    blocks = _blocks_of(sentences, document.blocks or ())
    quotations = find_quotations(sentences, [block.start if block else 0 for block in blocks])
    quoted = words_quoted(quotations, sentences)
    lists = Lists(document.text)
    in_contract = is_contract(sentences)
    events = []
    for number, (syntax, block) in enumerate(zip(sentences, blocks, strict=True)):
        lead_in = lists.lead_in_of(syntax, block)
        is_label = block is not None and block.kind in ("heading", "item")
        scope = Scope(syntax, quoted[number], lead_in, in_contract, is_label)
        drafts = draft_events(syntax)
        for draft in drafts:
            draft.stance, draft.modals = scope.of_event(draft.frame.predicate, draft.clause)
        complete_participants(drafts, scope)
        events.append(drafts)
        if number + 1 < len(sentences):
            lists.note(scope, block, ends_block=blocks[number + 1] is not block)
    return Findings(sentences, quotations, events)


def _blocks_of(sentences: Sequence[Syntax], blocks: Sequence[Block]) -> list[Block | None]:
    """Returns the block that each sentence is in, where that is known."""
    found: list[Block | None] = []
    index = 0
    for syntax in sentences:
        start = syntax.sentence.start
        while start is not None and index + 1 < len(blocks) and blocks[index + 1].start <= start:
            index += 1
        found.append(blocks[index] if blocks and start is not None else None)
    return found
