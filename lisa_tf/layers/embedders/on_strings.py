"""Calls on embedders that take strings: each finds the features, and then runs the network.

They serve plain Keras models, and subclasses that implement `embed` on strings.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from lisa_tf.features.graph.words import Frozen
from lisa_tf.keras_base import Layer, overrides
from lisa_tf.ops import zero_padding


class Strings(NamedTuple):
    """Stands for the features of an embedder that insists on the words themselves."""

    words: tf.Tensor
    lengths: tf.Tensor
    cached: tuple[tf.Tensor, ...]


class OnStrings(Layer):
    """The base of `Embedder`.

    Call arguments:
        words: string `[batch, tokens]`.
        lengths: int32 `[batch]`; by default each sentence ends at its last word that is not "".
        cached: The output of each of `frozen_parts()`, if it is already computed.

    Returns:
        float `[batch, tokens, width]`, zero at padding, with a Keras mask that is false at "".
    """

    def call(
        self: Any,
        words: tf.Tensor,
        lengths: tf.Tensor | None = None,
        cached: Sequence[tf.Tensor] | None = None,
        training: bool = False,
    ) -> tf.Tensor:
        if lengths is None:
            ends = tf.where(words != "", tf.range(1, tf.shape(words)[1] + 1), 0)
            lengths = tf.reduce_max(ends, 1)
        lengths = tf.cast(lengths, tf.int32)
        vectors = tf.cast(self.embed(words, lengths, cached or (), training), self.compute_dtype)
        vectors = zero_padding(vectors, tf.sequence_mask(lengths, tf.shape(words)[1]))
        return tf.ensure_shape(vectors, [*words.shape, self.width])

    def embed(
        self: Any, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor], training: bool
    ) -> tf.Tensor:
        """Returns the vectors; what it returns for padding is ignored."""
        return self.encode(_own_features(self, words, lengths, cached), training)

    def compute_output_spec(self: Any, words: Any, *args: Any, **kwargs: Any) -> Any:
        return keras.KerasTensor((*words.shape, self.width), self.compute_dtype)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        if keras.backend.is_keras_tensor(inputs):
            return keras.KerasTensor(inputs.shape, "bool")
        return tf.not_equal(inputs, "")


class LayersOnStrings(OnStrings):
    """The base of `Contextual`."""

    def layers_of(
        self: Any, words: tf.Tensor, lengths: tf.Tensor, heads: tf.Tensor | None = None
    ) -> tf.Tensor:
        """Returns float `[batch, tokens, depth, width]`. A transformer may inject `heads`."""
        return self.all_layers(self.featurize(words, lengths, *([] if heads is None else [heads])))

    def embed(
        self: Any, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor], training: bool
    ) -> tf.Tensor:
        """Goes by way of `layers_of`, which a subclass may replace."""
        if self.frozen_parts() and not cached:
            cached = [self.layers_of(words, lengths)]
        return super().embed(words, lengths, cached, training)


class StatesOnStrings(LayersOnStrings):
    """The base of `Elmo`."""

    def continue_from(
        self: Any, words: tf.Tensor, lengths: tf.Tensor, states: Sequence[Any] | None = None
    ) -> tuple[tf.Tensor, list[Any]]:
        """Returns `layers_of` and the LSTMs' last states.

        The reference implementation starts each row of a batch from the row's last states in the
        batch before. Pass them as `states` to do the same.
        """
        return self.run_from(self.featurize(words, lengths), states)


def features_of(
    embedder: Any, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor]
) -> Any:
    """Returns what `vectors_of` needs; the words themselves, if the class works on strings."""
    if any(overrides(embedder, name, __name__) for name in ("call", "embed", "layers_of")):
        return Strings(words, lengths, tuple(cached))
    return _own_features(embedder, words, lengths, cached)


def vectors_of(embedder: Any, features: Any, training: bool) -> tf.Tensor:
    """Returns `[batch, tokens, width]`, with anything at padding."""
    if isinstance(features, Strings):
        return tf.identity(embedder(*features, training=training))  # Without the Keras mask.
    return tf.cast(embedder.encode(features, training), embedder.compute_dtype)


def _own_features(
    embedder: Any, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor]
) -> Any:
    if not embedder.parts:
        return Frozen(cached[0]) if cached else embedder.featurize(words, lengths)
    features = []
    for part in embedder.parts:
        count = len(part.frozen_parts())
        features.append(features_of(part, words, lengths, cached[:count]))
        cached = cached[count:]
    return tuple(features)
