"""The highway BiLSTM of He et al. 2017, with the syntax of Xia et al. 2019."""

from typing import Any

import tensorflow as tf

from lisa_tf.features.abilities import Abilities
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer, register
from lisa_tf.layers.basic import Embedding, Linear
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.lstm import HighwayLstms
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.models.heads.role_decoder import Decoding, RoleDecoder
from lisa_tf.models.model import Model
from lisa_tf.models.records import Encoding, Inputs, Parse, Search


@register
class BiLstm(Model):
    """Reads a sentence once for each predicate, from its words, an indicator and any syntax.

    Args:
        labels: Its classes.
        embedder: Its input.
        syntax: Encodes a supplied parse. Without it, this is the baseline.
        units: The LSTMs' width.
        depth: How many there are, forward and backward in turn.
        indicator: The width of the embedding that marks the predicate.
        deviation: Of the normal distribution that this embedding starts from.
        recurrent_dropout: See `Lstm`.
        input_dropout: The rate on the input vectors; the papers have none.
        detector_units: The width of the predicate detector's two LSTMs; 0 for no detector. It
            trains alongside, and reads the input without changing it.
    """

    encodes_each_frame = True

    def __init__(
        self,
        labels: Labels,
        embedder: Embedder,
        syntax: SyntaxEncoder | None = None,
        units: int = 300,
        depth: int = 8,
        indicator: int = 100,
        deviation: float = 0.01,
        recurrent_dropout: float = 0.1,
        input_dropout: float = 0.0,
        detector_units: int = 100,
        decoding: Decoding | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.labels = labels
        self.embedder = embedder
        self.syntax = syntax
        self.units = units
        self.depth = depth
        self.indicator = indicator
        self.deviation = deviation
        self.recurrent_dropout = recurrent_dropout
        self.input_dropout = input_dropout
        self.detector_units = detector_units
        self.decoding = decoding or Decoding(per_frame=True)
        self.drop = Dropout(input_dropout)
        self.indicator_vectors = Embedding(2, indicator, deviation)
        self.encoder = HighwayLstms(units, depth, recurrent_dropout)
        self.classifier = Linear(len(labels.tags), deviation=0.01)
        self.decoder = RoleDecoder(labels, self.decoding)
        if detector_units:
            self.detector = HighwayLstms(detector_units, 2, recurrent_dropout)
            self.detector_classifier = Linear(2, deviation=0.01)
        self.create_weights()

    @property
    def abilities(self) -> Abilities:
        reads_relations = self.syntax and self.syntax.reads_relations
        return Abilities(
            finds_predicates=bool(self.detector_units),
            reads_parse=self.syntax is not None,
            relations=tuple(self.labels.relations) if reads_relations else (),
        )

    def encoder_layers(self) -> list[Layer]:
        return [self.encoder]

    def encode(
        self, vectors: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> Encoding:
        vectors, odds = self.drop(vectors, training=training), None
        if self.detector_units:
            states = self.detector(tf.stop_gradient(vectors), inputs.mask, training=training)
            logits = tf.cast(self.detector_classifier(states), tf.float32)
            odds = logits[..., 1] - logits[..., 0]
        return Encoding(vectors, Parse(inputs.heads, inputs.relations), predicate_odds=odds)

    def score_roles(
        self,
        inputs: Inputs,
        encoding: Encoding,
        frames: tf.Tensor,
        rolesets: tf.Tensor | None,
        training: bool,
    ) -> tf.Tensor:
        vectors, mask = (tf.gather(part, frames[:, 0]) for part in (encoding.states, inputs.mask))
        is_predicate = tf.one_hot(frames[:, 1], tf.shape(mask)[1], dtype=tf.int32)
        parts = [vectors, self.indicator_vectors(is_predicate)]
        if self.syntax:
            parts.append(self.encode_syntax(encoding.parse, frames, training))
        return self.classifier(self.encoder(tf.concat(parts, -1), mask, training=training))
