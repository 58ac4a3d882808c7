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

    def make_weights(self) -> None:
        """It has none of its own."""

    def encode(self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        return tf.concat([part.encode(forest, relations, frames) for part in self.parts], -1)
