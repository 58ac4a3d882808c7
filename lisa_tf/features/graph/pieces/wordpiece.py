"""BERT's WordPiece."""

from dataclasses import dataclass

import tensorflow as tf
import tensorflow_text as tf_text

from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.keras_base import register

_SPACE = r"[\t\n\r\p{Z}]"
_INVISIBLE = r"[\p{C}\x{FFFD}]"
_PUNCTUATION = r"[!-/:-@\[-`{-~\p{P}]"
_CHINESE = (
    r"[\x{4E00}-\x{9FFF}\x{3400}-\x{4DBF}\x{F900}-\x{FAFF}\x{20000}-\x{2A6DF}"
    r"\x{2A700}-\x{2CEAF}\x{2F800}-\x{2FA1F}]"
)
_LONGEST = 100


@register
@dataclass
class WordPiece(Splitter):
    """Normalises as Hugging Face's tokenizer does; tensorflow-text's own differs on ß and ½."""

    lowercase: bool = False
    strip_accents: bool = False
    split_chinese: bool = True

    def __post_init__(self) -> None:
        self._tokenizer = tf_text.FastWordpieceTokenizer(
            list(self.pieces),
            max_bytes_per_word=4 * _LONGEST,
            token_out_type=tf.int32,
            unknown_token=self.pieces[self.unknown],
            no_pretokenization=True,
        )

    def split_flat(self, words: tf.Tensor) -> tf.RaggedTensor:
        words = tf.strings.regex_replace(words, _SPACE, " ")
        words = tf.strings.regex_replace(words, _INVISIBLE, "")
        if self.strip_accents:
            words = tf.strings.regex_replace(tf_text.normalize_utf8(words, "NFD"), r"\p{Mn}", "")
        if self.lowercase:
            # Hugging Face lowers letter by letter, so that a final sigma is not special.
            words = tf.strings.lower(tf.strings.regex_replace(words, "\u03a3", "\u03c3"), "utf-8")
        alone = f"{_PUNCTUATION}|{_CHINESE}" if self.split_chinese else _PUNCTUATION
        parts = tf_text.regex_split(words, f" |{alone}", alone)
        is_long = tf.strings.length(parts.values, "UTF8_CHAR") > _LONGEST
        # Hugging Face limits a word's characters, and this tokenizer its bytes. So a word past the
        # first limit is replaced by one past the second, which becomes the unknown piece.
        pieces = self._tokenizer.tokenize(tf.where(is_long, "x" * (4 * _LONGEST + 1), parts.values))
        splits = tf.gather(pieces.row_splits, parts.row_splits)
        return tf.RaggedTensor.from_row_splits(pieces.values, splits, validate=False)
