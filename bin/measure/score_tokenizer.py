"""Scores the words and sentences found in a UD treebank's raw text, with its paragraphs given.

Usage: python bin/measure/score_tokenizer.py FILE.conllu
"""

import sys
from collections.abc import Iterable
from itertools import accumulate, pairwise

from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.corpus.formats.lines import cut_at
from lisa_tf.documents.sentences import split_sentences
from lisa_tf.files import read_lines
from lisa_tf.labeler.backends.graph_tokenizer import find_words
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
    lines = raw_lines(path)
    tokenized = map(cut_at, (Sentence((), text=line) for line in lines), find_words(lines))
    sides = read_corpus([path]), list(split_sentences(tokenized))
    words = Counts.of(*(extents(word for s in side for word in s.words) for side in sides))
    sentences = Counts.of(*(extents("".join(s.words) for s in side) for side in sides))
    print(f"word F1 {words.f1:.2f}, sentence F1 {sentences.f1:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
