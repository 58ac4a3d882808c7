"""The functions that a SavedModel serves. docs/export.md lists their inputs and outputs."""

from typing import Any

import tensorflow as tf

from lisa_tf.features.batch import UNKNOWN, Batch
from lisa_tf.layers.tokenizer import tokenize
from lisa_tf.models.base import Model

_WORDS = [
    tf.TensorSpec([None, None], tf.string, "words"),
    tf.TensorSpec([None], tf.int32, "lengths"),
]
_ANNOTATION = [
    tf.TensorSpec([None, None], tf.int32, "predicates"),
    tf.TensorSpec([None, None], tf.int32, "heads"),
    tf.TensorSpec([None, None], tf.string, "relations"),
    tf.TensorSpec([None], tf.bool, "use_predicates"),
    tf.TensorSpec([None], tf.bool, "use_parse"),
]


def make_signatures(model: Model) -> dict[str, Any]:
    """Returns the functions `serving_default`, `tokens` and `annotated`, which share one graph."""

    @tf.function(input_signature=_WORDS + _ANNOTATION, autograph=False)
    def annotated(
        words: tf.Tensor,
        lengths: tf.Tensor,
        predicates: tf.Tensor,
        heads: tf.Tensor,
        relations: tf.Tensor,
        use_predicates: tf.Tensor,
        use_parse: tf.Tensor,
    ) -> dict[str, tf.Tensor]:
        width = tf.shape(words)[1]
        lengths = tf.clip_by_value(lengths, 0, width)
        # A server pads with a tensor's first element, so only `lengths` tells what is padding.
        mask = tf.sequence_mask(lengths, tf.maximum(width, 1))

        def clean(values: tf.Tensor, is_used: tf.Tensor, filler: Any) -> tf.Tensor:
            values = tf.pad(values, [[0, 0], [0, 1]], constant_values=filler)[
                :, : tf.shape(mask)[1]
            ]
            return tf.where(mask & is_used[:, None], values, filler)

        batch = Batch(
            words=clean(words, lengths > 0, ""),
            lengths=lengths,
            predicates=clean(tf.cast(predicates > 0, tf.int32), use_predicates, UNKNOWN),
            heads=clean(heads, use_parse, UNKNOWN),
            relations=clean(relations, use_parse, ""),
        )
        outputs = {"words": batch.words, **model.annotate(batch)}
        trimmed = {name: values[..., :width] for name, values in outputs.items()}
        return {**trimmed, "lengths": lengths}

    @tf.function(input_signature=_WORDS, autograph=False)
    def tokens(words: tf.Tensor, lengths: tf.Tensor) -> dict[str, tf.Tensor]:
        zeros, never = tf.zeros_like(words, tf.int32), tf.zeros_like(lengths, tf.bool)
        return annotated(words, lengths, zeros, zeros, tf.zeros_like(words), never, never)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, "text")], autograph=False)
    def serving_default(text: tf.Tensor) -> dict[str, tf.Tensor]:
        words, starts, ends = tokenize(text)
        outputs = tokens(words.to_tensor(), tf.cast(words.row_lengths(), tf.int32))
        return {**outputs, "offsets": tf.stack([starts.to_tensor(-1), ends.to_tensor(-1)], -1)}

    return {"serving_default": serving_default, "tokens": tokens, "annotated": annotated}
