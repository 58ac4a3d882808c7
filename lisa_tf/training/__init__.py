"""Trains any model with one loop. It takes ordinary arguments, which `config/` reads from gin."""

from lisa_tf.training.experiment import Experiment, Optimization, Selection
from lisa_tf.training.loop import train
from lisa_tf.training.sources import Source

__all__ = ["Experiment", "Optimization", "Selection", "Source", "train"]
