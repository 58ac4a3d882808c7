"""The two papers joined: LISA's one pass over a sentence, then Xia's syntax for each frame."""

from typing import Any

import tensorflow as tf

from lisa_tf.corpus.propbank.lexicon import Lexicon
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import NOT_GIVEN, UNKNOWN
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer, register
from lisa_tf.layers.biaffine import ArcScorer, RelationScorer
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.models.heads.path_roles import PathRoles
from lisa_tf.models.heads.role_decoder import Decoding, RoleDecoder
from lisa_tf.models.heads.rolesets_by_lexicon import FUNCTION_SCORES, SenseChooser
from lisa_tf.models.heads.rolesets_by_rule import RolesetTagger
from lisa_tf.models.heads.words import WordTagger
from lisa_tf.models.lisa_settings import LossWeights
from lisa_tf.models.model import Model
from lisa_tf.models.records import Encoding, Inputs, Search


@register
class Flagship(Model):
    """Predicts tags, predicates, rolesets and a parse from its input, and then roles from those.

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
        self.tagger = WordTagger(labels, True, units, 0.0)
        self.arc_scorer = ArcScorer(units, 0.0, dropout)
        if labels.relations:
            self.relation_scorer = RelationScorer(
                len(labels.relations), relation_size, 0.0, dropout
            )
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

    def encode(
        self, vectors: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> Encoding:
        hinted = states = self.drop(vectors, training=training)
        if self.senses:
            # The parts of speech in which a word has a roleset help to find predicates.
            hinted = tf.concat([states, self.senses.pos_hints(inputs.entries.pos)], -1)
        tagging = self.tagger.tag(hinted, training)
        arcs = self.arc_scorer(states, inputs.mask, training=training)
        parse, logits = self.parse_from(states, arcs, inputs, search, training)
        if training and self.own_trees:
            parse, _ = self.parse_from(states, arcs, self._drop_trees(inputs), search, False)
        return Encoding(
            states,
            parse,
            arcs=arcs,
            parse_states=states,
            relation_logits=logits,
            **tagging._asdict(),
        )

    def score_roles(
        self,
        inputs: Inputs,
        encoding: Encoding,
        frames: tf.Tensor,
        rolesets: tf.Tensor | None,
        training: bool,
    ) -> tf.Tensor:
        features = self.encode_syntax(encoding.parse, frames, training)
        arguments = encoding.states, frames, encoding.parse.heads, inputs.mask, features
        if not self.senses:
            return self.roles(*arguments, training=training)
        scores = self.roles(*arguments, training=training, senses=self.senses.describe(rolesets))
        return self.senses.number_roles(scores, rolesets)

    def _drop_trees(self, inputs: Inputs) -> Inputs:
        """Hides some sentences' gold parse, so that the role scorer also meets predicted ones."""
        is_kept = self.drop_trees(tf.ones_like(inputs.mask[:, :1], tf.float32), training=True) > 0
        return inputs._replace(
            heads=tf.where(is_kept, inputs.heads, UNKNOWN),
            relations=tf.where(is_kept, inputs.relations, NOT_GIVEN),
        )
