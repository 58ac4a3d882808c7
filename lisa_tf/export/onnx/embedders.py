"""Translations of the inputs. Each asks the runtime for its features, in place of strings."""

import numpy as np

from lisa_tf import layers
from lisa_tf.export.onnx.basic import zero_padding
from lisa_tf.export.onnx.translator import Translator, translates
from lisa_tf.export.onnx.values import Value, concat, is_known, op
from lisa_tf.features.light.words import Lookup, Pieces, Spellings
from lisa_tf.layers.embedders.transformer import Transformer
from lisa_tf.layers.transformer_block import TransformerBlock

_ACTIVATIONS = {
    "gelu": lambda inputs: op("Gelu", inputs),
    "gelu_new": lambda inputs: op("Gelu", inputs, approximate="tanh"),
    "relu": lambda inputs: op("Relu", inputs),
}


@translates(layers.Concatenation)
def _concatenation(t: Translator, layer: layers.Concatenation) -> Value:
    return concat([t(part) for part in layer.parts])


@translates(layers.WordEmbedder)
def _words(t: Translator, layer: layers.WordEmbedder) -> Value:
    learned, frozen = (
        t.feature(Lookup, **words.get_config())("ids")
        for words in (layer.learned_words, layer.frozen_words)
    )
    is_unknown = op("Not", is_known(op("Max", learned, frozen)))
    unknown = zero_padding(t.weight(layer.unknown), is_unknown)
    return t(layer.learned, learned) + t(layer.frozen, frozen) + unknown


@translates(layers.Spelling)
def _spelling(t: Translator, layer: layers.Spelling) -> Value:
    return t(layer.embedding, t.feature(Spellings, buckets=layer.buckets)("ids")).reduce("Sum", 2)


@translates(Transformer)
def _transformer(t: Translator, layer: Transformer) -> Value:
    splitter = layer.splitter
    given = t.feature(
        Pieces,
        tokenizer=t(splitter).to_str(),
        **{name: getattr(splitter, name) for name in ("start", "end", "unknown")},
        size=layer.architecture.positions,
    )
    layout, firsts = (given("grid"), given("mask", np.int32)), given("firsts")
    # [pieces, width]: all windows end to end, with no padding.
    rows = t(layer.norm, t(layer.pieces, given("ids")) + t(layer.positions, given("positions")))
    of_words = []
    for block in layer.blocks[:-1]:
        of_words.append(rows.take(firsts))
        rows = t(block, rows, rows, given("places"), *layout)
    of_words.append(rows.take(firsts))
    # Nothing reads the last layer's other pieces, so they are left out after its attention.
    of_words.append(t(layer.blocks[-1], rows, of_words[-1], given("places").take(firsts), *layout))
    if layer.fine_tune:
        return of_words[-1].take(given("words"))
    shares = op("Softmax", t.weight(layer.mix.logits)) * t.weight(layer.mix.gamma)
    mixed = op("Sum", *(states * shares.take(n) for n, states in enumerate(of_words)))
    return mixed.take(given("words"))


@translates(TransformerBlock)
def _block(
    t: Translator,
    layer: TransformerBlock,
    rows: Value,
    kept: Value,
    places: Value,
    grid: Value,
    mask: Value,
) -> Value:
    """Attends over all `rows`, and goes on with the `kept` ones, at `places` in `grid`."""
    attention = layer.attention
    projections = attention.to_queries, attention.to_keys, attention.to_values
    padded = (t(projection, rows).take(grid) for projection in projections)
    mixed = op("MultiHeadAttention", *padded, None, mask, num_heads=attention.num_heads)
    mixed = mixed.reshape(-1, attention.num_heads * attention.head_size).take(places)
    kept = t(layer.attention_norm, kept + t(attention.to_output, mixed))
    hidden = _ACTIVATIONS[layer.activation](t(layer.widen, kept))
    return t(layer.output_norm, kept + t(layer.narrow, hidden))
