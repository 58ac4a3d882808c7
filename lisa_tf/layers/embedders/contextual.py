"""What pretrained, layered inputs share: a frozen part, and a learned mix of its layers."""

import hashlib
import json
from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.words import Frozen
from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.embedders.base import Embedder


@register
class ScalarMix(Layer):
    """ELMo's mix of `[batch, tokens, depth, width]`: gamma * sum(softmax(w)_k * layer_k)."""

    def __init__(self, depth: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.depth = depth
        self.logits = self.add_weight((depth,), "zeros", name="logits")
        self.gamma = self.add_weight((), "ones", name="gamma")
        self.built = True

    def call(self, layers: tf.Tensor) -> tf.Tensor:
        weights = tf.unstack(self.gamma * tf.nn.softmax(self.logits))
        parts = tf.unstack(layers, self.depth, axis=2)
        return tf.add_n([weight * part for weight, part in zip(weights, parts, strict=True)])

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:2], input_shape[3])


class Contextual(Embedder):
    """A frozen network and a learned `mix`. A subclass implements `all_layers`."""

    mix: ScalarMix

    @property
    def depth(self) -> int:
        """How many layers are mixed."""
        return self.mix.depth

    def all_layers(self, features: Any) -> tf.Tensor:
        """Returns float `[batch, tokens, depth, width]`."""
        raise NotImplementedError

    def layers_of(
        self, words: tf.Tensor, lengths: tf.Tensor, heads: tf.Tensor | None = None
    ) -> tf.Tensor:
        """Returns `all_layers` for strings. A transformer may be given `heads` to inject."""
        return self.all_layers(self.featurize(words, lengths, *([] if heads is None else [heads])))

    def fingerprint(self) -> str:
        """Returns a hash of all that `layers_of` depends on."""
        config = {k: v for k, v in self.get_config().items() if k not in ("name", "handle")}
        digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
        mixing = {id(weight) for weight in self.mix.weights}
        for weight in self.weights:
            if id(weight) not in mixing:
                digest.update(weight.numpy().tobytes())
        return digest.hexdigest()

    def frozen_parts(self) -> list[Any]:
        return [self]

    def encode(self, features: Any, training: bool) -> tf.Tensor:
        layers = features.layers if isinstance(features, Frozen) else self.all_layers(features)
        return self.mix(tf.stop_gradient(layers))
