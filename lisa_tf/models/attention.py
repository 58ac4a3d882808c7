"""Runs a model on one sentence, and collects the weights of its attention heads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import tensorflow as tf

from lisa_tf.corpus.formats.jsonl import find_disagreement
from lisa_tf.corpus.sentence import MAX_TOKENS, Sentence
from lisa_tf.errors import LisaError
from lisa_tf.features.batch import make_batch
from lisa_tf.features.light.tokenizer import find_words
from lisa_tf.layers.attention import ATTENTION, SelfAttention
from lisa_tf.models.model import Model
from lisa_tf.ops import recording
from lisa_tf.views.attention import Attention


def attention_of(
    model: Model,
    layers: Sequence[SelfAttention],
    sentence: str | Sequence[str],
    heads: Sequence[int] | None,
    relations: Sequence[str] | None,
) -> Attention:
    """Returns the weights of those of a model's attention `layers`; see `Lisa.attention`."""
    if isinstance(sentence, str):
        sentence = [sentence[start:end] for start, end in find_words([sentence])[0]]
    request = Sentence(tuple(sentence))
    if not 0 < len(request) <= MAX_TOKENS:
        raise LisaError(f"the sentence has {len(request)} words", f"Give 1 to {MAX_TOKENS}.")
    for name, values in (("heads", heads), ("relations", relations)):
        request = request if values is None else replace(request, **{name: tuple(values)})  # type: ignore[arg-type]
    if problem := find_disagreement(request):
        raise LisaError(problem, "Give one head for each word, from 1, with 0 for the root.")

    with recording(ATTENTION) as recorded:
        reading = model.read(tf.nest.map_structure(tf.constant, make_batch([request])))
    weights = {id(layer): own for layer, own in recorded}
    if reading.heads is not None:
        heads = reading.heads[0].numpy().tolist()
    if reading.relations is not None:
        relations = [name.decode() for name in reading.relations[0].numpy()]
    return Attention(
        words=list(request.words),
        weights=np.stack([tf.cast(weights[id(layer)][0], tf.float32) for layer in layers]),
        heads=None if heads is None else list(heads),
        relations=None if relations is None else list(relations),
        parse_heads=[(n, head) for n, layer in enumerate(layers) for head in layer.parse_heads],
    )
