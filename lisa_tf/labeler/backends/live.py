"""A backend that runs a Keras model in this process."""

from collections.abc import Callable
from functools import partial

import numpy as np
import tensorflow as tf

from lisa_tf.features.batch import Batch
from lisa_tf.features.batching import labelling_size, size_in_pieces
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.backends.graph_tokenizer import find_words
from lisa_tf.labeler.backends.tensorflow_threads import WarmUp
from lisa_tf.models.frozen_cache import FrozenCache
from lisa_tf.models.model import Model

_SMALL_BATCH = 400


def batch_spec(cache: FrozenCache | None = None) -> Batch:
    """Returns the shapes and types of a batch for labelling."""
    strings, numbers = tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None, None], tf.int32)
    lengths = tf.TensorSpec([None], tf.int32)
    return Batch(strings, lengths, numbers, numbers, strings, cached=cache.specs if cache else ())


class LiveBackend:
    """Labels with the weights that `model` has at the time of each call.

    Args:
        cache: Holds the frozen inputs of every sentence that will be labelled.
        quick_start: Run the first batch eagerly if it is small, since compiling takes seconds.
        with_states: Add `word_states` to the outputs, for an entity linker.
        with_scores: Add the scores that the labels were decoded from, for distillation.
    """

    find_words = staticmethod(find_words)

    def __init__(
        self,
        model: Model,
        cache: FrozenCache | None = None,
        quick_start: bool = False,
        with_states: bool = False,
        with_scores: bool = False,
    ) -> None:
        self.abilities = model.abilities
        self._cache = cache
        self._warm_up = WarmUp(1 + quick_start)
        annotate = partial(model.annotate, with_states=with_states, with_scores=with_scores)
        self._uncompiled = annotate if quick_start else None
        self._annotate: Callable[[Batch], dict[str, tf.Tensor]] = tf.function(
            annotate, input_signature=[batch_spec(cache)], autograph=False
        )

    def __call__(self, batch: Batch) -> dict[str, np.ndarray]:
        batch = self._cache.fill(batch) if self._cache else batch
        with self._warm_up.turn():
            uncompiled, self._uncompiled = self._uncompiled, None
            if uncompiled and batch.words.size <= _SMALL_BATCH:
                outputs = uncompiled(tf.nest.map_structure(tf.constant, batch))
            else:
                outputs = self._annotate(batch)
        return {name: values.numpy() for name, values in outputs.items()}


def live_labeler(
    model: Model, threads: int | None = None, quick_start: bool = False, with_states: bool = False
) -> Labeler:
    """Returns a labeler whose batches suit `model`."""
    size = size_in_pieces if model.reads_pieces else labelling_size
    backend = LiveBackend(model, quick_start=quick_start, with_states=with_states)
    return Labeler(backend, size=size, threads=threads)
