"""Fetches other people's weights, and reads them into our layers."""

from lisa_tf.pretrained.elmo import load_elmo
from lisa_tf.pretrained.transformer import load_transformer
from lisa_tf.pretrained.vectors import load_word_vectors

__all__ = ["load_elmo", "load_transformer", "load_word_vectors"]
