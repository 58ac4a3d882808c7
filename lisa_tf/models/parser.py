"""The biaffine dependency parser of Dozat and Manning 2017, behind a CRF tagger."""

from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.decoding.graph.chain import viterbi
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer, register
from lisa_tf.layers.basic import Embedding, Linear
from lisa_tf.layers.biaffine import ArcScorer, RelationScorer
from lisa_tf.layers.crf import Crf
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.lstm import BidirectionalLstms
from lisa_tf.models.model import Model
from lisa_tf.models.records import Encoding, Inputs, Search


@register
class Parser(Model):
    """Tags words, and parses from their vectors and the predicted tags, which training uses too.

    Args:
        labels: Its classes. Without POS tags it has no tagger.
        embedder: Its input.
        units: The width of each direction of the parser's LSTMs.
        depth: How many bidirectional layers it has.
        tagger_units: The width of each direction of the tagger's one layer.
        tag_size: The width of a tag's embedding.
        arc_size: The width of the projections for heads.
        relation_size: Their width for relations.
    """

    def __init__(
        self,
        labels: Labels,
        embedder: Embedder,
        units: int = 400,
        depth: int = 3,
        tagger_units: int = 200,
        tag_size: int = 100,
        arc_size: int = 500,
        relation_size: int = 100,
        input_dropout: float = 0.33,
        recurrent_dropout: float = 0.33,
        mlp_dropout: float = 0.0,
        bilinear_dropout: float = 0.33,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.labels = labels
        self.embedder = embedder
        self.units = units
        self.depth = depth
        self.tagger_units = tagger_units
        self.tag_size = tag_size
        self.arc_size = arc_size
        self.relation_size = relation_size
        self.input_dropout = input_dropout
        self.recurrent_dropout = recurrent_dropout
        self.mlp_dropout = mlp_dropout
        self.bilinear_dropout = bilinear_dropout
        self.drop = Dropout(input_dropout)
        if tags := len(labels.pos):
            self.tagger = BidirectionalLstms(tagger_units, 1, recurrent_dropout)
            self.tag_scorer = Linear(tags)
            self.chain = Crf(np.ones((tags,) * 2, bool))
            self.chain.build((tags,))
            self.tag_vectors = Embedding(tags, tag_size)
        self.encoder = BidirectionalLstms(units, depth, recurrent_dropout)
        rates = mlp_dropout, bilinear_dropout
        self.arc_scorer = ArcScorer(arc_size, *rates)
        if labels.relations:
            self.relation_scorer = RelationScorer(len(labels.relations), relation_size, *rates)
        self.create_weights()

    @property
    def abilities(self) -> Abilities:
        return Abilities(labels_roles=False, finds_predicates=False, parses=True)

    def encoder_layers(self) -> list[Layer]:
        return [self.encoder, *([self.tagger] if self.labels.pos else [])]

    def encode(
        self, vectors: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> Encoding:
        mask, tags, lattice = inputs.mask, None, None
        if self.labels.pos:
            states = self.tagger(self.drop(vectors, training=training), mask, training=training)
            lattice = scores, potentials = self.tag_scorer(states), self.chain.potentials()
            tags = viterbi(scores, mask, *potentials)
            vectors = tf.concat([vectors, self.tag_vectors(tags)], -1)
        states = self.encoder(self.drop(vectors, training=training), mask, training=training)
        arcs = self.arc_scorer(states, mask, training=training)
        parse, logits = self.parse_from(states, arcs, inputs, search, training)
        return Encoding(
            states,
            parse,
            tags,
            pos_lattice=lattice,
            arcs=arcs,
            parse_states=states,
            relation_logits=logits,
        )
