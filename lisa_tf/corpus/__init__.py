"""Sentences, and the files that hold them."""

from lisa_tf.corpus.formats.bio import Columns
from lisa_tf.corpus.formats.reading import read_corpus, read_sentences
from lisa_tf.corpus.sentence import Frame, Sentence

__all__ = ["Columns", "Frame", "Sentence", "read_corpus", "read_sentences"]
