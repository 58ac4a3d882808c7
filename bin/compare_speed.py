"""Times the bundled models against BERT-base run once for each predicate, as AllenNLP runs it.

Usage: python bin/compare_speed.py dev.bio

BERT-base has random weights, which changes no time. It gets its predicates for free, in batches
sorted by length, and decodes nothing. Ours go from raw text to finished results.
"""

import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import lisa_tf
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.features.batch import make_batch
from lisa_tf.features.batching import Batching, size_in_pieces

SENTENCE = "The soup that Mia made for her friends on Sunday is already cold."


def seconds(action: Callable[[], object], repeat: int = 1) -> float:
    """Returns the median time."""
    return statistics.median(timeit.repeat(action, repeat=repeat, number=1))


def process_seconds(*arguments: str) -> float:
    """Returns the median time of five runs of Python."""
    command = [sys.executable, *arguments]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 5)


def bert_seconds(sentences: Sequence[Sentence]) -> float:
    """Returns the time to encode each sentence once for each of its predicates."""
    import tensorflow as tf

    from lisa_tf.layers.embedders.transformer import Architecture, Transformer
    from lisa_tf.loading import open_model

    layers = open_model("bundled").embedder.parts
    splitter = next(layer.splitter for layer in layers if isinstance(layer, Transformer))
    bert = Transformer(Architecture(30522, 512, 768, 12, 12, 3072), splitter, fine_tune=True)
    specs = [tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None], tf.int32)]
    encode = tf.function(lambda words, lengths: bert(words, lengths), specs, autograph=False)
    copies = [sentence for sentence in sentences for _ in sentence.frames]
    groups = Batching(tokens=1000).group(copies, range(len(copies)), size_in_pieces)
    batches = [make_batch([copies[index] for index in group]) for group in groups]
    encode(batches[0].words, batches[0].lengths)
    with ThreadPoolExecutor(2) as pool:
        return seconds(lambda: list(pool.map(lambda b: encode(b.words, b.lengths).shape, batches)))


def main(path: str) -> None:
    """Prints the figures."""
    importing = process_seconds("-c", "import tensorflow")
    first = process_seconds("-m", "lisa_tf", "predict", SENTENCE)
    print(f"First result: {first:.1f} s, {first / importing:.2f} times `import tensorflow`")
    sentences, labeler = read_corpus([path]), lisa_tf.load()
    print(f"One sentence, warm: {1000 * seconds(lambda: labeler.label([SENTENCE]), 51):.0f} ms")
    texts = [" ".join(sentence.words) for sentence in sentences]
    theirs = len(texts) / bert_seconds(sentences)
    print(f"BERT-base: {theirs:.2f} sentences a second", flush=True)
    for name in ("bundled", "bundled-fast"):
        label = partial(lisa_tf.load(name).label, texts)
        label()  # The first pass also compiles the model.
        ours = len(texts) / seconds(label)
        print(f"{name}: {ours:.1f}, which is {ours / theirs:.1f} times that")


if __name__ == "__main__":
    main(*sys.argv[1:])
