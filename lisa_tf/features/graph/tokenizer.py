"""Splits English text into words in the graph, as the English Web Treebank does."""

from typing import NamedTuple

import tensorflow as tf
import tensorflow_text as tf_text

from lisa_tf.features.rules.tokenizer import BLANK, CHUNK, STEM

_GROUPS = "".join(rf"\{group}" for group in range(1, 10))


class Words(NamedTuple):
    """Ragged `[batch, words]`: each word, and its start and end in characters."""

    words: tf.RaggedTensor
    starts: tf.RaggedTensor
    ends: tf.RaggedTensor


def tokenize(texts: tf.Tensor) -> Words:
    """Splits string `[batch]`. Every character but white space ends up in one word."""
    texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="replace")
    texts = tf.strings.regex_replace(texts, r"\x00", "\ufffd")  # The splitter would lose NUL.
    # Each match of CHUNK is kept as a token, white space too, so that lengths give offsets.
    chunks = tf_text.regex_split(texts, CHUNK, "(?s).+")
    # A chunk such as "don't" becomes its stem and the rest. For any other the rest is empty.
    stems = tf.strings.regex_replace(chunks.values, f"^{STEM}$", _GROUPS)
    cuts = tf.strings.length(stems)
    rests = tf.strings.substr(chunks.values, cuts, tf.strings.length(chunks.values))
    pieces = tf.reshape(tf.stack([stems, rests], 1), [-1])
    # From here on all is flat, `[pieces]`, and `rows` says which text each piece is from.
    rows = tf.repeat(chunks.value_rowids(), 2)
    sizes = tf.strings.length(pieces, unit="UTF8_CHAR")
    origins = tf.cumsum(tf.strings.length(texts, unit="UTF8_CHAR"), exclusive=True)
    ends = tf.cumsum(sizes) - tf.gather(origins, rows)
    is_word = ~tf.strings.regex_full_match(pieces, f"[{BLANK}]*")
    return Words(
        *(
            tf.RaggedTensor.from_value_rowids(
                values[is_word], rows[is_word], chunks.nrows(), validate=False
            )
            for values in (pieces, ends - sizes, ends)
        )
    )
