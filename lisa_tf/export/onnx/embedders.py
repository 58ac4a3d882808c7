"""Stands in for the embedders' features, which the light runtime computes from the strings."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.splitters import to_tokenizer
from lisa_tf.export.onnx.tracing import CURE, Tracer, replaces
from lisa_tf.export.onnx.values import Stage, op
from lisa_tf.features.graph import words
from lisa_tf.features.light.words import Lookup, Pieces, Spellings
from lisa_tf.features.rules.spelling import AFFIXES
from lisa_tf.layers import Embedder, Transformer, TransformerBlock


def trace_features(t: Tracer, embedder: Embedder, wanted: list[dict[str, Any]]) -> Any:
    """Returns what `embedder.find_features` would, made of inputs to the graph.

    Args:
        wanted: Receives a description of each class of `features/light/words.py` that the
            runtime must run. The arrays of the nth are the inputs named "n.ids" and so on.
    """

    def ask_for(kind: type, **settings: Any) -> str:
        wanted.append({"kind": kind.__name__, "settings": settings})
        return str(len(wanted) - 1)

    if embedder.parts:
        return tuple(trace_features(t, part, wanted) for part in embedder.parts)
    # Our embedders' `featurize` is a partial of one of these functions.
    function: Callable[..., Any] | None = getattr(embedder.featurize, "func", None)
    settings: Any = getattr(embedder.featurize, "args", ())
    if function is words.lookups:
        numbers = [ask_for(Lookup, **vocabulary.get_config()) for vocabulary in settings[0]]
        return tuple(t.input(Stage.WORDS, f"{number}.ids", [None] * 2) for number in numbers)
    if function is words.spellings:
        number = ask_for(Spellings, buckets=settings[0])
        ids = t.input(Stage.WORDS, f"{number}.ids", [None, None, 1 + len(AFFIXES)])
        return tf.transpose(ids, [2, 0, 1])
    if function is words.pieces and isinstance(embedder, Transformer):
        splitter, size = settings
        marks = {name: getattr(splitter, name) for name in ("start", "end", "unknown")}
        return ask_for(Pieces, tokenizer=to_tokenizer(splitter).to_str(), **marks, size=size)
    raise ModelError(f"{type(embedder).__name__} has no light form", CURE)


@replaces(Transformer.run_layers)
def _transformer(t: Tracer, layer: Transformer, number: str, training: bool) -> list[tf.Tensor]:
    """Runs the same layers with no padding outside attention, and with ONNX Runtime's attention.

    This is most of the work of labelling. `Pieces`, whose `number` it gets, describes the inputs.
    """
    ids, positions, places, firsts = (
        t.input(Stage.WORDS, f"{number}.{name}", [None])
        for name in ("ids", "positions", "places", "firsts")
    )
    grid, of_words = (t.input(Stage.WORDS, f"{number}.{n}", [None] * 2) for n in ("grid", "words"))
    mask = t.input_value(Stage.WORDS, f"{number}.mask", np.int32)

    def attend(block: TransformerBlock, rows: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
        attention, width = block.attention, layer.architecture.width
        projections = attention.to_queries, attention.to_keys, attention.to_values
        padded = [t.value(tf.gather(projection(rows), grid)) for projection in projections]
        mixed = op("MultiHeadAttention", *padded, None, mask, num_heads=attention.num_heads)
        return tf.gather(t.tensor(mixed.reshape(-1, width), [None, width]), places)

    # [pieces, width]: all windows end to end.
    rows = layer.norm(layer.pieces(ids) + layer.positions(positions))
    states = [tf.gather(rows, firsts)]
    *blocks, last = layer.blocks
    for block in blocks:
        rows = block.after_attention(rows, attend(block, rows, places), False)
        states.append(tf.gather(rows, firsts))
    # Only each word's first piece is read, so the last layer drops the others after attending.
    mixed = attend(last, rows, tf.gather(places, firsts))
    states.append(last.after_attention(states[-1], mixed, False))
    return [tf.gather(own, of_words) for own in states]
