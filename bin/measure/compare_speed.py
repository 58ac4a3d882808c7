"""Times the bundled models against BERT-base run once for each predicate, as AllenNLP runs it.

Usage: python bin/measure/compare_speed.py dev.bio [LINES]

BERT-base has random weights, which changes no time. It gets its predicates for free, in batches
sorted by length, and decodes nothing. Ours go from raw text to finished results.
With LINES, it only measures the memory that labelling so many takes.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import lisa_tf
from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.features.batch import make_batch
from lisa_tf.features.batching import Batching, size_in_pieces
from lisa_tf.startup import import_tensorflow_quietly

SENTENCE = "The soup that Mia made for her friends on Sunday is already cold."


def seconds(action: Callable[[], object], repeat: int = 1) -> float:
    """Returns the median time."""
    return statistics.median(timeit.repeat(action, repeat=repeat, number=1))


def process_seconds(*arguments: str) -> float:
    """Returns the median time of five runs of Python."""
    command = [sys.executable, *arguments]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 5)


def peak_megabytes(texts: Sequence[str], count: int) -> float:
    """Returns the peak memory of `lisa predict` on `count` lines."""
    lines = "\n".join(islice(cycle(texts), count))
    command = [sys.executable, "-m", "lisa_tf", "predict", "--input_format=lines", "--format=jsonl"]
    subprocess.run(command, input=lines.encode(), check=True, stdout=subprocess.DEVNULL)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def bert_seconds(sentences: Sequence[Sentence]) -> dict[str, float]:
    """Returns the times to encode each sentence once for each of its predicates."""
    import_tensorflow_quietly()
    import tensorflow as tf

    from lisa_tf.export.onnx import add_light_form
    from lisa_tf.layers import Architecture, Transformer
    from lisa_tf.models import Flagship, load_model, save_model

    ours = load_model("bundled")
    splitter = ours.embedder.parts[0].splitter
    bert = Transformer(Architecture(30522, 512, 768, 12, 12, 3072), splitter, fine_tune=True)
    specs = [tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None], tf.int32)]
    encode = tf.function(lambda words, lengths: bert(words, lengths), specs, autograph=False)
    # Given a tree and no predicates, a model has nothing to do but to encode.
    copies = [Sentence(s.words, heads=s.heads, frames=()) for s in sentences for _ in s.frames]
    groups = Batching(tokens=1000).group(copies, range(len(copies)), size_in_pieces)
    batches = [make_batch([copies[index] for index in group]) for group in groups]
    encode(batches[0].words, batches[0].lengths)
    with ThreadPoolExecutor(2) as pool:
        full = seconds(lambda: list(pool.map(lambda b: encode(b.words, b.lengths).shape, batches)))
    with tempfile.TemporaryDirectory() as folder:
        save_model(Flagship(ours.labels, bert, None, 1, 1, 1, 1), folder, int8=True)
        add_light_form(Path(folder))
        light = lisa_tf.load(folder)
    return {"float32": full, "8 bits": seconds(lambda: list(light.annotate(copies)))}


def main(path: str, lines: str | None = None) -> None:
    """Prints the figures."""
    sentences = read_corpus([path])
    texts = [" ".join(sentence.words) for sentence in sentences]
    if lines:
        print(f"Peak memory: {peak_megabytes(texts, int(lines)):.0f} MB")
        return
    importing = process_seconds("-c", "import tensorflow")
    first = process_seconds("-m", "lisa_tf", "predict", SENTENCE)
    print(f"First result: {first:.2f} s, {first / importing:.2f} times `import tensorflow`")
    ours = {}
    for name in ("bundled", "bundled-fast"):
        ours[name] = seconds(partial(lisa_tf.load(name).label, texts), 3)
        warm = seconds(partial(lisa_tf.load(name).label, [SENTENCE]), 51)
        print(f"{name}: {len(texts) / ours[name]:.1f} sentences a second; one in {warm:.4f} s")
    for precision, theirs in bert_seconds(sentences).items():
        ratios = ", ".join(f"{name} {theirs / own:.1f} times that" for name, own in ours.items())
        print(f"BERT-base in {precision}: {len(texts) / theirs:.1f} sentences a second; {ratios}")


if __name__ == "__main__":
    main(*sys.argv[1:])
