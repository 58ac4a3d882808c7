"""Scores the words and sentences found in a UD treebank's raw text, with its paragraphs given.

Usage: python bin/measure/score_tokenizer.py FILE.conllu
"""

import sys
from collections.abc import Iterable
from itertools import accumulate, pairwise

from lisa_tf.corpus import read_corpus
from lisa_tf.documents.document import Document
from lisa_tf.documents.sentences import split_documents
from lisa_tf.features.light.tokenizer import find_words
from lisa_tf.files import read_lines
from lisa_tf.scoring.counts import Counts


def raw_lines(path: str) -> list[str]:
    """Returns a line for each paragraph, with blank lines between."""
    pieces = []
    for _, line in read_lines(path):
        if line.startswith(("# newdoc", "# newpar")):
            pieces.append("\n\n")
        elif line.startswith("# text = "):
            pieces.append(line.removeprefix("# text = ") + " ")
    return "".join(pieces).splitlines(keepends=True)


def extents(units: Iterable[str]) -> set[tuple[int, int]]:
    """Returns where each unit starts and ends, not counting white space."""
    return set(pairwise(accumulate((len("".join(unit.split())) for unit in units), initial=0)))


def main(path: str) -> None:
    """Prints both F1 scores."""
    [document] = split_documents([Document(None, "".join(raw_lines(path)))], find_words)
    sides = read_corpus([path]), document.sentences or ()
    words = Counts.of(*(extents(word for s in side for word in s.words) for side in sides))
    sentences = Counts.of(*(extents("".join(s.words) for s in side) for side in sides))
    print(f"word F1 {words.f1:.2f}, sentence F1 {sentences.f1:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
