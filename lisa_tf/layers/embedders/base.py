"""The interface of every input, and the concatenation of several."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.features.graph.words import Frozen
from lisa_tf.keras_base import Layer, register, run_as_call
from lisa_tf.ops import zero_padding


class Embedder(Layer):
    """Turns words into vectors. A subclass sets `featurize`, and implements `width` and `encode`.

    The two halves are apart so that training can run `featurize` in the input pipeline.

    Call arguments:
        words: string `[batch, tokens]`.
        lengths: int32 `[batch]`; by default each sentence ends at its last word that is not "".
        cached: The layers of each of `frozen_parts()`, if they are already computed.

    Returns:
        float `[batch, tokens, width]`, zero at padding, with a Keras mask that is false at "".

    Attributes:
        featurize: A function without weights, from string `[batch, tokens]` words and `[batch]`
            lengths to a tensor or a tuple of them. Ours are in `features/graph/words.py`.
        parts: The embedders that it is made of. Its features are then a tuple of theirs.
    """

    featurize: Callable[..., Any]
    parts: Sequence["Embedder"] = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # Models run the two halves themselves, and would skip either of these in silence.
        for name in {"call", "embed"} & vars(cls).keys():
            raise TypeError(f"{cls.__name__}.{name} would not run: use `featurize` and `encode`")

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

    def find_features(
        self, words: tf.Tensor, lengths: tf.Tensor, cached: Sequence[tf.Tensor] = ()
    ) -> Any:
        """Returns what `to_vectors` needs. `cached` may hold the layers of `frozen_parts()`."""
        if not self.parts:
            return Frozen(cached[0]) if cached else self.featurize(words, lengths)
        features = []
        for part in self.parts:
            count = len(part.frozen_parts())
            features.append(part.find_features(words, lengths, cached[:count]))
            cached = cached[count:]
        return tuple(features)

    def to_vectors(self, features: Any, training: bool) -> tf.Tensor:
        """Runs `encode`, and returns its vectors in this layer's precision."""
        vectors = run_as_call(partial(self.encode, features, training), training)
        return tf.cast(vectors, self.compute_dtype)

    def call(
        self,
        words: tf.Tensor,
        lengths: tf.Tensor | None = None,
        cached: Sequence[tf.Tensor] | None = None,
        training: bool = False,
    ) -> tf.Tensor:
        lengths = lengths_of(words) if lengths is None else tf.cast(lengths, tf.int32)
        vectors = self.to_vectors(self.find_features(words, lengths, cached or ()), training)
        vectors = zero_padding(vectors, tf.sequence_mask(lengths, tf.shape(words)[1]))
        return tf.ensure_shape(vectors, [*words.shape, self.width])

    def compute_output_spec(self, words: Any, *args: Any, **kwargs: Any) -> Any:
        return keras.KerasTensor((*words.shape, self.width), self.compute_dtype)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        return mask_of_words(inputs)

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
        pairs = zip(self.parts, features, strict=True)
        vectors = [part.to_vectors(own, training) for part, own in pairs]
        return tf.concat([tf.cast(part, self.compute_dtype) for part in vectors], -1)

    def frozen_parts(self) -> list[Any]:
        return [frozen for part in self.parts for frozen in part.frozen_parts()]

    def pretrained_weights(self) -> list[keras.Variable]:
        return [weight for part in self.parts for weight in part.pretrained_weights()]

    def encoder_layers(self) -> list[Layer]:
        return [layer for part in self.parts for layer in part.encoder_layers()]


def lengths_of(words: tf.Tensor) -> tf.Tensor:
    """Returns int32 `[batch]`: each sentence ends at its last word that is not ""."""
    return tf.reduce_max(tf.where(words != "", tf.range(1, tf.shape(words)[1] + 1), 0), 1)


def mask_of_words(words: Any) -> Any:
    """Returns the Keras mask of strings, real or symbolic: false at ""."""
    if keras.backend.is_keras_tensor(words):
        return keras.KerasTensor(words.shape, "bool")
    return tf.not_equal(words, "")
