"""Linguistically-informed self-attention (Strubell and McCallum 2018)."""

from functools import partial
from typing import Any

import tensorflow as tf

from lisa_tf.errors import ConfigError
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch
from lisa_tf.features.labels import Labels
from lisa_tf.layers.attention import SelfAttention
from lisa_tf.layers.base import Layer, register
from lisa_tf.layers.basic import Embedding, LayerNorm, Linear, Mlp
from lisa_tf.layers.biaffine import ArcScorer, RelationScorer
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.encoder import EncoderBlock, InputConvolutions
from lisa_tf.layers.ops import position_signal
from lisa_tf.layers.parse import to_attention
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.layers.vocabulary import Vocabulary
from lisa_tf.models.base import Model, Reading, token_mask, with_parse
from lisa_tf.models.bilinear_roles import BilinearRoles
from lisa_tf.models.decoder import Decoding, RoleDecoder
from lisa_tf.models.lisa_settings import INPUT, Dropouts, LossWeights, Sizes, Wiring, in_layer
from lisa_tf.models.parsing import read_arcs, read_relations
from lisa_tf.models.rolesets import RolesetTagger
from lisa_tf.models.tagger import WordTagger


@register
class Lisa(Model):
    """One encoder that tags, finds predicates, parses, attends along the parse and scores roles.

    Without `Wiring.parse_layer` it is the paper's syntax-agnostic baseline, SA.

    Args:
        labels: Its classes.
        embedder: Its input.
        syntax: Also gives the role scorer each word's place in the tree; the paper has none.
    """

    embedder: Embedder

    def __init__(
        self,
        labels: Labels,
        embedder: Embedder,
        syntax: SyntaxEncoder | None = None,
        sizes: Sizes | None = None,
        wiring: Wiring | None = None,
        dropouts: Dropouts | None = None,
        loss_weights: LossWeights | None = None,
        decoding: Decoding | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.labels = labels
        self.embedder = embedder
        self.syntax = syntax
        self.sizes = sizes or Sizes()
        self.wiring = wiring or Wiring()
        self.dropouts = dropouts or Dropouts()
        self.loss_weights = loss_weights or LossWeights()
        self.decoding = decoding or Decoding()
        self.wiring.check(self.sizes)
        self._make_encoder()
        self._make_tasks()
        self.create_weights()

    @property
    def abilities(self) -> Abilities:
        reads_relations = self.wiring.relation_heads or (
            self.syntax and self.syntax.reads_relations
        )
        return Abilities(
            finds_predicates=self.wiring.find_predicates,
            parses=self.wiring.parse_layer is not None,
            reads_parse=bool(self.wiring.parse_heads or self.wiring.relation_heads or self.syntax),
            relations=tuple(self.labels.relations) if reads_relations else (),
        )

    def encoder_layers(self) -> list[Layer]:
        return [*self.blocks, *([self.convolutions] if self.convolutions else [])]

    def read(self, batch: Batch, training: bool = False) -> Reading:
        reading, mask = Reading(), token_mask(batch)
        # What the tasks have made so far for later heads: "parse", "pos" and "relations".
        signals = {"parse": to_attention(batch.heads, self.compute_dtype)}
        states = self._embed(batch, mask, training)
        for layer in range(INPUT, self.sizes.layers):
            if layer == 0:
                states = self.to_encoder(states, training=training)
                positions = position_signal(tf.shape(states)[1], states.shape[-1])
                states += tf.cast(positions, states.dtype)
            arcs = None
            if layer != INPUT:
                states, arcs = self._encode(layer, states, signals, mask, training)
            if str(layer) in self.norms:
                states = self.norms[str(layer)](states)
            if layer == self.wiring.pos_layer and self.tagger:
                weight = self.loss_weights.words
                signals["pos"] = self.tagger.tag(states, batch, reading, weight, training)
            if layer == self.wiring.parse_layer:
                signals |= self._parse(states, arcs, batch, reading, training)
            if layer == self.role_layer:
                role_states = states
        if self.rolesets:
            self.rolesets.attach(role_states, batch, reading, self.loss_weights.rolesets, training)

        def score_roles(frames: tf.Tensor) -> tf.Tensor:
            features = None
            if self.syntax:
                parsed = with_parse(batch, reading)
                features = self.syntax(parsed.heads, parsed.relations, frames)
            return self.roles(role_states, frames, features, training=training)

        reading.score_roles = score_roles
        return reading

    def _embed(self, batch: Batch, mask: tf.Tensor, training: bool) -> tf.Tensor:
        vectors = self.drop_input(self.embed(batch, training), training=training)
        if self.indicator:
            vectors = tf.concat([vectors, self.indicator(tf.maximum(batch.predicates, 0))], -1)
        if self.convolutions:
            vectors = self.convolutions(vectors, mask=mask, training=training)
        return vectors

    def _encode(
        self,
        layer: int,
        states: tf.Tensor,
        signals: dict[str, tf.Tensor],
        mask: tf.Tensor,
        training: bool,
    ) -> tuple[tf.Tensor, tf.Tensor | None]:
        block = self.blocks[layer]
        values = [
            self.label_values[name](tf.cast(signals[name], states.dtype))
            for name, heads in self.value_heads.items()
            for _ in in_layer(heads, layer)
        ]
        outputs = block(
            states,
            parse=signals["parse"] if block.attention.parse_heads else None,
            values=tf.concat(values, -1) if values else None,
            mask=mask,
            training=training,
        )
        return outputs if block.attention.return_parse else (outputs, None)

    def _parse(
        self,
        states: tf.Tensor,
        arcs: tf.Tensor | None,
        batch: Batch,
        reading: Reading,
        training: bool,
    ) -> dict[str, tf.Tensor]:
        if arcs is None:
            arcs = self.arc_scorer(states, mask=token_mask(batch), training=training)
        read_arcs(arcs, batch, reading, self.loss_weights.arcs, training)
        parse = to_attention(reading.heads, arcs.dtype)
        if not self.wiring.harden_parse:
            parse = tf.where(batch.heads[..., None] >= 0, parse, tf.nn.softmax(arcs))
        signals = {"parse": tf.stop_gradient(parse)}
        if self.relation_scorer:
            scorer = partial(self.relation_scorer.__call__, states, training=training)
            signals["relations"] = read_relations(
                scorer, self.relations, batch, reading, self.loss_weights.relations, training
            )
        return signals

    @property
    def role_layer(self) -> int:
        """The layer that the role scorer reads."""
        return self.sizes.layers - 1 if self.wiring.role_layer is None else self.wiring.role_layer

    @property
    def value_heads(self) -> dict[str, Any]:
        """The heads that receive each kind of label."""
        return {"pos": self.wiring.pos_heads, "relations": self.wiring.relation_heads}

    def _make_encoder(self) -> None:
        sizes, wiring, dropouts = self.sizes, self.wiring, self.dropouts
        shared_axes = [-1] if dropouts.whole_tokens else []
        self.drop_input = Dropout(dropouts.input, shared_axes, rescale=not dropouts.whole_tokens)
        self.indicator = Embedding(2, sizes.indicator) if sizes.indicator else None
        self.convolutions = None
        if sizes.convolutions:
            self.convolutions = InputConvolutions(sizes.convolutions, dropout=dropouts.hidden)
        self.to_encoder = Mlp(sizes.heads * sizes.head_size, dropouts.mlp)
        self.blocks = []
        for layer in range(sizes.layers):
            attention = SelfAttention(
                sizes.heads,
                sizes.head_size,
                parse_heads=in_layer(wiring.parse_heads, layer),
                value_heads=in_layer([*wiring.pos_heads, *wiring.relation_heads], layer),
                return_parse=wiring.parser == "attention" and layer == wiring.parse_layer,
                dropout=dropouts.attention,
            )
            self.blocks.append(
                EncoderBlock(
                    attention, sizes.hidden, sizes.window, dropouts.hidden, dropouts.residual
                )
            )
        read_by_tasks = {wiring.pos_layer, wiring.parse_layer} if wiring.norm_after_tasks else set()
        normalised = {self.role_layer, *read_by_tasks} - {None, INPUT}
        self.norms = {str(layer): LayerNorm() for layer in normalised}

    def _make_tasks(self) -> None:
        labels, sizes, wiring, dropouts = self.labels, self.sizes, self.wiring, self.dropouts
        self.tagger = self.relation_scorer = None
        if wiring.pos_layer is not None and (labels.pos or wiring.find_predicates):
            smoothing = self.decoding.label_smoothing
            self.tagger = WordTagger(
                labels, wiring.find_predicates, sizes.mlp, dropouts.mlp, smoothing
            )
        rates = dropouts.mlp, dropouts.bilinear
        if wiring.parse_layer is not None and wiring.parser == "biaffine":
            self.arc_scorer = ArcScorer(sizes.arc, *rates)
            if labels.relations:
                self.relations = Vocabulary(labels.relations)
                self.relation_scorer = RelationScorer(len(labels.relations), sizes.relation, *rates)
        self.label_values = {}
        for name in (name for name, heads in self.value_heads.items() if heads):
            if not getattr(labels, name):
                cause = f"attention heads are to receive {name}, but the training data has none"
                cure = "Set those heads to [] in Wiring. Without trees, train ewt-sa-small."
                raise ConfigError(cause, cure)
            self.label_values[name] = Linear(sizes.head_size, use_bias=False, deviation=0.05)
        self.rolesets = None
        if sizes.roleset and labels.rolesets:
            self.rolesets = RolesetTagger(labels, sizes.roleset, dropouts.mlp)
        self.roles = BilinearRoles(len(labels.tags), sizes.mlp, sizes.max_distance, *rates)
        self.decoder = RoleDecoder(labels, self.decoding, self.loss_weights.roles)
