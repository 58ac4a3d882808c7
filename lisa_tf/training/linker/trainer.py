"""Fits a linker to examples that are ready, an epoch at a time."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice

import keras
import numpy as np
import tensorflow as tf

from lisa_tf.features.linker_inputs import LinkerInputs, Links
from lisa_tf.training.linker.examples import Example, Targets, join_examples
from lisa_tf.training.linker.experiment import LinkerExperiment
from lisa_tf.training.linker.loss import linker_loss

logger = logging.getLogger(__name__)

Corpus = tuple[Sequence[Example], float]
"""Examples, and how many passes an epoch makes over them."""

_WARMUP_SHARE = 0.04


class LinkerTrainer:
    """A new linker, its optimizer, and the batches of every epoch.

    Attributes:
        state: Every variable that a run needs in order to resume, by name.
    """

    def __init__(self, experiment: LinkerExperiment, corpora: Sequence[Corpus]) -> None:
        keras.utils.set_random_seed(experiment.seed)
        self.epochs = list(_plan(corpora, experiment))
        first = join_examples(self.epochs[0][0])
        has_types = any((t.types >= 0).any() for examples, _ in corpora for _, t in examples)
        if not has_types:
            logger.warning("The training files have no types, so this linker will give none.")
        self.linker = experiment.model(first[0].vectors.shape[1], has_types=has_types)
        steps = sum(map(len, self.epochs))
        warmup = int(_WARMUP_SHARE * steps) + 1
        rates = keras.optimizers.schedules.CosineDecay(
            0.0, steps - warmup + 1, warmup_target=experiment.learning_rate, warmup_steps=warmup
        )
        self._optimizer = keras.optimizers.AdamW(
            rates, experiment.weight_decay, beta_2=0.98, global_clipnorm=1.0
        )
        self._optimizer.build(self.linker.trainable_variables)
        variables = [*self.linker.variables, *self._optimizer.variables]
        self.state = {str(number): variable for number, variable in enumerate(variables)}
        specs = tf.nest.map_structure(lambda a: tf.TensorSpec((None, *a.shape[1:]), a.dtype), first)
        self._step = tf.function(self._update, input_signature=specs, autograph=False)
        self.link = tf.function(self._link_states, input_signature=specs[:1], autograph=False)

    def run_epoch(self, epoch: int) -> Iterator[float]:
        """Makes the updates of an epoch, counted from 0, and yields the loss of each."""
        return (float(self._step(*join_examples(batch))) for batch in self.epochs[epoch])

    def _update(self, inputs: LinkerInputs, targets: Targets) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = linker_loss(self.linker(inputs, training=True), targets)
        self._optimizer.apply(tape.gradient(loss, self.linker.trainable_variables))
        return loss

    def _link_states(self, inputs: LinkerInputs) -> Links:
        """Links phrases from the encoder's states, rounding their vectors as labelling does."""
        vectors = self.linker.project(tf.cast(inputs.vectors, tf.float32))
        return self.linker.link(inputs._replace(vectors=vectors))


def _plan(corpora: Sequence[Corpus], experiment: LinkerExperiment) -> Iterator[list[list[Example]]]:
    """Yields each epoch's batches. A corpus is read to its end before any example is repeated."""
    random = np.random.default_rng(experiment.seed)

    def endless(examples: Sequence[Example]) -> Iterator[Example]:
        while True:
            yield from (examples[index] for index in random.permutation(len(examples)))

    streams = [(endless(e), max(round(passes * len(e)), 1)) for e, passes in corpora if e]
    for _ in range(experiment.epochs):
        drawn = [example for stream, count in streams for example in islice(stream, count)]
        batches: list[list[Example]] = []
        size = experiment.batch_phrases
        for index in random.permutation(len(drawn)):
            if size >= experiment.batch_phrases:
                batches.append([])
                size = 0
            batches[-1].append(drawn[index])
            size += len(drawn[index][0].vectors)
        yield batches
