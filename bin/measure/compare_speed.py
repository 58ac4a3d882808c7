"""Times the bundled models against BERT-base run once for each predicate, as AllenNLP runs it.

Usage: python bin/measure/compare_speed.py dev.bio [LINES]

BERT-base has random weights, which changes no time. It gets its predicates for free, in batches
sorted by length, and decodes nothing. Ours go from raw text to finished results. The models take
turns, since the speed of shared cores can drift by a quarter within a minute.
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
ROUNDS = 12

Turn = Callable[[int], object]
"""Does a model's work in one round."""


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


def bert_turns(sentences: Sequence[Sentence]) -> dict[str, Turn]:
    """Returns turns that, over all rounds, encode each sentence once for each of its predicates."""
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
    groups = list(Batching(tokens=1000).group(copies, range(len(copies)), size_in_pieces))
    batches = [make_batch([copies[index] for index in group]) for group in groups]
    encode(batches[0].words, batches[0].lengths)
    with tempfile.TemporaryDirectory() as folder:
        save_model(Flagship(ours.labels, bert, None, 1, 1, 1, 1), folder, int8=True)
        add_light_form(Path(folder))
        light = lisa_tf.load(folder)

    def in_float32(number: int) -> object:
        with ThreadPoolExecutor(2) as pool:
            own = batches[number::ROUNDS]
            return list(pool.map(lambda batch: encode(batch.words, batch.lengths).shape, own))

    def in_8_bits(number: int) -> object:
        return list(light.annotate(copies[n] for group in groups[number::ROUNDS] for n in group))

    return {"float32": in_float32, "8 bits": in_8_bits}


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
    labelers = {name: lisa_tf.load(name) for name in ("bundled", "bundled-fast")}
    berts = bert_turns(sentences)
    # In each round BERT does its share of the text, and each of ours labels all of it.
    ours, theirs = dict.fromkeys(labelers, 0.0), dict.fromkeys(berts, 0.0)
    for number in range(ROUNDS):
        for precision, turn in berts.items():
            theirs[precision] += seconds(partial(turn, number))
        for name, labeler in labelers.items():
            ours[name] += seconds(partial(labeler.label, texts)) / ROUNDS
    for name, labeler in labelers.items():
        warm = seconds(partial(labeler.label, [SENTENCE]), 51)
        print(f"{name}: {len(texts) / ours[name]:.1f} sentences a second; one in {warm:.4f} s")
    for precision, total in theirs.items():
        ratios = ", ".join(f"{name} {total / own:.1f} times that" for name, own in ours.items())
        print(f"BERT-base in {precision}: {len(texts) / total:.1f} sentences a second; {ratios}")


if __name__ == "__main__":
    main(*sys.argv[1:])
