"""Stands in for the embedders' features, which the light runtime computes from the strings."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.splitters import to_tokenizer
from lisa_tf.export.onnx.tracing import CURE, Tracer
from lisa_tf.export.onnx.values import Stage
from lisa_tf.features.graph import words
from lisa_tf.features.light.words import Lookup, Pieces, Spellings
from lisa_tf.features.rules.spelling import AFFIXES
from lisa_tf.layers import Embedder, Transformer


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
