"""Trains two families by plain descent without dropout. As a script, it is one of the workers."""

import sys
from dataclasses import dataclass

import keras
import numpy as np
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers
from lisa_tf.features.batching import Batching
from lisa_tf.models.naming import named_variables
from lisa_tf.training import Optimization
from lisa_tf.training.cluster import Cluster
from lisa_tf.training.feeding import distribute
from lisa_tf.training.step import Trainer
from lisa_tf.training.strategy import make_strategy

# With two replicas: one gets no sentence; they split a batch unequally; each gets a whole batch.
SHAPES = [[slice(1)], [slice(3)], [slice(1), slice(1, 3)]]
UPDATES = [[support.TRAIN[3 * n :][part] for part in SHAPES[n % 3]] for n in range(20)]
FAMILIES = {
    "lisa": tiny_models.tiny_lisa,
    "bilstm": lambda: tiny_models.tiny_bilstm(detector_units=0),
}


@dataclass
class PlainDescent:
    def update(self, weight, slots, gradient, rate, step):
        tf.raw_ops.ResourceApplyGradientDescent(var=weight.handle, alpha=rate, delta=gradient)


def descend(strategy):
    """Returns each family's flat weights: at the start, after clipped steps, and after others."""
    found = {}
    for family, make in FAMILIES.items():
        keras.utils.set_random_seed(0)
        with strategy.scope():
            model = make()
        for layer in model._flatten_layers():
            if isinstance(layer, layers.Dropout):
                layer.rate = 0
        weights = [weight for weight in named_variables(model).values() if weight.trainable]
        # With large weights training is chaotic, and rounding alone would make the runs diverge.
        start, rows, gradients = [0.3 * weight.numpy() for weight in weights], [], None
        for clip_norm in (0.5, 0):
            for weight, value in zip(weights, start, strict=True):
                weight.assign(value)
            settings = Optimization(PlainDescent(), learning_rate=0.03, clip_norm=clip_norm)
            trainer, batches = Trainer(model, settings, strategy), distribute(UPDATES, strategy)
            trainer._differentiate = gradients  # Tracing it again would double the time.
            for step, update in enumerate(UPDATES, 1):
                rounds = len(Batching().deal(update, strategy.num_replicas_in_sync))
                trainer.step(batches, rounds, step, 1.0)
            gradients = trainer._differentiate
            rows.append([weight.numpy() for weight in weights])
        found[family] = np.stack([np.concatenate(row, None) for row in (start, *rows)])
    return found


if __name__ == "__main__":
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})  # It is slow.
    strategy = make_strategy()
    np.savez(f"{sys.argv[1]}/{strategy.cluster_resolver.task_id}.npz", **descend(strategy))
    Cluster(strategy).wait()
