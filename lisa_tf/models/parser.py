"""The biaffine dependency parser of Dozat and Manning 2017, behind a CRF tagger."""

from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch
from lisa_tf.features.labels import Labels
from lisa_tf.layers.base import Layer, register
from lisa_tf.layers.basic import Embedding, Linear
from lisa_tf.layers.biaffine import ArcScorer, RelationScorer
from lisa_tf.layers.crf import Crf, crf_loss
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.lstm import BidirectionalLstms
from lisa_tf.layers.viterbi import viterbi
from lisa_tf.layers.vocabulary import Vocabulary
from lisa_tf.models.base import Model, Reading, token_mask
from lisa_tf.models.parsing import read_arcs, read_relations


@register
class Parser(Model):
    """Tags words, and parses them from their vectors and those tags, in training too.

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

    embedder: Embedder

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
        self.tags = Vocabulary(labels.pos)
        self.relations = Vocabulary(labels.relations)
        if self.tags:
            self.tagger = BidirectionalLstms(tagger_units, 1, recurrent_dropout)
            self.tag_scorer = Linear(len(self.tags))
            self.chain = Crf(np.ones((len(self.tags),) * 2, bool))
            self.chain.build((len(self.tags),))
            self.tag_vectors = Embedding(len(self.tags), tag_size)
        self.encoder = BidirectionalLstms(units, depth, recurrent_dropout)
        rates = mlp_dropout, bilinear_dropout
        self.arc_scorer = ArcScorer(arc_size, *rates)
        if self.relations:
            self.relation_scorer = RelationScorer(len(self.relations), relation_size, *rates)
        self.create_weights()

    @property
    def abilities(self) -> Abilities:
        return Abilities(labels_roles=False, finds_predicates=False, parses=True)

    def encoder_layers(self) -> list[Layer]:
        return [self.encoder, *([self.tagger] if self.tags else [])]

    def read(self, batch: Batch, training: bool = False) -> Reading:
        reading, mask = Reading(), token_mask(batch)
        vectors = self.embed(batch, training)
        if self.tags:
            tags = self._tag(self.drop(vectors, training=training), batch, reading, training)
            vectors = tf.concat([vectors, self.tag_vectors(tags)], -1)
        states = self.encoder(self.drop(vectors, training=training), mask, training=training)
        read_arcs(self.arc_scorer(states, mask, training=training), batch, reading, 1.0, training)
        if self.relations:
            scorer = partial(self.relation_scorer.__call__, states, training=training)
            read_relations(scorer, self.relations, batch, reading, 1.0, training)
        return reading

    def _tag(self, vectors: tf.Tensor, batch: Batch, reading: Reading, training: bool) -> tf.Tensor:
        mask, potentials = token_mask(batch), self.chain.potentials()
        scores = self.tag_scorer(self.tagger(vectors, mask, training=training))
        if training:
            gold = self.tags.to_ids(batch.pos)
            is_tagged = tf.reduce_all((gold >= 0) | ~mask, 1, keepdims=True)
            losses = crf_loss(scores, gold, mask & is_tagged, *potentials)
            reading.losses["words"] = tf.reduce_sum(losses) / batch.totals.words
        tags = viterbi(scores, mask, *potentials)
        reading.pos = self.tags.to_strings(tags)
        return tags
