"""Runs a network between the other rooms: features before it, and decoding or losses after."""

from functools import cached_property, partial
from typing import Any

import tensorflow as tf

from lisa_tf.decoding.graph.trees import best_trees, likeliest_heads
from lisa_tf.features.batch import Batch
from lisa_tf.features.graph.rolesets import FromLexicon, FromRules
from lisa_tf.keras_base import overrides
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.embedders.on_strings import vectors_of
from lisa_tf.models import model as base
from lisa_tf.models.featurizer import Example, Featurizer, Targets, straighten_quotes
from lisa_tf.models.losses import Losses, role_loss, roleset_loss, sentence_losses
from lisa_tf.models.model import Model, Reading
from lisa_tf.models.network import Encoding, Inputs, Network
from lisa_tf.ops import zero_padding


class Staged(Network, Model):
    """A model that is a `Network`. A subclass implements that, and never sees a string."""

    embedder: Embedder
    straight_quotes = False

    @cached_property
    def featurizer(self) -> Featurizer:
        """What turns its strings into ids, and back."""
        rules = self.rolesets and FromRules(self.rolesets.known)
        rolesets = FromLexicon(self.senses.tables) if self.senses else rules
        return Featurizer(self.labels, self.embedder, rolesets or None)

    def repair(self, words: tf.Tensor) -> tf.Tensor:
        return straighten_quotes(words) if self.straight_quotes else words

    def prepare(self, batch: Batch) -> Any:
        # A subclass that has changed how strings are read must still be given them.
        names = ("read", "embed", "compute_losses")
        if any(overrides(self, name, __name__, base.__name__) for name in names):
            return batch
        return self.featurizer.example(batch._replace(words=self.repair(batch.words)))

    def step_losses(self, prepared: Any) -> Losses:
        if not isinstance(prepared, Example):
            return super().step_losses(prepared)
        words, inputs, targets = prepared
        vectors = zero_padding(vectors_of(self.embedder, words, True), inputs.mask)
        encoding = self.encode(vectors, inputs, likeliest_heads, True)
        losses, rolesets = self._losses_but_roles(inputs, encoding, targets)
        if not self.decoder:
            return losses
        logits = self.score_roles(inputs, encoding, targets.frames, rolesets, True)
        mask = tf.gather(inputs.mask, targets.frames[:, 0])
        return {
            "roles": role_loss(self.decoder, logits, targets.tags, mask, targets.totals),
            **losses,
        }

    def read(self, batch: Batch, training: bool = False) -> Reading:
        batch, names = batch._replace(words=self.repair(batch.words)), self.featurizer
        inputs = names.inputs(batch, with_pos=training)
        search = likeliest_heads if training else best_trees
        encoding = self.encode(self.embed(batch, training), inputs, search, training)

        reading = Reading(arcs=encoding.arcs, predicate_odds=encoding.predicate_odds)
        if encoding.pos is not None:
            reading.pos = names.pos.to_strings(encoding.pos)
        if encoding.arcs is not None:
            reading.heads = encoding.parse.heads
        if self.relation_scorer:
            own = names.relations.to_strings(encoding.parse.relations)
            reading.relations = tf.where(batch.relations != "", batch.relations, own)
            scorer = self.relation_scorer.__call__
            reading.score_relations = partial(scorer, encoding.parse_states, training=training)
        if rolesets := names.rolesets:
            reading.name_rolesets = lambda frames: rolesets.name(
                tf.gather_nd(batch.words, frames),
                self.score_rolesets(inputs, encoding, frames, False),
            )
        if training:
            reading.losses, gold = self._losses_but_roles(inputs, encoding, names.targets(batch))
            scorer = partial(self.score_roles, inputs, encoding, rolesets=gold, training=True)
        else:
            scorer = partial(self._score_own_roles, inputs, encoding)
        reading.score_roles = scorer if self.decoder else None
        return reading

    def _score_own_roles(self, inputs: Inputs, encoding: Encoding, frames: tf.Tensor) -> tf.Tensor:
        """Scores roles given the rolesets that the network itself chooses."""
        if not (self.senses and self.decoder):
            return self.score_roles(inputs, encoding, frames, None, False)
        rolesets = self.score_rolesets(inputs, encoding, frames, False).best()
        logits = self.score_roles(inputs, encoding, frames, rolesets, False)
        # Only here: gold roles do sometimes break this rule, and would have an endless loss.
        only_own = self.decoder.decoding.own_roles
        return self.senses.forbid_others(logits, rolesets) if only_own else logits

    def _losses_but_roles(
        self, inputs: Inputs, encoding: Encoding, targets: Targets
    ) -> tuple[Losses, tf.Tensor | None]:
        """With a lexicon it also returns the rolesets to score roles by: the gold, where known."""
        losses, gold = sentence_losses(self, inputs, encoding, targets.totals), targets.rolesets
        if scores := self.score_rolesets(inputs, encoding, targets.frames, True):
            weight = self.loss_weights.rolesets
            losses["rolesets"] = roleset_loss(scores, gold, weight, targets.totals)
        return losses, tf.where(gold >= 0, gold, scores.best()) if self.senses else None
