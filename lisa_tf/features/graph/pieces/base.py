"""The interface of a splitter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import tensorflow as tf

from lisa_tf.features.rules.pieces import MAX_CHARACTERS
from lisa_tf.keras_base import Settings


@dataclass
class Splitter(Settings):
    """A subclass implements `split_flat`.

    Attributes:
        pieces: The vocabulary, in the order of its ids.
        start: The id that opens a sequence.
        end: The id that closes it.
        unknown: The id for a word that has no other pieces.
    """

    pieces: Sequence[str]
    start: int
    end: int
    unknown: int

    def split_flat(self, words: tf.Tensor) -> tf.RaggedTensor:
        """Returns int32 `[words, pieces]` for string `[words]`; a row may be empty."""
        raise NotImplementedError

    def resources(self) -> list[Any]:
        """Returns what an export must track for it."""
        return []

    def split(self, words: tf.Tensor) -> tf.RaggedTensor:
        """Returns int32 `[words, pieces]` for string `[words]`, with a piece or more for each."""
        words = tf.strings.unicode_transcode(words, "UTF-8", "UTF-8")
        pieces = self.split_flat(tf.strings.substr(words, 0, MAX_CHARACTERS, unit="UTF8_CHAR"))
        is_empty = pieces.row_lengths() == 0
        filler = tf.fill([tf.math.count_nonzero(is_empty)], self.unknown)
        fillers = tf.RaggedTensor.from_row_lengths(
            filler, tf.cast(is_empty, tf.int64), validate=False
        )
        return tf.concat([pieces, fillers], 1)
