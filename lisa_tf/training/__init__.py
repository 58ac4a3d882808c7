"""Trains any model with one loop. `config/` turns gin files into the `Experiment` it takes."""

from lisa_tf.training.experiment import Experiment, Optimization, Selection
from lisa_tf.training.loop import train
from lisa_tf.training.sources import Source

__all__ = ["Experiment", "Optimization", "Selection", "Source", "train"]
