"""Lets Keras's own layers work in our training step as they do in `fit`."""

from typing import Any

import keras
import tensorflow as tf

from lisa_tf.layers.dropout import has_step_seed, next_step_seed

_SEED_STATE = "seed_generator_state"  # Keras's name for the variable of a `SeedGenerator`.


class TrainingScope(keras.StatelessScope):
    """Collects what layers pass to `add_loss`, and seeds Keras's random layers from the step.

    Keras's `Dropout` keeps its seed in a variable. That is the same on every replica, and
    checkpoints do not hold it. Within `dropout_seed` this scope replaces it by a seed that
    depends on the step and the replica, so that a resumed run draws the same masks.

    Attributes:
        losses: The tensors that were passed to `add_loss`.
    """

    def __init__(self) -> None:
        super().__init__(collect_losses=True)

    def get_current_value(self, variable: keras.Variable) -> tf.Tensor | None:
        """Returns what Keras should read in place of a variable, or `None` for its own value."""
        if not _is_replaced(variable):
            return None
        # Keras's seeds may have 32 bits, so ours are hashed rather than cut short.
        seed = tf.random.stateless_uniform([2], next_step_seed(), 0, 2**30, tf.int32, alg="philox")
        return tf.cast(seed, variable.dtype)

    def add_update(self, update: tuple[keras.Variable, Any]) -> None:
        """Assigns at once, as outside any scope: batch normalization's statistics, for example."""
        variable, value = update
        if not _is_replaced(variable):
            variable._direct_assign(value)


def _is_replaced(variable: keras.Variable) -> bool:
    return variable.name == _SEED_STATE and has_step_seed()
