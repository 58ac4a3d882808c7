"""LISA's settings, in groups. The defaults are those of the paper's four-layer model."""

from collections.abc import Sequence
from dataclasses import dataclass

from lisa_tf.errors import ConfigError
from lisa_tf.keras_base import Settings, register

INPUT = -1
"""The layer number of the input vectors, before they are projected to the encoder's width."""

Heads = Sequence[tuple[int, int]]


@register
@dataclass(frozen=True)
class Sizes(Settings):
    """LISA's dimensions.

    Attributes:
        layers: Encoder blocks.
        heads: Attention heads in each; the encoder is `heads * head_size` wide.
        hidden: The width of the feed-forward convolutions.
        window: The tokens that the middle one spans.
        convolutions: The width of the convolutions over the input; 0 for none.
        mlp: The width of the tag, predicate and role projections.
        arc: The width of the biaffine parser's projections for heads.
        relation: Their width for relations.
        indicator: The width of an input that marks given predicates; 0 for none.
        max_distance: Adds to each role vector an embedding of its signed distance from the
            predicate, up to this many words. The paper has none: 0.
        roleset: The width of a projection that predicts rolesets; 0 for none.
    """

    layers: int = 4
    heads: int = 8
    head_size: int = 64
    hidden: int = 256
    window: int = 3
    convolutions: int = 1024
    mlp: int = 256
    arc: int = 500
    relation: int = 100
    indicator: int = 0
    max_distance: int = 0
    roleset: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least = 0 if name in ("convolutions", "indicator", "max_distance", "roleset") else 1
            if not isinstance(value, int) or value < least:
                cure = f"Use a whole number from {least} up."
                raise ConfigError(f"Sizes.{name} is {value!r}", cure)


@register
@dataclass(frozen=True)
class Wiring(Settings):
    """Which task reads which layer, and which head receives what. All count from 0.

    A task reads a layer's output, or the input vectors if the layer is -1. A head is a pair
    (layer, head), and can receive only what an earlier layer has predicted.

    Attributes:
        pos_layer: For POS tags and predicates; `None` for neither.
        parse_layer: For the parse; `None` for no parser.
        role_layer: For roles; `None` for the last.
        parser: "biaffine" scores heads and relations from the output of `parse_layer`.
            "attention" trains the first of `parse_heads` within that layer, and has no relations.
        parse_heads: The heads whose attention is the parse.
        pos_heads: The heads whose values are embeddings of the POS tags.
        relation_heads: The heads whose values are embeddings of the relations.
        find_predicates: Otherwise they must be given.
        harden_parse: Inject the model's own best tree, in place of its soft attention.
        norm_after_tasks: Normalise each layer that a task reads, not just that of the roles.
    """

    pos_layer: int | None = 1
    parse_layer: int | None = 2
    role_layer: int | None = None
    parser: str = "attention"
    parse_heads: Heads = ((2, 0),)
    pos_heads: Heads = ()
    relation_heads: Heads = ()
    find_predicates: bool = True
    harden_parse: bool = False
    norm_after_tasks: bool = False

    def check(self, sizes: Sizes) -> None:
        """Raises a `ConfigError` unless an encoder of these sizes can be wired this way."""
        for name in ("pos_layer", "parse_layer", "role_layer"):
            layer = getattr(self, name)
            if layer is not None and layer not in range(INPUT, sizes.layers):
                cure = f"Choose from -1 (the input) to {sizes.layers - 1}, or raise Sizes.layers."
                raise ConfigError(f"Wiring.{name} is {layer!r}", cure)
        if self.parser not in ("attention", "biaffine"):
            raise ConfigError(f"Wiring.parser is {self.parser!r}", "Use 'attention' or 'biaffine'.")
        is_within = self.parser == "attention" and self.parse_layer is not None
        self._check_heads("pos_heads", self.pos_layer, sizes)
        self._check_heads("relation_heads", None if is_within else self.parse_layer, sizes)
        self._check_heads("parse_heads", self.parse_layer, sizes, is_within)
        if is_within and not in_layer(self.parse_heads, self.parse_layer):
            cause = f"Wiring.parse_heads has no head in layer {self.parse_layer} to learn the parse"
            raise ConfigError(cause, "Add one, or set Wiring.parser = 'biaffine'.")
        if shared := set(map(tuple, self.pos_heads)) & set(map(tuple, self.relation_heads)):
            cause = f"head {shared.pop()} is in both Wiring.pos_heads and Wiring.relation_heads"
            raise ConfigError(cause, "Give each its own head.")
        if self.find_predicates and (self.pos_layer is None or sizes.indicator):
            cure = "Set Wiring.find_predicates = False."
            raise ConfigError("finding predicates needs a pos_layer, and no indicator", cure)

    def _check_heads(
        self, name: str, source: int | None, sizes: Sizes, is_within: bool = False
    ) -> None:
        for pair in getattr(self, name):
            if source is None:
                cause = f"Wiring.{name} is set, but no layer predicts what those heads receive"
                raise ConfigError(cause, "Give that task a layer, or set this to [].")
            layers = range(source if is_within else source + 1, sizes.layers)
            is_pair = isinstance(pair, Sequence) and len(pair) == 2
            if not (is_pair and pair[0] in layers and pair[1] in range(sizes.heads)):
                raise ConfigError(
                    f"Wiring.{name} has {pair!r}",
                    f"Give pairs of a layer from {layers.start} to {sizes.layers - 1} "
                    f"and a head from 0 to {sizes.heads - 1}.",
                )


@register
@dataclass(frozen=True)
class Dropouts(Settings):
    """Dropout rates. The original's `--hparams` give the keep probabilities instead.

    Attributes:
        input: Of the input vectors.
        whole_tokens: Drop whole input vectors, and do not scale up the others.
        attention: Of attention weights.
        hidden: Within the feed-forward convolutions, and those over the input.
        residual: On residual branches.
        mlp: Before each projection.
        bilinear: Before each bilinear product.
    """

    input: float = 0.33
    whole_tokens: bool = True
    attention: float = 0.33
    hidden: float = 0.33
    residual: float = 0.33
    mlp: float = 0.33
    bilinear: float = 0.33


@register
@dataclass(frozen=True)
class LossWeights(Settings):
    """Multiplies each task's loss. `words` is that of POS tags and predicates."""

    roles: float = 1.0
    words: float = 1.0
    arcs: float = 1.0
    relations: float = 1.0
    rolesets: float = 1.0


def in_layer(heads: Heads, layer: int | None) -> list[int]:
    """Returns those of the (layer, head) pairs' heads that are in `layer`."""
    return [head for number, head in heads if number == layer]
