"""Linguistically-informed self-attention (Strubell and McCallum 2018)."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from lisa_tf.decoding.graph.trees import to_attention
from lisa_tf.errors import ConfigError
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer, register
from lisa_tf.layers.attention import SelfAttention
from lisa_tf.layers.basic import Embedding, LayerNorm, Linear, Mlp
from lisa_tf.layers.biaffine import ArcScorer, RelationScorer
from lisa_tf.layers.dropout import Dropout
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.layers.encoder import EncoderBlock, InputConvolutions
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.models.attention import attention_of
from lisa_tf.models.heads.bilinear_roles import BilinearRoles
from lisa_tf.models.heads.role_decoder import Decoding, RoleDecoder
from lisa_tf.models.heads.rolesets_by_rule import RolesetTagger
from lisa_tf.models.heads.words import WordTagger
from lisa_tf.models.lisa_settings import INPUT, Dropouts, LossWeights, Sizes, Wiring, in_layer
from lisa_tf.models.model import Model
from lisa_tf.models.records import Encoding, Inputs, Parse, Search
from lisa_tf.ops import position_signal
from lisa_tf.views.attention import Attention


@register
class Lisa(Model):
    """One encoder that tags, finds predicates, parses, attends along the parse and scores roles.

    Without `Wiring.parse_layer` it is the paper's syntax-agnostic baseline, SA.

    Args:
        labels: Its classes.
        embedder: Its input.
        syntax: Also gives the role scorer each word's place in the tree; the paper has none.
        kwargs: `heads`, for further tasks, and the arguments of any Keras layer.
    """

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

    def encode(
        self, vectors: tf.Tensor, inputs: Inputs, search: Search, training: bool
    ) -> Encoding:
        # The fields of the `Encoding`, filled in as each task's layer is reached.
        found: dict[str, Any] = {"parse": Parse(inputs.heads, inputs.relations), "layers": {}}
        # What later attention heads can receive from those tasks: "parse", "pos" and "relations".
        signals = {"parse": to_attention(inputs.heads, self.compute_dtype)}
        states = self._embed(vectors, inputs, training)
        for layer in range(INPUT, self.sizes.layers):
            if layer == 0:
                states = self.to_encoder(states, training=training)
                positions = position_signal(tf.shape(states)[1], states.shape[-1])
                states += tf.cast(positions, states.dtype)
            arcs = None
            if layer != INPUT:
                states, arcs = self._attend(layer, states, signals, inputs.mask, training)
            if str(layer) in self.norms:
                states = self.norms[str(layer)](states)
            found["layers"][layer] = states
            if layer == self.wiring.pos_layer and self.tagger:
                found |= self.tagger.tag(states, training)._asdict()
                signals["pos"] = _known_or(inputs.pos, self.tagger.shares(found["word_logits"]))
            if layer == self.wiring.parse_layer:
                if arcs is None:
                    arcs = self.arc_scorer(states, mask=inputs.mask, training=training)
                parse, logits = self.parse_from(states, arcs, inputs, search, training)
                found.update(parse=parse, arcs=arcs, parse_states=states, relation_logits=logits)
                signals["parse"] = self._parse_to_inject(arcs, parse, inputs)
                if logits is not None:
                    signals["relations"] = _known_or(inputs.relations, tf.nn.softmax(logits))
            if layer == self.role_layer:
                found["states"] = states
        return Encoding(**found)

    def score_roles(
        self,
        inputs: Inputs,
        encoding: Encoding,
        frames: tf.Tensor,
        rolesets: tf.Tensor | None,
        training: bool,
    ) -> tf.Tensor:
        features = self.encode_syntax(encoding.parse, frames, training)
        return self.roles(encoding.states, frames, features, training=training)

    def attention(
        self,
        sentence: str | Sequence[str],
        heads: Sequence[int] | None = None,
        relations: Sequence[str] | None = None,
    ) -> Attention:
        """Returns the weights of every attention head on one sentence, to study or to draw.

        Args:
            sentence: A string to tokenize, or a list of words.
            heads: A parse to inject, counted from 1 with 0 for the root; by default its own.
            relations: The dependency relations, to go with `heads`.
        """
        attentions = [block.attention for block in self.blocks]
        return attention_of(self, attentions, sentence, heads, relations)

    def _embed(self, vectors: tf.Tensor, inputs: Inputs, training: bool) -> tf.Tensor:
        vectors = self.drop_input(vectors, training=training)
        if self.indicator:
            vectors = tf.concat([vectors, self.indicator(tf.maximum(inputs.predicates, 0))], -1)
        if self.convolutions:
            vectors = self.convolutions(vectors, mask=inputs.mask, training=training)
        return vectors

    def _attend(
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

    def _parse_to_inject(self, arcs: tf.Tensor, parse: Parse, inputs: Inputs) -> tf.Tensor:
        weights = to_attention(parse.heads, arcs.dtype)
        if not self.wiring.harden_parse:
            weights = tf.where(inputs.heads[..., None] >= 0, weights, tf.nn.softmax(arcs))
        return tf.stop_gradient(weights)

    @property
    def role_layer(self) -> int:
        """The layer that the role scorer reads."""
        return self.sizes.layers - 1 if self.wiring.role_layer is None else self.wiring.role_layer

    @property
    def value_heads(self) -> dict[str, Any]:
        """The attention heads that receive each kind of label as their values."""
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
            self.tagger = WordTagger(labels, wiring.find_predicates, sizes.mlp, dropouts.mlp)
        rates = dropouts.mlp, dropouts.bilinear
        if wiring.parse_layer is not None and wiring.parser == "biaffine":
            self.arc_scorer = ArcScorer(sizes.arc, *rates)
            if labels.relations:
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


def _known_or(ids: tf.Tensor, shares: tf.Tensor) -> tf.Tensor:
    """Returns `[batch, tokens, labels]`: one-hot where `ids` are known, and otherwise `shares`."""
    one_hot = tf.one_hot(ids, shares.shape[-1], dtype=shares.dtype)
    return tf.where(ids[..., None] >= 0, one_hot, shares)
