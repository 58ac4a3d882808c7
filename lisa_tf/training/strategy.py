"""Chooses the devices of a run."""

import tensorflow as tf

from lisa_tf.errors import ConfigError


def make_strategy(num_gpus: int | None = None) -> tf.distribute.Strategy:
    """Returns a strategy over `num_gpus` GPUs; by default over one GPU, or the CPU."""
    gpus = tf.config.list_physical_devices("GPU")
    # The original's default of one GPU also runs on a machine that has none.
    if (num_gpus or 0) > max(len(gpus), 1):
        cause = f"--num_gpus is {num_gpus}, but TensorFlow sees {len(gpus)}"
        raise ConfigError(cause, "Lower it, or install tensorflow[and-cuda].")
    if num_gpus == 0 and gpus:
        tf.config.set_visible_devices([], "GPU")
    if num_gpus and num_gpus > 1:
        return tf.distribute.MirroredStrategy([f"GPU:{index}" for index in range(num_gpus)])
    return tf.distribute.get_strategy()
