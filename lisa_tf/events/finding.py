"""Finds the events of a whole document: the steps, in order."""

from collections.abc import Iterator, Sequence

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Block, Document
from lisa_tf.events.drafts import Draft, draft_events
from lisa_tf.events.lists.items import Lists
from lisa_tf.events.mended_trees import MendedTrees
from lisa_tf.events.participants import complete_participants
from lisa_tf.events.quotations import QuotedWords, find_quotations
from lisa_tf.events.status.modals import is_contract
from lisa_tf.events.status.scope import Scope


def find_events(document: Document) -> Iterator[list[Draft]]:
    """Yields the events of each sentence of a labelled document, with participants and stances."""
    sentences = MendedTrees(document.sentences or ())
    blocks = _blocks_of(sentences.labelled, document.blocks or ())
    paragraphs = [block.start if block else 0 for block in blocks]
    quoted = QuotedWords(find_quotations(sentences, paragraphs))
    lists = Lists(document.text)
    in_contract = is_contract(sentences.labelled)
    for number, block in enumerate(blocks):
        syntax = sentences[number]
        lead_in = lists.lead_in_of(syntax, block)
        is_label = block is not None and block.kind in ("heading", "item")
        scope = Scope(syntax, quoted.of(syntax), lead_in, in_contract, is_label)
        drafts = draft_events(syntax)
        for draft in drafts:
            draft.stance, draft.modals = scope.of_event(draft.frame.predicate, draft.clause)
        complete_participants(drafts, scope)
        if number + 1 < len(sentences):
            lists.note(scope, block, ends_block=blocks[number + 1] is not block)
        yield drafts


def _blocks_of(sentences: Sequence[Sentence], blocks: Sequence[Block]) -> list[Block | None]:
    """Returns the block that each sentence is in, where that is known."""
    found: list[Block | None] = []
    index = 0
    for sentence in sentences:
        start = sentence.start
        while start is not None and index + 1 < len(blocks) and blocks[index + 1].start <= start:
            index += 1
        found.append(blocks[index] if blocks and start is not None else None)
    return found
