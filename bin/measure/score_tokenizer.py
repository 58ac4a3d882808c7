"""Scores the words and sentences found in the raw text of UD treebanks, with paragraphs given.

Usage: python bin/measure/score_tokenizer.py FILE.conllu...

Sentences are scored three times: with a paragraph on each line and blank lines between; with those
wrapped at 72 columns; and with no blank lines.
"""

import logging
import sys
import textwrap
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.documents.document import Document
from lisa_tf.documents.sentences import split_documents
from lisa_tf.features.light.tokenizer import find_words
from lisa_tf.files import read_lines
from lisa_tf.scoring.counts import Counts

Extents = set[tuple[int, int]]


def read_paragraphs(paths: Sequence[str]) -> list[list[str]]:
    """Returns the sentences of each paragraph, as they were written."""
    paragraphs: list[list[str]] = [[]]
    for _, line in (pair for path in paths for pair in read_lines(path)):
        if line.startswith(("# newdoc", "# newpar")):
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = "))
    return [paragraph for paragraph in paragraphs if paragraph]


def gold_extents(units: Iterable[str]) -> Extents:
    """Returns where each unit starts and ends, not counting white space."""
    return set(pairwise(accumulate((len("".join(unit.split())) for unit in units), initial=0)))


def found_extents(text: str, sentences: Sequence[Sentence]) -> tuple[Extents, Extents]:
    """Returns those of words and of sentences. A bullet or a citation mark is in neither."""
    places = list(accumulate((not letter.isspace() for letter in text), initial=0))
    words = [
        [(places[(s.start or 0) + a], places[(s.start or 0) + b]) for a, b in s.offsets or ()]
        for s in sentences
    ]
    return {word for own in words for word in own}, {(own[0][0], own[-1][1]) for own in words}


def main(*paths: str) -> None:
    """Prints the F1 scores."""
    logging.disable(logging.WARNING)  # Of columns that are not read.
    paragraphs = read_paragraphs(paths)
    gold_words = gold_extents(word for sentence in read_corpus(paths) for word in sentence.words)
    gold = gold_extents(sentence for paragraph in paragraphs for sentence in paragraph)
    lines = list(map(" ".join, paragraphs))
    wrapper = textwrap.TextWrapper(72, break_long_words=False, break_on_hyphens=False)
    layouts = {
        "plain": "\n\n".join(lines),
        "wrapped": "\n\n".join(map(wrapper.fill, lines)),
        "no blank lines": "\n".join(lines),
    }
    for name, text in layouts.items():
        [document] = split_documents([Document(None, text)], find_words)
        words, sentences = found_extents(text, document.sentences or ())
        word_f1, sentence_f1 = Counts.of(gold_words, words).f1, Counts.of(gold, sentences).f1
        print(f"{name}: word F1 {word_f1:.2f}, sentence F1 {sentence_f1:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
