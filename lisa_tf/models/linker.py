"""The entity linker: a small mention-ranking model on top of a frozen encoder."""

from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from lisa_tf.corpus.coreference import ENTITY_TYPES
from lisa_tf.errors import ModelError
from lisa_tf.features.linker_inputs import (
    ATTRIBUTE_VALUES,
    ATTRIBUTES,
    BEST,
    CANDIDATES,
    PAIR_BYTES,
    LinkerInputs,
    Links,
)
from lisa_tf.keras_base import register
from lisa_tf.models.naming import named_variables
from lisa_tf.models.saving import load_variables
from lisa_tf.storage.linker_files import read_linker_manifest
from lisa_tf.storage.saved import RESTORE, WEIGHTS, read_shapes

NEVER = -1e4
"""The logit of a candidate that does not exist."""

_INT8 = 127.0
_FIRST_PASS_SHARE = 0.3
_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1).astype(np.float32)


class LinkerScores(NamedTuple):
    """Logits for each phrase.

    Attributes:
        links: `[phrases, 1 + CANDIDATES]`: first for linking to nothing, then for each candidate.
        first_links: The same, from the first and rougher pass.
        types: `[phrases, types]`.
        feminine: `[phrases]`.
    """

    links: tf.Tensor
    first_links: tf.Tensor
    types: tf.Tensor
    feminine: tf.Tensor


@register
class AntecedentScorer(keras.layers.Layer):
    """Scores each candidate as the antecedent of a phrase, with one hidden layer over the pair.

    Args:
        units: The width of that layer.
        product_units: The width of the two projections whose product it also reads.

    Call arguments:
        phrases: float `[phrases, width]`.
        candidates: int32 `[phrases, CANDIDATES]`: rows of `phrases`, or -1.
        facts: float `[phrases, CANDIDATES, facts]`.

    Returns:
        Logits `[phrases, 1 + CANDIDATES]`. The first is for having no antecedent.
    """

    def __init__(self, units: int, product_units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.product_units = product_units
        self.as_anaphor = keras.layers.Dense(units)
        self.as_antecedent = keras.layers.Dense(units, use_bias=False)
        self.as_query = keras.layers.Dense(product_units)
        self.as_key = keras.layers.Dense(product_units)
        self.from_pair = keras.layers.Dense(units, use_bias=False)
        self.to_score = keras.layers.Dense(1, use_bias=False)
        self.to_null_score = keras.layers.Dense(1)

    def build(self, phrases_shape: Any, candidates_shape: Any, facts_shape: Any) -> None:
        projections = self.as_anaphor, self.as_antecedent, self.as_query, self.as_key
        for layer in (*projections, self.to_null_score):
            layer.build(phrases_shape)
        self.from_pair.build((None, self.product_units + facts_shape[-1]))
        self.to_score.build((None, self.units))

    def call(self, phrases: tf.Tensor, candidates: tf.Tensor, facts: tf.Tensor) -> tf.Tensor:
        rows = tf.maximum(candidates, 0)
        # Each phrase is projected once, and only the results are gathered for its pairs.
        products = self.as_query(phrases)[:, None] * tf.gather(self.as_key(phrases), rows)
        hidden = self.from_pair(tf.concat([products, facts], -1))
        hidden += self.as_anaphor(phrases)[:, None] + tf.gather(self.as_antecedent(phrases), rows)
        scores = tf.reshape(self.to_score(tf.nn.relu(hidden)), [-1, CANDIDATES])
        return tf.concat([self.to_null_score(phrases), tf.where(candidates >= 0, scores, NEVER)], 1)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units, "product_units": self.product_units}


