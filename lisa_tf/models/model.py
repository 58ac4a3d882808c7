"""The base class of every model: its network, and the features and decoding on either side."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import Any, Self

import keras
import tensorflow as tf

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.decoding.graph.trees import best_trees, choose_heads, likeliest_heads
from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import NOT_GIVEN, UNKNOWN, Batch, make_batch
from lisa_tf.features.graph.rolesets import FromLexicon, FromRules
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer, run_as_call
from lisa_tf.layers.biaffine import RelationScorer
from lisa_tf.layers.embedders.base import lengths_of, mask_of_words
from lisa_tf.layers.embedders.transformer import TUNED_LAYERS, Transformer
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.models import losses
from lisa_tf.models.featurizer import Featurizer, straighten_quotes
from lisa_tf.models.heads.base import Head
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.models.heads.rolesets_by_lexicon import SenseChooser
from lisa_tf.models.heads.rolesets_by_rule import RolesetTagger
from lisa_tf.models.lisa_settings import LossWeights
from lisa_tf.models.outputs import decode_reading
from lisa_tf.models.records import Encoding, Example, Inputs, Parse, Reading, Search
from lisa_tf.models.training_scope import TrainingScope
from lisa_tf.ops import recording, zero_padding


class Model(Layer, keras.Model):
    """A model that can be trained, saved, exported and packed.

    A subclass makes its layers, calls `create_weights`, and implements `abilities`, `encode` and
    `score_roles`. It sees only ids and scores: this class turns strings into ids, and decodes.
    Throughout, `frames` is int32 `[frames, 2]`: a sentence, and a predicate's position in it.

    Args:
        heads: Further tasks, each a `Head`.

    Call arguments:
        words: string `[batch, tokens]`, padded with "".

    Returns:
        The encoder's states, float `[batch, tokens, width]`, with a Keras mask. Labels come from
        `annotate`.

    Attributes:
        labels: Its classes.
        embedder: Its input; `None` in a model that is made of other models.
        decoder: Turns role scores into tags; `None` in a parser.
        heads: Its further tasks, by name.
        straight_quotes: Whether it reads curly quotes as straight ones.
        encodes_each_frame: Whether the encoder runs once for each predicate.
        base_models: The `name` and `license` of each model that it was fine-tuned from.
    """

    labels: Labels
    embedder: Any = None
    syntax: SyntaxEncoder | None = None
    relation_scorer: RelationScorer | None = None
    rolesets: RolesetTagger | None = None
    senses: SenseChooser | None = None
    decoder: RoleDecoder | None = None
    loss_weights = LossWeights()
    straight_quotes = False
    encodes_each_frame = False
    base_models: tuple[Mapping[str, str], ...] = ()

    def __init__(self, heads: Iterable[Head] | Mapping[str, Head] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads: dict[str, Head] = {}
        for head in heads.values() if isinstance(heads, Mapping) else heads:
            if head.task in self.heads:
                raise ConfigError(f"two heads have the task {head.task!r}", "Keep one of them.")
            self.heads[head.task] = head
        self.built = True

    # What a subclass implements.

    @property
    def abilities(self) -> Abilities:
        """What the model does by itself, and what it must be given."""
        raise NotImplementedError

    def encode(
        self, vectors: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> Encoding:
        """Runs once for each sentence, on the embedder's `[batch, tokens, width]` vectors."""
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

    @property
    def reads_pieces(self) -> bool:
        """Whether it has a transformer, whose work goes by subwords and not by words."""
        return any(isinstance(layer, Transformer) for layer in self._flatten_layers())

    def encoder_layers(self) -> list[Layer]:
        """Returns the layers that the benchmark counts as the encoder."""
        raise NotImplementedError

    # What a subclass calls.

    def create_weights(self) -> Self:
        """Runs the model on one word, so that all of its layers are built."""
        batch = tf.nest.map_structure(tf.constant, make_batch([Sentence(("a",))]))
        # Frozen inputs are not run: a model that is being loaded does not have their files yet.
        cached = tuple(tf.zeros([1, 1, part.depth, part.width]) for part in self.frozen_parts())
        reading = self.read(batch._replace(cached=cached))
        if reading.score_roles:
            reading.score_roles(tf.constant([[0, 0]]))
        return self

    def parse_from(
        self, states: tf.Tensor, arcs: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> tuple[Parse, tf.Tensor | None]:
        """Predicts what `inputs` lacks of a parse. It also returns the relations' logits."""
        heads = choose_heads(arcs, inputs.heads, inputs.lengths, search)
        if not self.relation_scorer:
            return Parse(heads, inputs.relations), None
        logits = self.relation_scorer(states, heads, training=training)
        own = tf.argmax(logits, -1, tf.int32)
        return Parse(heads, tf.where(inputs.relations == NOT_GIVEN, own, inputs.relations)), logits

    def encode_syntax(
        self, parse: Parse, frames: tf.Tensor, training: bool | None = None
    ) -> tf.Tensor | None:
        """Returns `[frames, tokens, units]`, if there is a syntax encoder.

        If `training` is left out, Keras passes on that of the current step.
        """
        if not self.syntax:
            return None
        # The encoder has labels of its own, whose ids need not be the model's.
        ids = {name: number for number, name in enumerate(self.syntax.labels.relations)}
        table = [-1, *(ids.get(name, -1) for name in self.labels.relations)]
        relations = tf.gather(table, tf.maximum(parse.relations, -1) + 1)
        mode = {} if training is None else {"training": training}
        return self.syntax(parse.heads, relations, frames, **mode)

    # The network: from ids to scores. Training, labelling and the light form all run these.

    def run_encoder(self, words: Any, inputs: Inputs, search: Search, training: bool) -> Encoding:
        """Runs all that needs no predicate, given the embedder's features of the `words`."""
        with recording(TUNED_LAYERS) as transformers:
            vectors = zero_padding(self.embedder.to_vectors(words, training), inputs.mask)
        encoding = run_as_call(partial(self.encode, vectors, inputs, search, training), training)
        extras = {
            task: head.score(encoding, inputs.mask, training) for task, head in self.heads.items()
        }
        word_states = _three_layers(transformers[0]) if transformers else encoding.states
        return encoding._replace(extras=extras, word_states=word_states)

    def score_rolesets(
        self, inputs: Inputs, encoding: Encoding, frames: tf.Tensor, training: bool
    ) -> Any:
        """Returns an `Offer` with a lexicon, `RuleScores` without, or `None` for no such task."""
        if self.senses:
            return self.senses.offer(encoding.states, inputs.entries, frames, training)
        return self.rolesets and self.rolesets(encoding.states, frames, training=training)

    def score_frames(
        self, inputs: Inputs, encoding: Encoding, frames: tf.Tensor
    ) -> tuple[Any, tf.Tensor]:
        """Returns `score_rolesets`, and the roles' logits given the best of those rolesets."""
        scores = self.score_rolesets(inputs, encoding, frames, False)
        best = scores.best() if self.senses else None
        logits = self.score_roles(inputs, encoding, frames, best, False)
        # Not in training, where a gold role that breaks this rule would have an infinite loss.
        if self.senses and self.decoder and self.decoder.decoding.own_roles:
            logits = self.senses.forbid_others(logits, best)
        return scores, logits

    # Training.

    def frozen_parts(self) -> list[Any]:
        """Returns the inputs whose output a batch may carry in `cached`."""
        return self.embedder.frozen_parts() if self.embedder else []

    def pretrained_weights(self) -> list[keras.Variable]:
        """Returns the weights that are fine-tuned at their own learning rate."""
        return self.embedder.pretrained_weights() if self.embedder else []

    def prepare(self, batch: Batch) -> Example:
        """Turns a training batch into ids. It needs no weights, so the input pipeline runs it."""
        if type(self).read is not Model.read:
            cause = f"{type(self).__name__} cannot be trained, since it replaces `read`"
            raise ModelError(cause, "Implement `encode` and `score_roles`: see docs/extending.md.")
        return self.featurizer.example(batch._replace(words=self.repair(batch.words)))

    def step_losses(self, example: Example) -> losses.Losses:
        """Returns this batch's share of each task's loss in an update.

        If any layer has a regularizer or calls `add_loss`, their sum is named "regularization".
        """
        with TrainingScope() as scope:
            found = run_as_call(partial(self._task_losses, example), training=True)
        if penalties := [*scope.losses, *losses.weight_penalties(self.trainable_weights)]:
            found["regularization"] = losses.regularization_loss(penalties, example)
        return found

    def _task_losses(self, example: Example) -> losses.Losses:
        words, inputs, targets = example
        frames, totals, rolesets = targets.frames, targets.totals, None
        encoding = self.run_encoder(words, inputs, likeliest_heads, True)
        found = losses.sentence_losses(self, inputs, encoding, totals)
        for (task, head), gold in zip(self.heads.items(), targets.extras, strict=True):
            found[task] = losses.head_loss(head, encoding.extras[task], gold, inputs.mask, totals)
        if scores := self.score_rolesets(inputs, encoding, frames, True):
            weight = self.loss_weights.rolesets
            found["rolesets"] = losses.roleset_loss(scores, targets.rolesets, weight, totals)
        if others := targets.runners_up:
            if encoding.arcs is not None:
                arcs = losses.soft_arc_loss(encoding.arcs, inputs.heads, others.heads)
                found["arcs"] += losses.share(arcs, self.loss_weights.arcs, totals.parsed)
            if self.senses:
                senses = losses.soft_roleset_loss(scores, targets.rolesets, others.rolesets)
                found["rolesets"] += losses.share(senses, weight, totals.frames)
        if not self.decoder:
            return found
        if self.senses:
            # Roles are trained given the gold roleset, where that is known.
            rolesets = tf.where(targets.rolesets >= 0, targets.rolesets, scores.best())
        score = partial(self.score_roles, inputs, encoding, frames, rolesets, True)
        logits, mask = run_as_call(score, training=True), tf.gather(inputs.mask, frames[:, 0])
        roles = losses.role_loss(
            self.decoder, logits, targets.tags, mask, totals, others and others.tags
        )
        return {"roles": roles, **found}

    # Labelling: from strings to strings.

    @cached_property
    def featurizer(self) -> Featurizer:
        """What turns this model's strings into ids, and back."""
        rules = self.rolesets and FromRules(self.rolesets.known)
        rolesets = FromLexicon(self.senses.tables) if self.senses else rules
        return Featurizer(self.labels, self.embedder, rolesets or None, self.heads)

    def repair(self, words: tf.Tensor) -> tf.Tensor:
        """Returns words as the model's inputs should see them."""
        return straighten_quotes(words) if self.straight_quotes else words

    def read(self, batch: Batch) -> Reading:
        """Encodes each sentence once. Only a model that is made of other models replaces this."""
        batch, names = batch._replace(words=self.repair(batch.words)), self.featurizer
        inputs = names.inputs(batch)
        encoding = self.run_encoder(names.words(batch), inputs, best_trees, False)
        reading = Reading(
            arcs=encoding.arcs,
            predicate_odds=encoding.predicate_odds,
            extras=encoding.extras,
            word_states=encoding.word_states,
        )
        if encoding.pos is not None:
            reading.pos = names.pos.to_strings(encoding.pos)
        if encoding.arcs is not None:
            reading.heads = encoding.parse.heads
        if self.relation_scorer:
            own = names.relations.to_strings(encoding.parse.relations)
            reading.relations = tf.where(batch.relations != "", batch.relations, own)
            reading.score_relations = partial(self.relation_scorer.__call__, encoding.parse_states)
        if rolesets := names.rolesets:
            reading.name_rolesets = lambda frames: rolesets.name(
                tf.gather_nd(batch.words, frames),
                self.score_rolesets(inputs, encoding, frames, False),
            )
        if isinstance(lexicon := names.rolesets, FromLexicon):
            reading.offer_rolesets = lambda frames: lexicon.name_candidates(
                self.score_rolesets(inputs, encoding, frames, False)
            )
        if self.decoder:
            reading.score_roles = lambda frames: self.score_frames(inputs, encoding, frames)[1]
        return reading

    def annotate(
        self, batch: Batch, with_states: bool = False, with_scores: bool = False
    ) -> dict[str, tf.Tensor]:
        """Returns all that the model predicts, padded with "" or -1; see docs/export.md.

        Args:
            with_states: Add `word_states`, if the model has any.
            with_scores: Add the logits `arcs`, `role_scores` and `roleset_scores`, and the names
                `roleset_candidates`, as far as the model has them.
        """
        reading = self.read(batch)
        outputs = decode_reading(reading, batch, self.decoder, self.heads, with_scores)
        if with_states and reading.word_states is not None:
            outputs["word_states"] = reading.word_states
        return outputs

    # As a layer of another Keras model.

    def call(self, words: tf.Tensor, training: bool = False) -> tf.Tensor:
        if not self.embedder:
            raise ModelError("an ensemble or a pipeline has no one encoder", "Call a member.")
        unknown, none = tf.fill(tf.shape(words), UNKNOWN), tf.fill(tf.shape(words), "")
        batch = Batch(self.repair(words), lengths_of(words), unknown, unknown, none)
        inputs, search = self.featurizer.inputs(batch), likeliest_heads if training else best_trees
        states = self.run_encoder(self.featurizer.words(batch), inputs, search, training).states
        return tf.ensure_shape(zero_padding(states, inputs.mask), [*words.shape, states.shape[-1]])

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        return mask_of_words(inputs)


def _three_layers(layers: list[tf.Tensor]) -> tf.Tensor:
    """Concatenates a transformer's states at a third, two thirds and all of its depth."""
    depth = len(layers) - 1  # The first are the embeddings.
    return tf.concat([layers[round(depth * third / 3)] for third in (1, 2, 3)], -1)
