"""Times the training steps of several experiments against those of the first.

Usage: python bin/measure/compare_steps.py train.bio glove.6B.50d.txt conll05-bilstm conll05-tpf ...

They take turns on the same batches, since a shared machine's speed drifts between separate runs by
more than a syntax encoder costs.
"""

import sys
import time
from itertools import islice

from lisa_tf.startup import (
    import_tensorflow_quietly,
    reuse_freed_memory,
    share_cores_between_two_batches,
)

WARM_UP, STEPS = 3, 30


def main(train_file: str, word_vectors: str, *names: str) -> None:
    """Prints the figures."""
    share_cores_between_two_batches()
    import_tensorflow_quietly(for_training=True)
    reuse_freed_memory()
    import tensorflow as tf

    from lisa_tf.corpus import read_corpus
    from lisa_tf.training.config.experiment import configured
    from lisa_tf.training.feeding import distribute
    from lisa_tf.training.plans import UpdatePlan
    from lisa_tf.training.step import Trainer

    corpus, strategy = read_corpus([train_file]), tf.distribute.get_strategy()
    models, trainers, updates = {}, {}, []
    for name in names:
        with configured([name], if_used=[f"words.vectors = {word_vectors!r}"]) as (run, _):
            sentences = [corpus[row] for row in run.training_rows(corpus)]
            models[name] = run.make_model(corpus, sentences)
            trainers[name] = Trainer(models[name], run.optimization, strategy)
        plan = UpdatePlan(sentences, run.batching, run.seed)
        updates = updates or list(islice(plan.updates(0), WARM_UP + STEPS))
    batches = {name: distribute(updates, strategy, model=models[name]) for name in names}
    seconds = dict.fromkeys(names, 0.0)
    for step, update in enumerate(updates, 1):
        # The first model to see a batch shape pays for compiling its kernels, so they take turns.
        first = step % len(names)
        for name in names[first:] + names[:first]:
            start = time.perf_counter()
            trainers[name].step(batches[name], len(update), step, 1.0)
            seconds[name] += (time.perf_counter() - start) * (step > WARM_UP)
    for name, total in seconds.items():
        print(f"{name:24}{total / STEPS:7.3f} s a step{total / seconds[names[0]] - 1:+8.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
