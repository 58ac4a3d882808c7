"""Keras layers for use in any model. Importing them registers them for `load_model`."""

from lisa_tf.decoding.graph.trees import best_trees
from lisa_tf.decoding.transitions import bio_transitions
from lisa_tf.features.graph.paths import Forest
from lisa_tf.features.graph.pieces.byte_pairs import BytePairs
from lisa_tf.features.graph.pieces.sentencepiece import SentencePiece
from lisa_tf.features.graph.pieces.wordpiece import WordPiece
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import register
from lisa_tf.layers.attention import SelfAttention
from lisa_tf.layers.basic import Embedding
from lisa_tf.layers.biaffine import ArcScorer, Bilinear, RelationScorer
from lisa_tf.layers.crf import Crf, CrfLoss
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Concatenation, Embedder
from lisa_tf.layers.embedders.contextual import ScalarMix
from lisa_tf.layers.embedders.elmo import Elmo
from lisa_tf.layers.embedders.elmo_characters import ElmoOptions
from lisa_tf.layers.embedders.hub_elmo import HubElmo
from lisa_tf.layers.embedders.spelling import Spelling
from lisa_tf.layers.embedders.transformer import Architecture, Transformer
from lisa_tf.layers.embedders.words import WordEmbedder
from lisa_tf.layers.encoder import EncoderBlock, InputConvolutions
from lisa_tf.layers.lstm import BidirectionalLstms, HighwayLstms, Lstm
from lisa_tf.layers.parse import ParseLoss
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.layers.syntax.combination import Combination
from lisa_tf.layers.syntax.pattern import Pattern
from lisa_tf.layers.syntax.shortest_path import ShortestPath
from lisa_tf.layers.syntax.tree_gru import TreeGru
from lisa_tf.layers.syntax.tree_position import TreePosition
from lisa_tf.layers.transformer_block import TransformerBlock
from lisa_tf.layers.viterbi import Viterbi

register(Labels)

__all__ = [
    "ArcScorer",
    "Architecture",
    "BidirectionalLstms",
    "Bilinear",
    "BytePairs",
    "Combination",
    "Concatenation",
    "Crf",
    "CrfLoss",
    "Dropout",
    "Elmo",
    "ElmoOptions",
    "Embedder",
    "Embedding",
    "EncoderBlock",
    "Forest",
    "HighwayLstms",
    "HubElmo",
    "InputConvolutions",
    "Labels",
    "Lstm",
    "ParseLoss",
    "Pattern",
    "RelationScorer",
    "ScalarMix",
    "SelfAttention",
    "SentencePiece",
    "ShortestPath",
    "Spelling",
    "SyntaxEncoder",
    "Transformer",
    "TransformerBlock",
    "TreeGru",
    "TreePosition",
    "Viterbi",
    "Vocabulary",
    "WordEmbedder",
    "WordPiece",
    "best_trees",
    "bio_transitions",
]