@register
class Linker(keras.Model):
    """Gives each phrase of a document a type, and links it to an earlier phrase or to none.

    It works in two steps, which may run on different machines. `project` shrinks the encoder's
    states of each word to a few bytes while a sentence is labelled. `link` reads those of a
    document's phrases. It scores their candidates twice: the first pass tells each phrase what
    it probably refers to, so that in the second an "it" that means a company looks like one.

    Args:
        state_width: The width of the encoder's `word_states`.
        has_types: Its training data had types. If not, it gives each a probability of 0.
        vector_width: The number of bytes that are kept for each word.
        units: The width of a phrase's representation.
        pair_units: The width of the second pass's hidden layer. The first has half of it.
        state_dropout: The dropout rate of the encoder's states.
        dropout: The dropout rate of a phrase's representation.
    """

    def __init__(
        self,
        state_width: int,
        has_types: bool = True,
        vector_width: int = 192,
        units: int = 256,
        pair_units: int = 96,
        state_dropout: float = 0.3,
        dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.state_width = state_width
        self.has_types = has_types
        self.vector_width = vector_width
        self.units = units
        self.pair_units = pair_units
        self.state_dropout = state_dropout
        self.dropout = dropout
        self.drop_states = keras.layers.Dropout(state_dropout)
        self.drop = keras.layers.Dropout(dropout)
        self.to_vector = keras.layers.Dense(vector_width, "tanh")
        self.to_phrase = keras.layers.Dense(units, "relu")
        self.first_scorer = AntecedentScorer(pair_units // 2, pair_units // 3)
        self.to_referent = keras.layers.Dense(pair_units // 2)
        self.to_informed = keras.layers.Dense(units, "relu")
        self.scorer = AntecedentScorer(pair_units, 2 * pair_units // 3)
        self.to_types = keras.layers.Dense(len(ENTITY_TYPES))
        self.to_feminine = keras.layers.Dense(1)
        self.build()

    def build(self, input_shape: Any = None) -> None:
        """Makes the weights. Their shapes follow from the constructor's arguments alone."""
        self.to_vector.build((None, self.state_width))
        self.to_phrase.build((None, self.vector_width + ATTRIBUTES * ATTRIBUTE_VALUES))
        self.to_informed.build((None, self.units + self.to_referent.units))
        for layer in (self.to_referent, self.to_types, self.to_feminine):
            layer.build((None, self.units))
        for scorer in (self.first_scorer, self.scorer):
            scorer.build((None, self.units), (None, CANDIDATES), (None, CANDIDATES, 8 * PAIR_BYTES))

    def call(self, inputs: LinkerInputs, training: bool = False) -> LinkerScores:
        """Runs both steps without rounding between them. `inputs.vectors` holds encoder states."""
        states = self.drop_states(tf.cast(inputs.vectors, tf.float32), training=training)
        return self._score(self.to_vector(states), inputs, training)

    def project(self, states: tf.Tensor) -> tf.Tensor:
        """Returns int8 `[..., vector_width]` for float `[..., state_width]`."""
        return tf.cast(tf.round(self.to_vector(states) * _INT8), tf.int8)

    def link(self, inputs: LinkerInputs) -> Links:
        """Returns each phrase's likeliest antecedents and its type, from what `project` gave."""
        scores = self._score(tf.cast(inputs.vectors, tf.float32) / _INT8, inputs, training=False)
        # The two passes err differently, so a blend of them is better than the second alone.
        logits = scores.links + _FIRST_PASS_SHARE * (scores.first_links - scores.links)
        probabilities, columns = tf.math.top_k(tf.nn.softmax(logits), BEST)
        options = tf.pad(inputs.candidates, [[0, 0], [1, 0]], constant_values=-1)
        row_starts = tf.range(tf.shape(options)[0])[:, None] * (1 + CANDIDATES)
        antecedents = tf.gather(tf.reshape(options, [-1]), row_starts + columns)
        types = tf.nn.softmax(scores.types) * float(self.has_types)
        return Links(antecedents, probabilities, types, tf.sigmoid(scores.feminine))

    def link_specs(self) -> LinkerInputs:
        """Returns the shapes and types of the inputs of `link`."""
        return LinkerInputs(
            tf.TensorSpec([None, self.vector_width], tf.int8),
            tf.TensorSpec([None, ATTRIBUTES], tf.int32),
            tf.TensorSpec([None, CANDIDATES], tf.int32),
            tf.TensorSpec([None, CANDIDATES, PAIR_BYTES], tf.uint8),
        )

    def _score(self, vectors: tf.Tensor, inputs: LinkerInputs, training: bool) -> LinkerScores:
        candidates = inputs.candidates
        one_hot = tf.gather(np.eye(ATTRIBUTE_VALUES, dtype=np.float32), inputs.attributes)
        attributes = tf.reshape(one_hot, [-1, ATTRIBUTES * ATTRIBUTE_VALUES])
        bits = tf.gather(_BITS_OF_BYTE, tf.cast(inputs.pairs, tf.int32))
        facts = tf.reshape(bits, [-1, CANDIDATES, 8 * PAIR_BYTES])

        phrases = self.drop(self.to_phrase(tf.concat([vectors, attributes], 1)), training=training)
        first_links = self.first_scorer(phrases, candidates, facts)
        # The mean of the candidates, each weighted by its probability: [phrases, referent width].
        weights = tf.nn.softmax(first_links)[:, 1:, None]
        offered = tf.gather(self.to_referent(phrases), tf.maximum(candidates, 0))
        referents = tf.reduce_sum(weights * offered, 1)
        informed = self.to_informed(tf.concat([phrases, referents], 1))
        phrases += self.drop(informed, training=training)
        links = self.scorer(phrases, candidates, facts)
        feminine = tf.reshape(self.to_feminine(phrases), [-1])
        return LinkerScores(links, first_links, self.to_types(phrases), feminine)

    def get_config(self) -> dict[str, Any]:
        sizes = ("state_width", "vector_width", "units", "pair_units")
        names = (*sizes, "has_types", "state_dropout", "dropout")
        return {"name": self.name, **{name: getattr(self, name) for name in names}}


def load_linker(folder: Path) -> Linker:
    """Rebuilds the linker in a saved model's folder `linker/`."""
    config, shapes = read_linker_manifest(folder).config, read_shapes(folder)
    sizes = [value for value in config.values() if isinstance(value, int)]
    try:
        # Checked first, so that a wrong size is refused and not allocated.
        if max(sizes) > max(max(shape, default=0) for shape in shapes):
            raise ValueError(f"a size is {max(sizes):,}")
        linker = Linker(**config)
    except (TypeError, ValueError) as error:
        raise ModelError(
            f"the config does not fit the weights: {error}", RESTORE, folder
        ) from error
    load_variables(named_variables(linker), folder / WEIGHTS)
    return linker
