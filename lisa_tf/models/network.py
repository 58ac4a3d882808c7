"""What a model's network takes and gives: integers in, and scores out.

Tensors are `[batch, tokens]` unless said otherwise. An id of -1 is one that is not known.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from lisa_tf.features.batch import NOT_GIVEN
from lisa_tf.keras_base import Layer
from lisa_tf.layers.biaffine import RelationScorer
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.models.heads.rolesets_by_lexicon import SenseChooser
from lisa_tf.models.heads.rolesets_by_rule import RolesetTagger
from lisa_tf.models.lisa_settings import LossWeights

Search = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]
"""From `[batch, dependent, head]` logits and lengths to heads. The network is handed one."""


class Inputs(NamedTuple):
    """What is known of a batch, besides the vectors of its words.

    Attributes:
        lengths: `[batch]`.
        mask: bool, false at padding.
        predicates: 1 at predicates, and 0 at other words.
        heads: Counted from 1, with 0 for a root.
        relations: `NOT_GIVEN` asks the network for its own.
        pos: Known only in training.
        entries: With a lexicon, its `Entries` for the words.
    """

    lengths: tf.Tensor
    mask: tf.Tensor
    predicates: tf.Tensor
    heads: tf.Tensor
    relations: tf.Tensor
    pos: tf.Tensor
    entries: Any = ()


class Parse(NamedTuple):
    """The heads and the relations that were supplied, or else the network's own."""

    heads: tf.Tensor
    relations: tf.Tensor


class Encoding(NamedTuple):
    """What a network makes of each sentence. What it has no task for is `None`.

    Attributes:
        states: `[batch, tokens, width]`, for rolesets and roles.
        parse: For roles.
        pos: Its best tags.
        predicate_odds: The log-odds that each word is a predicate.
        word_logits: `[batch, tokens, classes]`, from a `WordTagger`.
        pos_lattice: From a CRF tagger: `[batch, tokens, tags]` scores, and its potentials.
        arcs: `[batch, dependent, head]` logits.
        parse_states: `[batch, tokens, width]`, for relations.
        relation_logits: `[batch, tokens, relations]`, to the supplied heads or else its own.
    """

    states: tf.Tensor
    parse: Parse
    pos: tf.Tensor | None = None
    predicate_odds: tf.Tensor | None = None
    word_logits: tf.Tensor | None = None
    pos_lattice: tuple[tf.Tensor, tuple[tf.Tensor, ...]] | None = None
    arcs: tf.Tensor | None = None
    parse_states: tf.Tensor | None = None
    relation_logits: tf.Tensor | None = None


class Network(Layer):
    """Runs `encode` once for a sentence, and `score_roles` once for each of its predicates.

    `training` turns dropout on. `frames` is `[frames, 2]`: a sentence, and a position in it.
    """

    labels: Any
    syntax: SyntaxEncoder | None = None
    relation_scorer: RelationScorer | None = None
    rolesets: RolesetTagger | None = None
    senses: SenseChooser | None = None
    loss_weights = LossWeights()

    def encode(
        self, vectors: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> Encoding:
        """Reads the embedder's `[batch, tokens, width]`, which is zero at padding."""
        raise NotImplementedError

    def score_roles(
        self,
        inputs: Inputs,
        encoding: Encoding,
        frames: tf.Tensor,
        rolesets: tf.Tensor | None,
        training: bool,
    ) -> tf.Tensor:
        """Returns `[frames, tokens, tags]` logits. With a lexicon it gets `[frames]` rolesets."""
        raise NotImplementedError

    def score_rolesets(
        self, inputs: Inputs, encoding: Encoding, frames: tf.Tensor, training: bool
    ) -> Any:
        """Returns an `Offer` with a lexicon, `RuleScores` without, or `None` for no such task."""
        if self.senses:
            return self.senses.offer(encoding.states, inputs.entries, frames, training)
        return self.rolesets and self.rolesets(encoding.states, frames, training=training)

    def parse_from(
        self, states: tf.Tensor, arcs: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> tuple[Parse, tf.Tensor | None]:
        """Fills in what `inputs` lacks of a parse, and also returns the relations' logits."""
        heads = choose_heads(arcs, inputs.heads, inputs.lengths, search)
        if not self.relation_scorer:
            return Parse(heads, inputs.relations), None
        logits = self.relation_scorer(states, heads, training=training)
        own = tf.argmax(logits, -1, tf.int32)
        return Parse(heads, tf.where(inputs.relations == NOT_GIVEN, own, inputs.relations)), logits

    def encode_syntax(self, parse: Parse, frames: tf.Tensor) -> tf.Tensor | None:
        """Returns `[frames, tokens, units]`, if there is a syntax encoder."""
        if not self.syntax:
            return None
        # It has labels of its own, which need not be in the model's order.
        ids = {name: number for number, name in enumerate(self.syntax.labels.relations)}
        table = [-1, *(ids.get(name, -1) for name in self.labels.relations)]
        relations = tf.gather(table, tf.maximum(parse.relations, -1) + 1)
        return self.syntax(parse.heads, relations, frames)


def choose_heads(
    arcs: tf.Tensor, given: tf.Tensor, lengths: tf.Tensor, search: Search
) -> tf.Tensor:
    """Returns the `given` heads of each sentence that has them all, and searches for the rest."""
    is_padding = ~tf.sequence_mask(lengths, tf.shape(given)[1])
    is_given = tf.reduce_all((given >= 0) | is_padding, 1) & (lengths > 0)
    # A sentence with a parse of its own counts as empty, so that no tree is searched for it.
    return tf.where(is_given[:, None], given, search(arcs, tf.where(is_given, 0, lengths)))
