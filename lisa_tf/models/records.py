"""The records that pass into and out of a model's network.

Tensors are `[batch, tokens]` unless said otherwise. An id of -1 is one that is not known.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

import tensorflow as tf

from lisa_tf.features.batch import Totals

Search = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]
"""Finds heads, given `[batch, dependent, head]` logits and the sentences' lengths."""


class Inputs(NamedTuple):
    """What is known of a batch, besides its words.

    Attributes:
        lengths: `[batch]`.
        mask: bool, false at padding.
        predicates: 1 at predicates, and 0 at other words.
        heads: Counted from 1, with 0 for a root.
        relations: Their ids; `NOT_GIVEN` asks the network to predict one.
        pos: The ids of the POS tags, which are known only in training.
        entries: With a lexicon, its `Entries` for the words.
    """

    lengths: tf.Tensor
    mask: tf.Tensor
    predicates: tf.Tensor
    heads: tf.Tensor
    relations: tf.Tensor
    pos: tf.Tensor
    entries: Any = ()


class Targets(NamedTuple):
    """The gold ids that `Inputs` does not hold.

    Attributes:
        frames: `[frames, 2]`: a sentence, and a predicate's position in it.
        tags: `[frames, tokens]`.
        rolesets: What the `targets` of `FromLexicon` or `FromRules` returns.
        extras: What each head's `targets` returns, in the order of the model's heads.
        runners_up: The batch's `SoftLabels`, if it has any, with ids in place of strings.
    """

    frames: tf.Tensor
    tags: tf.Tensor
    rolesets: Any
    totals: Totals
    extras: tuple[Any, ...]
    runners_up: Any = ()


class Example(NamedTuple):
    """All that a training step reads. `words` holds the embedder's features."""

    words: Any
    inputs: Inputs
    targets: Targets


class Parse(NamedTuple):
    """The heads and the relations that were supplied, or else those that the network predicts."""

    heads: tf.Tensor
    relations: tf.Tensor


class Encoding(NamedTuple):
    """The network's outputs for each sentence. A field is `None` if it has no such task.

    Attributes:
        states: `[batch, tokens, width]`, which rolesets, roles and heads are scored from.
        parse: The parse that roles are scored along.
        pos: The ids of the best POS tags.
        predicate_odds: The log-odds that each word is a predicate.
        word_logits: `[batch, tokens, classes]`, from a `WordTagger`.
        pos_lattice: From a CRF tagger: `[batch, tokens, tags]` scores, and its potentials.
        arcs: `[batch, dependent, head]` logits.
        parse_states: `[batch, tokens, width]`, which relations are scored from.
        relation_logits: `[batch, tokens, relations]`, for the arcs of `parse`.
        layers: The states after each layer of the encoder, by number, for heads to read.
        extras: Each head's `[batch, tokens, classes]` logits, by task. `Model` fills this in.
        word_states: `[batch, tokens, any]`: features of each word for other models to build on.
            `Model` fills this in too.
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
    layers: Mapping[int, tf.Tensor] = MappingProxyType({})
    extras: Mapping[str, tf.Tensor] = MappingProxyType({})
    word_states: tf.Tensor | None = None


@dataclass
class Reading:
    """A model's predictions for each sentence, and functions that score any predicate in them.

    Labels are strings here, so that models with different ids can be combined. A field is `None`
    if the model has no such task.

    Attributes:
        pos: string.
        heads: int32: the supplied parse, or else the predicted one.
        relations: string, likewise.
        arcs: float `[batch, dependent, head]` logits.
        score_relations: From heads to `[batch, tokens, relations]` logits.
        predicate_odds: float: the log-odds that each word is a predicate.
        score_roles: From int32 `[frames, 2]`, each a sentence and a position in it, to
            `[frames, tokens, tags]` logits.
        name_rolesets: From the same to string `[frames]`.
        offer_rolesets: With a lexicon, from the same to `[frames, candidates]` names and logits.
        extras: Each head's `[batch, tokens, classes]` logits, by task.
        word_states: As in `Encoding`. An ensemble has none.
    """

    pos: tf.Tensor | None = None
    heads: tf.Tensor | None = None
    relations: tf.Tensor | None = None
    arcs: tf.Tensor | None = None
    score_relations: Callable[[tf.Tensor], tf.Tensor] | None = None
    predicate_odds: tf.Tensor | None = None
    score_roles: Callable[[tf.Tensor], tf.Tensor] | None = None
    name_rolesets: Callable[[tf.Tensor], tf.Tensor] | None = None
    offer_rolesets: Callable[[tf.Tensor], tuple[tf.Tensor, tf.Tensor]] | None = None
    extras: Mapping[str, tf.Tensor] = field(default_factory=dict)
    word_states: tf.Tensor | None = None
