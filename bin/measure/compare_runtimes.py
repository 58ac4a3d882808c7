"""Prints how far the light runtime's labels are from TensorFlow's, on the same packed weights.

Usage: python bin/measure/compare_runtimes.py dev.bio MODEL...
"""

import sys

import lisa_tf
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.labeler.evaluation import relabel
from lisa_tf.scoring import score


def tags_of(sentence: Sentence) -> dict[int, tuple[str, ...]]:
    """Returns each frame's tags by its predicate."""
    return {frame.predicate: frame.tags for frame in sentence.frames or ()}


def main(path: str, *models: str) -> None:
    """Prints a row of a table for each model."""
    gold = read_corpus([path])
    for model in models:
        labelers = (lisa_tf.load(model, runtime=name) for name in ("light", "tensorflow"))
        both = [list(relabel(x, gold, keep_predicates=False, keep_parse=False)) for x in labelers]
        scores = (f"{score(gold, one, match_names=False).strict.overall.f1:.2f}" for one in both)
        pairs = [(tags_of(a), tags_of(b)) for a, b in zip(*both, strict=True)]
        frames = [a.get(word) != b.get(word) for a, b in pairs for word in a.keys() | b.keys()]
        sentences = [a != b for a, b in pairs]
        shares = (f"{sum(differs) / len(differs):.1%}" for differs in (frames, sentences))
        print(f"| `{model}` | {' | '.join([*scores, *shares])} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
