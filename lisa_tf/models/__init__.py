"""Whole models: words in; tags, trees and roles out. Importing them registers them for loading."""

from lisa_tf.models.base import Model
from lisa_tf.models.bilstm import BiLstm
from lisa_tf.models.decoder import Decoding
from lisa_tf.models.ensemble import Ensemble
from lisa_tf.models.flagship import Flagship
from lisa_tf.models.lisa import Lisa
from lisa_tf.models.lisa_settings import Dropouts, LossWeights, Sizes, Wiring
from lisa_tf.models.parser import Parser
from lisa_tf.models.pipeline import Pipeline
from lisa_tf.models.saving import load_model, save_model

__all__ = [
    "BiLstm",
    "Decoding",
    "Dropouts",
    "Ensemble",
    "Flagship",
    "Lisa",
    "LossWeights",
    "Model",
    "Parser",
    "Pipeline",
    "Sizes",
    "Wiring",
    "load_model",
    "save_model",
]
