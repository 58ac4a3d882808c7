"""Feeds each replica its share of every update, through `tf.data`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.corpus import Sentence
from lisa_tf.features.batch import Batch, Totals, make_training_batch, soft_labels_of
from lisa_tf.features.batching import Batching, Update, split_by_pieces
from lisa_tf.labeler.backends.live import batch_spec
from lisa_tf.layers import HubElmo
from lisa_tf.models import Model
from lisa_tf.models.frozen_cache import FrozenCache


def distribute(
    updates: Iterable[Update],
    strategy: tf.distribute.Strategy,
    cache: FrozenCache | None = None,
    batching: Batching | None = None,
    model: Model | None = None,
    soft_labels: bool = False,
) -> Any:
    """Returns a distributed iterator, each of whose elements holds one batch for every replica.

    Args:
        batching: Divides each update's sentences among the replicas; see `Batching.deal`.
        model: If given, the input pipeline also turns the words into this model's features, and
            so does that work while the previous step is running.
        soft_labels: Whether batches carry their sentences' runners-up.
    """
    tasks = list(model.heads) if model else []
    # The input pipeline runs on the CPU. A TF-Hub ELMo is too heavy for that, so the step runs it.
    if model and not cache and any(isinstance(part, HubElmo) for part in model.frozen_parts()):
        model = None
    batching = batching or Batching()
    spec = batch_spec(cache)
    totals = Totals(*[tf.TensorSpec([])] * len(Totals._fields))
    rolesets = tf.TensorSpec([None], tf.string)
    spec = spec._replace(pos=spec.words, tags=spec.words, rolesets=rolesets, totals=totals)
    spec = spec._replace(extras=dict.fromkeys(tasks, spec.words) or ())
    if soft_labels:
        runners_up = tf.nest.map_structure(_spec_of_vector, soft_labels_of([]))
        spec = spec._replace(runners_up=runners_up)

    def make_dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
        replicas = context.num_replicas_in_sync
        local = replicas // context.num_input_pipelines
        first = local * context.input_pipeline_id

        def generate() -> Iterator[Batch]:
            for update in updates:
                totals = Totals.of([sentence for batch in update for sentence in batch])
                for shares in batching.deal(update, replicas):
                    for sentences in shares[first : first + local]:
                        share = _make_share(sentences, totals, tasks)
                        if soft_labels:
                            share = share._replace(runners_up=soft_labels_of(sentences))
                        yield cache.fill(share) if cache else share

        # With a finite dataset, the replicas would need an all-reduce at every batch to learn
        # whether it has ended. `repeat` makes it infinite, and the loop counts the steps itself.
        dataset = tf.data.Dataset.from_generator(generate, output_signature=spec).repeat()
        if model:
            dataset = dataset.map(tf.autograph.experimental.do_not_convert(model.prepare))
        return dataset.prefetch(2 * local)

    return iter(strategy.distribute_datasets_from_function(make_dataset))


def fitted_to(model: Model, updates: Iterable[Update]) -> Iterator[Update]:
    """Yields the updates in batches whose memory is in proportion to their size."""
    return map(split_by_pieces, updates) if model.reads_pieces else iter(updates)


def _spec_of_vector(array: np.ndarray) -> tf.TensorSpec:
    return tf.TensorSpec([None], tf.as_dtype(array.dtype))


def _make_share(sentences: Sequence[Sentence], totals: Totals, tasks: Sequence[str]) -> Batch:
    if sentences:
        return make_training_batch(sentences, totals, tasks)
    # A replica without sentences must still join the all-reduce. A batch of padding has no loss.
    batch = make_training_batch([Sentence(("",))], totals, tasks)
    return batch._replace(lengths=0 * batch.lengths)
