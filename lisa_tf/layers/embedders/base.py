"""The interface of every input, and the concatenation of several."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.keras_base import Layer, register
from lisa_tf.layers.embedders.on_strings import OnStrings, vectors_of


class Embedder(OnStrings):
    """Turns words into vectors. A subclass sets `featurize`, and implements `width` and `encode`.

    One that implements `embed` instead works too, but brings its strings into the training step.

    Attributes:
        featurize: A function without weights, from string `[batch, tokens]` words and `[batch]`
            lengths to any tuple of tensors. `features.py` has those of our own embedders.
        parts: The embedders that it is made of. Its features are then a tuple of theirs.
    """

    featurize: Callable[..., Any]
    parts: Sequence["Embedder"] = ()

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # No weight depends on the input's shape, so a subclass makes them in its constructor.
        self.built = True

    @property
    def width(self) -> int:
        """The width of the output."""
        raise NotImplementedError

    def encode(self, features: Any, training: bool) -> tf.Tensor:
        """Returns `[batch, tokens, width]`; what it returns for padding is ignored."""
        raise NotImplementedError

    def frozen_parts(self) -> list[Any]:
        """Returns the embedders within this one whose layers may be computed once and cached."""
        return []

    def pretrained_weights(self) -> list[keras.Variable]:
        """Returns the weights that are fine-tuned at their own learning rate."""
        return []

    def encoder_layers(self) -> list[Layer]:
        """Returns the layers that the benchmark counts as an encoder."""
        return []


@register
class Concatenation(Embedder):
    """Several embedders side by side."""

    def __init__(self, parts: Sequence[Embedder], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.parts = list(parts)

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def encode(self, features: Any, training: bool) -> tf.Tensor:
        vectors = [vectors_of(*pair, training) for pair in zip(self.parts, features, strict=True)]
        return tf.concat([tf.cast(part, self.compute_dtype) for part in vectors], -1)

    def frozen_parts(self) -> list[Any]:
        return [frozen for part in self.parts for frozen in part.frozen_parts()]

    def pretrained_weights(self) -> list[keras.Variable]:
        return [weight for part in self.parts for weight in part.pretrained_weights()]

    def encoder_layers(self) -> list[Layer]:
        return [layer for part in self.parts for layer in part.encoder_layers()]
