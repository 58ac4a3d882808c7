"""Keras layers for use in any model. Importing them registers them for `load_model`."""

from lisa_tf.features.transitions import bio_transitions
from lisa_tf.layers.attention import SelfAttention
from lisa_tf.layers.biaffine import ArcScorer, Bilinear, RelationScorer
from lisa_tf.layers.crf import Crf, CrfLoss
from lisa_tf.layers.embedders.base import Concatenation, Embedder
from lisa_tf.layers.embedders.spelling import Spelling
from lisa_tf.layers.embedders.words import WordEmbedder
from lisa_tf.layers.encoder import EncoderBlock, InputConvolutions
from lisa_tf.layers.parse import ParseLoss, best_trees
from lisa_tf.layers.viterbi import Viterbi
from lisa_tf.layers.vocabulary import Vocabulary

__all__ = [
    "ArcScorer",
    "Bilinear",
    "Concatenation",
    "Crf",
    "CrfLoss",
    "Embedder",
    "EncoderBlock",
    "InputConvolutions",
    "ParseLoss",
    "RelationScorer",
    "SelfAttention",
    "Spelling",
    "Viterbi",
    "Vocabulary",
    "WordEmbedder",
    "best_trees",
    "bio_transitions",
]
