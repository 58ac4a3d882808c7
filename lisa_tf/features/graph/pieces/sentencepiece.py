"""SentencePiece's unigram model, which XLM-R and most multilingual encoders use."""

import base64
from dataclasses import dataclass
from typing import Any, Self

import tensorflow as tf
import tensorflow_text as tf_text
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.keras_base import register


@register
@dataclass
class SentencePiece(Splitter):
    """Runs SentencePiece's own code in the graph.

    Attributes:
        model: Its `ModelProto`, in base 64, with the pieces in the order of the encoder's ids.
    """

    model: str = ""

    def __post_init__(self) -> None:
        with tf.init_scope():
            self._tokenizer = tf_text.SentencepieceTokenizer(base64.b64decode(self.model))

    @classmethod
    def of(cls, model: str, start: int, end: int, unknown: int) -> Self:
        """Returns the splitter of a model, whose pieces it lists."""
        return cls([piece.piece for piece in parse(model).pieces], start, end, unknown, model)

    def split_flat(self, words: tf.Tensor) -> tf.RaggedTensor:
        return self._tokenizer.tokenize(words)

    def resources(self) -> list[Any]:
        return [self._tokenizer]

    def get_config(self) -> dict[str, Any]:
        """Leaves out the pieces: `model` has them, and Keras is slow to walk 250,000."""
        return {name: getattr(self, name) for name in ("model", "start", "end", "unknown")}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls.of(**config)


def parse(model: str) -> Any:
    """Returns the `ModelProto` of `SentencePiece.model`."""
    return ModelProto.FromString(base64.b64decode(model))
