"""Whole models: words in; tags, trees and roles out. Importing them registers them for loading."""

from lisa_tf.models.base import Model
from lisa_tf.models.decoder import Decoding
from lisa_tf.models.lisa import Lisa
from lisa_tf.models.lisa_settings import Dropouts, LossWeights, Sizes, Wiring
from lisa_tf.models.saving import load_model, save_model

__all__ = [
    "Decoding",
    "Dropouts",
    "Lisa",
    "LossWeights",
    "Model",
    "Sizes",
    "Wiring",
    "load_model",
    "save_model",
]
