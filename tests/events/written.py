"""Sentences whose trees and frames are written out, so that no model has a say."""

from lisa_tf.corpus import Frame, Sentence
from lisa_tf.corpus.tags import Span, to_tags
from lisa_tf.documents.document import Document
from lisa_tf.events import events_of


def sentence(tree, *frames):
    """Reads "word/tag/head/relation ..." and frames such as "eat.01 1 ARG0:0 ARG1:2-3"."""
    words, pos, heads, relations = zip(*(cell.split("/") for cell in tree.split()), strict=True)
    read = []
    for roleset, predicate, *arguments in map(str.split, frames):
        spans = []
        for role, place in (argument.split(":") for argument in [f"V:{predicate}", *arguments]):
            first, _, last = place.partition("-")
            spans.append(Span(role, int(first), int(last or first) + 1))
        read.append(Frame(int(predicate), to_tags(spans, len(words))).with_roleset(roleset))
    return Sentence(words, pos, tuple(map(int, heads)), relations, tuple(read))


def rows_of(*sentences, **options):
    return events_of(Document("d", "", sentences=sentences), **options)
