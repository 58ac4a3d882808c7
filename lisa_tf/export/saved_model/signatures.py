"""The functions that a SavedModel serves. docs/export.md lists their inputs and outputs."""

import json
from dataclasses import asdict
from typing import Any

import tensorflow as tf

from lisa_tf.corpus.formats.bio import Columns
from lisa_tf.corpus.sentence import MAX_TOKENS
from lisa_tf.export.saved_model.grouping import FILLERS, Outputs, in_groups
from lisa_tf.export.saved_model.guards import screen
from lisa_tf.export.saved_model.linker_signatures import encode_vectors, make_link_signature
from lisa_tf.features.batch import FRAME, Batch, output_name
from lisa_tf.features.graph.tokenizer import Words, tokenize
from lisa_tf.features.linker_inputs import Thresholds
from lisa_tf.files import MAX_LINE_LENGTH
from lisa_tf.labeler.backends.protocol import OK
from lisa_tf.labeler.linkers.served import describe_linker
from lisa_tf.models.linker import Linker
from lisa_tf.models.model import Model

_TEXT = [tf.TensorSpec([None], tf.string, "text")]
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
# The names of the outputs that have no axis of tokens begin with one of these.
_ONE_FOR_EACH_FRAME = ("predicate", "rolesets", output_name(FRAME, ""))


def make_signatures(
    model: Model,
    columns: Columns | None = None,
    linker: Linker | None = None,
    thresholds: Thresholds | None = None,
) -> dict[str, Any]:
    """Returns the served functions by name. Those that label share one graph."""
    description = {"abilities": asdict(model.abilities), "columns": asdict(columns or Columns())}
    if linker:
        description["linker"] = describe_linker(thresholds or Thresholds(), linker.vector_width)

    def annotate(batch: Batch) -> Outputs:
        if not linker:
            return model.annotate(batch)
        outputs = model.annotate(batch, with_states=True)
        vectors = encode_vectors(linker, outputs.pop("word_states"))
        is_word = tf.sequence_mask(batch.lengths, tf.shape(vectors)[1])
        return {**outputs, "vectors": tf.where(is_word, vectors, "")}

    @tf.function(input_signature=_WORDS + _ANNOTATION, autograph=False)
    def with_vectors(
        words: tf.Tensor,
        lengths: tf.Tensor,
        predicates: tf.Tensor,
        heads: tf.Tensor,
        relations: tf.Tensor,
        use_predicates: tf.Tensor,
        use_parse: tf.Tensor,
    ) -> Outputs:
        request = Batch(words, lengths, predicates, heads, relations)
        batch, status = screen(request, use_predicates, use_parse, model.abilities)
        width = tf.minimum(tf.shape(words)[1], MAX_TOKENS)
        outputs = {
            name: values if name.startswith(_ONE_FOR_EACH_FRAME) else _resized(values, width)
            for name, values in {"words": batch.words, **in_groups(annotate, batch)}.items()
        }
        return {**outputs, "lengths": batch.lengths, "status": status}

    @tf.function(input_signature=_WORDS + _ANNOTATION, autograph=False)
    def annotated(*inputs: tf.Tensor) -> Outputs:
        return {name: values for name, values in with_vectors(*inputs).items() if name != "vectors"}

    @tf.function(input_signature=_WORDS, autograph=False)
    def tokens(words: tf.Tensor, lengths: tf.Tensor) -> Outputs:
        zeros, never = tf.zeros_like(lengths)[:, None], tf.zeros_like(lengths, tf.bool)
        return annotated(words, lengths, zeros, zeros, words[:, :0], never, never)

    @tf.function(input_signature=_TEXT, autograph=False)
    def split(text: tf.Tensor) -> tuple[Words, tf.Tensor]:
        # The text may end with a line break, which does not count.
        is_long = tf.strings.length(text, "UTF8_CHAR") > MAX_LINE_LENGTH + 1
        return tokenize(tf.where(is_long, "", text)), is_long

    @tf.function(input_signature=_TEXT, autograph=False)
    def serving_default(text: tf.Tensor) -> Outputs:
        found, is_long = split(text)
        lengths = tf.where(is_long, MAX_TOKENS + 1, tf.cast(found.words.row_lengths(), tf.int32))
        shape = [tf.size(text), tf.reduce_max(tf.where(lengths > MAX_TOKENS, 0, lengths))]
        shape = tf.maximum(shape, 0)
        outputs = tokens(found.words.to_tensor(shape=shape), lengths)
        offsets = tf.stack([part.to_tensor(-1, shape=shape) for part in found[1:]], -1)
        is_ok = outputs["status"] == OK
        return {**outputs, "offsets": tf.where(is_ok[:, None, None], offsets, -1)}

    @tf.function(input_signature=_TEXT, autograph=False)
    def find_words(text: tf.Tensor) -> Outputs:
        (_, starts, ends), is_long = split(text)
        pairs = tf.strings.as_string(starts.values) + "-" + tf.strings.as_string(ends.values)
        spans = tf.strings.unsorted_segment_join(pairs, starts.value_rowids(), tf.size(text), " ")
        return {"spans": spans, "status": tf.where(is_long, "too_long", OK)}

    @tf.function(input_signature=_TEXT, autograph=False)
    def describe(text: tf.Tensor) -> Outputs:
        return {name: tf.fill(tf.shape(text), json.dumps(v)) for name, v in description.items()}

    served = [serving_default, tokens, annotated, find_words, describe]
    served += [with_vectors, make_link_signature(linker)] if linker else []
    return {function.__name__: function for function in served}


def _resized(values: tf.Tensor, width: tf.Tensor) -> tf.Tensor:
    values = values[..., :width]
    padding = [*[[0, 0]] * (values.shape.rank - 1), [0, width - tf.shape(values)[-1]]]
    return tf.pad(values, padding, constant_values=FILLERS[values.dtype])
