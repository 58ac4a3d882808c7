"""Whole models: words in; tags, trees and roles out. Importing them registers them for loading."""

from lisa_tf.models.bilstm import BiLstm
from lisa_tf.models.ensemble import Ensemble
from lisa_tf.models.flagship import Flagship
from lisa_tf.models.heads.base import Head
from lisa_tf.models.heads.role_decoder import Decoding
from lisa_tf.models.lisa import Lisa
from lisa_tf.models.lisa_settings import Dropouts, LossWeights, Sizes, Wiring
from lisa_tf.models.model import Model
from lisa_tf.models.parser import Parser
from lisa_tf.models.pipeline import Pipeline
from lisa_tf.models.records import Encoding, Inputs, Parse
from lisa_tf.models.saving import load_model, save_model

Staged = Model
"""Another name for `Model`."""

__all__ = [
    "BiLstm",
    "Decoding",
    "Dropouts",
    "Encoding",
    "Ensemble",
    "Flagship",
    "Head",
    "Inputs",
    "Lisa",
    "LossWeights",
    "Model",
    "Parse",
    "Parser",
    "Pipeline",
    "Sizes",
    "Staged",
    "Wiring",
    "load_model",
    "save_model",
]
