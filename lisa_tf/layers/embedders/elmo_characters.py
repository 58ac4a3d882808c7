"""ELMo's encoder of single words, from their bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.words import CHARACTER_CODES
from lisa_tf.keras_base import Layer, Settings, register
from lisa_tf.layers.basic import Embedding, Linear


@register
@dataclass(frozen=True)
class ElmoOptions(Settings):
    """The sizes in an `options.json`; by default those of the published English model.

    Attributes:
        filters: The width and the number of each group of character convolutions.
        characters: A word's length in bytes, with its two markers.
        cell: The width of an LSTM's memory.
        projection: The width of its output, and half that of ELMo's.
    """

    character_width: int = 16
    filters: Sequence[Sequence[int]] = (
        *((1, 32), (2, 32), (3, 64), (4, 128)),
        *((5, 256), (6, 512), (7, 1024)),
    )
    characters: int = 50
    activation: str = "relu"
    highways: int = 2
    cell: int = 4096
    projection: int = 512
    layers: int = 2
    cell_clip: float | None = 3
    projection_clip: float | None = 3
    skip_connections: bool = True


class CharacterEncoder(Layer):
    """Convolutions over characters, highway layers and a projection."""

    def __init__(self, options: ElmoOptions, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.options = options
        width = sum(count for _, count in options.filters)
        self.embedding = Embedding(CHARACTER_CODES, options.character_width)
        self.convolutions = [Linear(count, window) for window, count in options.filters]
        self.gates = [Linear(width) for _ in range(options.highways)]
        self.transforms = [Linear(width) for _ in range(options.highways)]
        self.projection = Linear(options.projection)
        for layer in self.convolutions:
            layer.build((options.character_width,))
        for layer in (*self.gates, *self.transforms, self.projection):
            layer.build((width,))
        self.built = True

    def encode(self, codes: tf.Tensor) -> tf.Tensor:
        """Returns `[words, projection]` for int32 `[words, characters]`."""
        cast = partial(tf.cast, dtype=self.compute_dtype)
        characters = self.embedding(codes)
        features = []
        for layer in self.convolutions:
            filters = tf.reshape(layer.kernel, [layer.window, -1, layer.units])
            features.append(
                tf.reduce_max(tf.nn.conv1d(characters, cast(filters), 1, "VALID"), 1)
                + cast(layer.bias)
            )
        activation = tf.nn.relu if self.options.activation == "relu" else tf.tanh
        states = activation(tf.concat(features, -1))
        for gate, transform in zip(self.gates, self.transforms, strict=True):
            states += tf.sigmoid(gate(states)) * (tf.nn.relu(transform(states)) - states)
        return self.projection(states)
