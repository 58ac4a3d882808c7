"""From words to the integers that each embedder reads. Nothing here has a weight.

Each function takes its settings, then string `[batch, tokens]` words and int32 `[batch]` lengths.
`features/light/words.py` does the same without TensorFlow.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import tensorflow as tf

from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.features.graph.pieces.windows import Windows
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.rules.spelling import AFFIXES, SHAPES

CHARACTER_CODES = 261
_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _FILLER = range(256, CHARACTER_CODES)


class Frozen(NamedTuple):
    """A frozen input's `[batch, tokens, depth, width]` layers, computed outside the network."""

    layers: tf.Tensor


class Pieces(NamedTuple):
    """What a transformer reads. `Windows` describes `ids`, `mask` and `firsts`.

    Attributes:
        present: int32 `[pieces, 2]`: where `mask` is true.
        parse: If there is one to inject, int32 `[windows, positions]` heads.
    """

    ids: tf.Tensor
    mask: tf.Tensor
    firsts: tf.Tensor
    present: tf.Tensor
    parse: Any = ()


class Characters(NamedTuple):
    """What ELMo reads, all int32. Each sentence lies between marks for its start and its end.

    Attributes:
        codes: `[distinct, characters]`: the two marks, and then each distinct word.
        rows: `[batch, tokens + 2]`: each word's row in `codes`.
        lengths: `[batch]`, with the marks.
    """

    codes: tf.Tensor
    rows: tf.Tensor
    lengths: tf.Tensor


def lookups(
    vocabularies: Sequence[Vocabulary], words: tf.Tensor, lengths: tf.Tensor
) -> tuple[tf.Tensor, ...]:
    """Returns the words' ids in each vocabulary."""
    return tuple(vocabulary.to_ids(words) for vocabulary in vocabularies)


def spellings(buckets: int, words: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """Returns `[kinds, batch, tokens]`: the hashes of each word's shape and affixes."""
    shape, lowercase = words, tf.strings.lower(words, encoding="utf-8")
    for pattern, symbol in SHAPES:
        shape = tf.strings.regex_replace(shape, pattern, symbol)
    affixes = [tf.strings.regex_replace(lowercase, pattern, r"\1") for pattern in AFFIXES]
    kinds = tf.stack([f"{kind}:" + text for kind, text in enumerate([shape, *affixes])])
    return tf.strings.to_hash_bucket_fast(kinds, buckets)


def pieces(
    splitter: Splitter,
    size: int,
    words: tf.Tensor,
    lengths: tf.Tensor,
    heads: tf.Tensor | None = None,
) -> Pieces:
    """Returns windows of at most `size` pieces."""
    windows = Windows(splitter, words, lengths, size)
    present = tf.cast(tf.where(windows.mask), tf.int32)
    parse = () if heads is None else windows.piece_heads(heads)
    return Pieces(windows.ids, windows.mask, windows.firsts, present, parse)


def characters(size: int, words: tf.Tensor, lengths: tf.Tensor) -> Characters:
    """Returns each word's bytes between two markers, cut or filled to `size`."""
    distinct, rows = tf.unique(tf.reshape(words, [-1]))
    rows = tf.pad(tf.reshape(rows + 2, tf.shape(words)), [[0, 0], [1, 1]])
    rows = tf.where(tf.range(tf.shape(rows)[1]) == lengths[:, None] + 1, 1, rows)

    most_bytes, places = size - 2, tf.range(size)
    codes = tf.cast(tf.io.decode_raw(distinct, tf.uint8, fixed_length=most_bytes), tf.int32)
    marks = tf.pad([[_SENTENCE_START], [_SENTENCE_END]], [[0, 0], [0, most_bytes - 1]])
    codes = tf.pad(tf.concat([marks, codes], 0), [[0, 0], [1, 1]])
    ends = tf.concat([[1, 1], tf.minimum(tf.strings.length(distinct), most_bytes)], 0)[:, None] + 1
    codes = tf.where(places < ends, codes, tf.where(places == ends, _WORD_END, _FILLER))
    return Characters(tf.where(places == 0, _WORD_START, codes), rows, lengths + 2)
