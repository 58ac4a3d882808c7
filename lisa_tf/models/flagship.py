"""The two papers joined: LISA's one pass over a sentence, then Xia's syntax for each frame."""

from dataclasses import replace
from functools import partial
from typing import Any

import tensorflow as tf

from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import UNKNOWN, Batch
from lisa_tf.features.labels import Labels
from lisa_tf.features.lexicon import Lexicon
from lisa_tf.features.spelling import STRAIGHT_QUOTES
from lisa_tf.layers.base import Layer, register
from lisa_tf.layers.biaffine import ArcScorer, RelationScorer
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.layers.vocabulary import Vocabulary
from lisa_tf.models.base import Model, Reading, token_mask, with_parse
from lisa_tf.models.decoder import Decoding, RoleDecoder
from lisa_tf.models.lisa_settings import LossWeights
from lisa_tf.models.parsing import read_arcs, read_relations
from lisa_tf.models.path_roles import PathRoles
from lisa_tf.models.rolesets import RolesetTagger
from lisa_tf.models.senses import FUNCTION_SCORES, SenseChooser
from lisa_tf.models.tagger import WordTagger


@register
class Flagship(Model):
    """Reads tags, predicates, rolesets and a parse off its input, and roles along that parse.

    Args:
        labels: Its classes.
        embedder: Its input, and its only encoder: a fine-tuned transformer.
        syntax: Gives the role scorer each word's place in the tree.
        units: The width of the projections for tags, heads and roles.
        relation_size: Their width for relations.
        roleset_size: Their width for rolesets.
        lstm_units: The width of each direction of the role scorer's BiLSTM.
        depth: How many layers that has.
        max_distance: Words further from the predicate count as this far.
        own_trees: The share of training sentences whose roles read the model's parse, not the gold.
        dropout: The rate before every projection and classifier.
        lexicon: Offers the rolesets, each of which is then chosen before its roles and guides
            them. Without it, rolesets are guessed from the training data, apart from the roles.
        straight_quotes: Read curly quotes as straight ones, as English treebanks have them.
    """

    embedder: Embedder

    def __init__(
        self,
        labels: Labels,
        embedder: Embedder,
        syntax: SyntaxEncoder | None = None,
        units: int = 256,
        relation_size: int = 64,
        roleset_size: int = 128,
        lstm_units: int = 128,
        depth: int = 1,
        max_distance: int = 16,
        own_trees: float = 0.5,
        dropout: float = 0.1,
        loss_weights: LossWeights | None = None,
        decoding: Decoding | None = None,
        lexicon: Lexicon | None = None,
        straight_quotes: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.labels = labels
        self.embedder = embedder
        self.syntax = syntax
        self.units = units
        self.relation_size = relation_size
        self.roleset_size = roleset_size
        self.lstm_units = lstm_units
        self.depth = depth
        self.max_distance = max_distance
        self.own_trees = own_trees
        self.dropout = dropout
        self.loss_weights = loss_weights or LossWeights()
        self.decoding = decoding or Decoding()
        self.lexicon = lexicon
        self.straight_quotes = straight_quotes
        self.drop = Dropout(dropout)
        self.drop_trees = Dropout(own_trees, rescale=False)
        self.tagger = WordTagger(labels, True, units, 0.0, 0.0)
        self.arc_scorer = ArcScorer(units, 0.0, dropout)
        self.relations = Vocabulary(labels.relations)
        if self.relations:
            self.relation_scorer = RelationScorer(len(self.relations), relation_size, 0.0, dropout)
        guesses = labels.rolesets and not lexicon
        self.rolesets = RolesetTagger(labels, roleset_size, dropout) if guesses else None
        self.senses = SenseChooser(labels, lexicon, roleset_size, dropout) if lexicon else None
        scores = len(labels.tags) + (FUNCTION_SCORES if lexicon else 0)
        self.roles = PathRoles(scores, units, lstm_units, depth, max_distance, dropout)
        self.decoder = RoleDecoder(labels, self.decoding, self.loss_weights.roles)
        self.create_weights()

    @property
    def abilities(self) -> Abilities:
        reads_relations = self.syntax and self.syntax.reads_relations
        relations = tuple(self.labels.relations) if reads_relations else ()
        return Abilities(parses=True, reads_parse=True, relations=relations)

    def encoder_layers(self) -> list[Layer]:
        return self.embedder.encoder_layers()

    def read(self, batch: Batch, training: bool = False) -> Reading:
        if self.straight_quotes:
            batch = batch._replace(words=_straighten_quotes(batch.words))
        reading, mask, weights = Reading(), token_mask(batch), self.loss_weights
        states = self.drop(self.embed(batch, training), training=training)
        hinted = tf.concat([states, self.senses.hints(batch)], -1) if self.senses else states
        self.tagger.tag(hinted, batch, reading, weights.words, training)
        if self.rolesets:
            self.rolesets.attach(states, batch, reading, weights.rolesets, training)
        if self.senses:
            choose = self.senses.attach(states, batch, reading, weights.rolesets, training)
        arcs = self.arc_scorer(states, mask, training=training)
        parsed = self._parse(states, arcs, batch, reading, training)
        if training and self.own_trees:
            is_gold = self.drop_trees(tf.ones_like(mask[:, :1], tf.float32), training=True) > 0
            concealed = batch._replace(
                heads=tf.where(is_gold, batch.heads, UNKNOWN),
                relations=tf.where(is_gold, batch.relations, ""),
            )
            parsed = self._parse(states, arcs, concealed, replace(reading), False)

        def score_roles(frames: tf.Tensor) -> tf.Tensor:
            features = self.syntax(parsed.heads, parsed.relations, frames) if self.syntax else None
            inputs = states, frames, parsed.heads, mask, features
            if not self.senses:
                return self.roles(*inputs, training=training)
            rolesets = choose(frames)
            scores = self.roles(*inputs, training=training, senses=self.senses.describe(rolesets))
            # Gold roles do sometimes break the rule, and would then have an endless loss.
            only_own = self.decoding.own_roles and not training
            return self.senses.number_roles(scores, rolesets, only_own)

        reading.score_roles = score_roles
        return reading

    def _parse(
        self, states: tf.Tensor, arcs: tf.Tensor, batch: Batch, reading: Reading, training: bool
    ) -> Batch:
        read_arcs(arcs, batch, reading, self.loss_weights.arcs, training)
        if self.relations:
            scorer = partial(self.relation_scorer.__call__, states, training=training)
            weight = self.loss_weights.relations
            read_relations(scorer, self.relations, batch, reading, weight, training)
        return with_parse(batch, reading)


def _straighten_quotes(words: tf.Tensor) -> tf.Tensor:
    for pattern, straight in STRAIGHT_QUOTES:
        words = tf.strings.regex_replace(words, pattern, straight)
    return words
