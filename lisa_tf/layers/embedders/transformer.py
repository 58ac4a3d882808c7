"""A pretrained transformer of the BERT family."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.errors import ConfigError
from lisa_tf.features.graph.pieces.base import Splitter
from lisa_tf.features.graph.words import Pieces, pieces
from lisa_tf.keras_base import Layer, Settings, register
from lisa_tf.layers.attention import SelfAttention
from lisa_tf.layers.basic import Embedding, LayerNorm
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.contextual import Contextual, ScalarMix
from lisa_tf.layers.transformer_block import TransformerBlock
from lisa_tf.ops import record, replaceable

TUNED_LAYERS = "tuned_layers"
"""Under this name a fine-tuned transformer passes the result of `run_layers` to `record`."""


@register
@dataclass(frozen=True)
class Architecture(Settings):
    """A transformer's sizes. `positions` is the longest sequence of pieces that it reads."""

    pieces: int
    positions: int
    width: int
    layers: int
    heads: int
    hidden: int
    activation: str = "gelu"
    epsilon: float = 1e-12


@register
class Transformer(Contextual):
    """Gives each word the state of its first subword piece. `lisa_tf.pretrained` loads one.

    Args:
        architecture: Its sizes.
        splitter: Turns words into pieces.
        fine_tune: Train it, and use its last layer. Otherwise it is frozen, and the output is a
            learned mix of its embeddings and all of its layers.
        tune_pieces: When fine-tuning, train the pieces' embeddings too.
        dropout: The rate within it, when fine-tuning.
        parse_heads: The (layer, head) pairs that `layers_of` injects a parse into.
        frozen_layers: When fine-tuning, leave this many of the lowest layers as they are.
        piece_dropout: When fine-tuning, the share of pieces whose embeddings are zeroed.
        middle_layer: When fine-tuning, follow the last layer's state with that of this layer,
            counted from 1. The top layers of a deep transformer make a few words into attention
            sinks, whose states no longer say which words they are.
    """

    def __init__(
        self,
        architecture: Architecture,
        splitter: Splitter,
        fine_tune: bool = False,
        tune_pieces: bool = False,
        dropout: float = 0.1,
        parse_heads: Sequence[tuple[int, int]] = (),
        frozen_layers: int = 0,
        piece_dropout: float = 0.0,
        middle_layer: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if middle_layer is not None and middle_layer not in range(1, architecture.layers):
            cure = f"Use a number from 1 to {architecture.layers - 1}, or None."
            raise ConfigError(f"transformer.middle_layer is {middle_layer!r}", cure)
        self.architecture = sizes = architecture
        self.splitter = splitter
        self.fine_tune = fine_tune
        self.tune_pieces = tune_pieces
        self.dropout = dropout
        self.parse_heads = parse_heads
        self.frozen_layers = frozen_layers
        self.piece_dropout = piece_dropout
        self.middle_layer = middle_layer
        self.featurize = partial(pieces, splitter, sizes.positions)
        self.drop_pieces = Dropout(piece_dropout, shared_axes=[2], rescale=False)
        self.pieces = Embedding(
            sizes.pieces, sizes.width, 0.02, trainable=fine_tune and tune_pieces
        )
        self.positions = Embedding(sizes.positions, sizes.width, 0.02)
        self.norm = LayerNorm(sizes.epsilon)
        self.drop = Dropout(dropout)
        self.blocks = [self._make_block(layer) for layer in range(sizes.layers)]
        for layer in (self.norm, *self.blocks):
            layer.build((None, None, sizes.width))
        for layer in (self.positions, self.norm):
            layer.trainable = fine_tune and not frozen_layers
        for number, block in enumerate(self.blocks):
            block.trainable = fine_tune and number >= frozen_layers
        if not fine_tune:
            self.mix = ScalarMix(sizes.layers + 1)

    @property
    def width(self) -> int:
        return self.architecture.width * (2 if self.fine_tune and self.middle_layer else 1)

    def resources(self) -> list[Any]:
        return self.splitter.resources()

    def frozen_parts(self) -> list[Any]:
        return [] if self.fine_tune else [self]

    def pretrained_weights(self) -> list[keras.Variable]:
        return self.trainable_weights if self.fine_tune else []

    def encoder_layers(self) -> list[Layer]:
        return [*self.blocks]

    def all_layers(self, features: Pieces) -> tf.Tensor:
        return tf.stack(self.run_layers(features, training=False), 2)

    def encode(self, features: Any, training: bool) -> tf.Tensor:
        if not self.fine_tune:
            return super().encode(features, training)
        layers = self.run_layers(features, training)
        record(TUNED_LAYERS, layers)
        if self.middle_layer:
            return tf.concat([layers[-1], layers[self.middle_layer]], -1)
        return layers[-1]

    @replaceable
    def run_layers(self, features: Pieces, training: bool) -> list[tf.Tensor]:
        """Returns `[batch, tokens, width]` for the embeddings and for each layer."""
        ids, mask, firsts, present, parse = features
        positions = self.positions(tf.range(tf.shape(ids)[1]))
        vectors = self.drop_pieces(self.pieces(ids), training=training)
        layers = [self.drop(self.norm(vectors + positions), training=training)]
        for block in self.blocks:
            injected = parse if tf.is_tensor(parse) and block.attention.parse_heads else None
            layers.append(
                block(layers[-1], injected, mask=mask, training=training, present=present)
            )
        return [tf.gather_nd(states, firsts) for states in layers]

    def _make_block(self, layer: int) -> TransformerBlock:
        sizes = self.architecture
        attention = SelfAttention(
            sizes.heads,
            sizes.width // sizes.heads,
            parse_heads=[head for number, head in self.parse_heads if number == layer],
            dropout=self.dropout,
            use_bias=True,
        )
        return TransformerBlock(
            attention, sizes.hidden, sizes.activation, sizes.epsilon, self.dropout
        )
