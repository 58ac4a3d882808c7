"""Several syntax encoders as one."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.paths import Forest
from lisa_tf.keras_base import register
from lisa_tf.layers.syntax.base import SyntaxEncoder


@register
class Combination(SyntaxEncoder):
    """Concatenates the vectors of `parts`, which share their labels."""

    reads_relations = False

    def __init__(self, parts: Sequence[SyntaxEncoder], **kwargs: Any) -> None:
        super().__init__(parts[0].labels, sum(part.units for part in parts), **kwargs)
        self.parts = list(parts)
        self.reads_relations = any(part.reads_relations for part in parts)

    def encode(
        self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor, training: bool = False
    ) -> tf.Tensor:
        vectors = [part.encode_in_mode(forest, relations, frames, training) for part in self.parts]
        return tf.concat(vectors, -1)
