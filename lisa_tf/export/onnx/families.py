"""Translations of whole models. Each returns the outputs that `light.backend` reads.

pos, relations   `[batch, tokens]` ids.
odds             `[batch, tokens]`: the log-odds of being a predicate.
arcs             `[batch, dependent, head]` logits.
roles            `[frames, tokens, tags]` logits.
rolesets         `[frames]` ids; or in their place, logits of `rules` and `senses`.
"""

import numpy as np

from lisa_tf.corpus.sentence import MAX_TOKENS
from lisa_tf.export.onnx import tasks
from lisa_tf.export.onnx.basic import zero_padding
from lisa_tf.export.onnx.tasks import Outputs
from lisa_tf.export.onnx.translator import Translator, translates
from lisa_tf.export.onnx.values import Stage, Value, concat, constant, is_known, op, where
from lisa_tf.features.batch import NOT_GIVEN
from lisa_tf.features.rules.spelling import STRAIGHT_QUOTES
from lisa_tf.models import BiLstm, Flagship, Lisa
from lisa_tf.models.lisa_settings import INPUT, in_layer
from lisa_tf.ops import position_rates


@translates(Flagship)
def _flagship(t: Translator, model: Flagship) -> Outputs:
    t.description["repairs"] = STRAIGHT_QUOTES if model.straight_quotes else ()
    states, senses = zero_padding(t(model.embedder), t.mask), model.senses
    outputs, _ = t(model.tagger, concat([states, tasks.hints(t, senses)]) if senses else states)
    outputs["arcs"] = t(model.arc_scorer, states)
    if model.relation_scorer:
        outputs["relations"] = t(model.relation_scorer, states, _own_parse(t)).argmax()
    if model.rolesets:
        outputs |= t(model.rolesets, states)
    features = model.syntax and t(model.syntax, _relations(t, outputs))
    if not senses:
        return outputs | {"roles": t(model.roles, states, features, None)}
    rolesets = t(senses, states)
    scores = t(model.roles, states, features, tasks.describe(t, senses, rolesets))
    roles = tasks.number_roles(t, senses, scores, rolesets, model.decoding.own_roles)
    return outputs | {"rolesets": rolesets, "roles": roles}


@translates(BiLstm)
def _bilstm(t: Translator, model: BiLstm) -> Outputs:
    vectors, outputs = t(model.embedder), {}
    if model.detector_units:
        states = t(model.detector, vectors, t.input(Stage.WORDS, "sentence_lengths", np.int32))
        logits = t(model.detector_classifier, states)
        outputs["odds"] = logits.take(1, 2) - logits.take(0, 2)
    is_predicate = op("Equal", t.of_frames("distances"), 0).cast(np.int64)
    inputs = [vectors.take(t.of_frames("sentences")), t(model.indicator_vectors, is_predicate)]
    if model.syntax:
        inputs.append(t(model.syntax, _relations(t, outputs)))
    states = t(model.encoder, concat(inputs), t.of_frames("lengths", np.int32))
    return outputs | {"roles": t(model.classifier, states)}


@translates(Lisa)
def _lisa(t: Translator, model: Lisa) -> Outputs:
    outputs: Outputs = {}
    signals = {"parse": t.input(Stage.WORDS, "given_parse", np.float32)}
    states = zero_padding(t(model.embedder), t.mask)
    if model.indicator:
        flags = op("Max", t.input(Stage.WORDS, "given_predicates"), 0)
        states = concat([states, t(model.indicator, flags)])
    if model.convolutions:
        states = t(model.convolutions, states)
    for layer in range(INPUT, model.sizes.layers):
        arcs = None
        if layer == 0:
            states = t(model.to_encoder, states) + _positions(t, model.to_encoder.units)
        if layer != INPUT:
            values = [
                t(model.label_values[name], signals[name])
                for name, heads in model.value_heads.items()
                for _ in in_layer(heads, layer)
            ]
            states, arcs = t(model.blocks[layer], states, signals["parse"], values)
        if str(layer) in model.norms:
            states = t(model.norms[str(layer)], states)
        if layer == model.wiring.pos_layer and model.tagger:
            tagged, signals["pos"] = t(model.tagger, states)
            outputs |= tagged
        if layer == model.wiring.parse_layer:
            outputs["arcs"] = arcs or t(model.arc_scorer, states)
            signals["parse"] = _parse_to_inject(t, outputs["arcs"], model.wiring.harden_parse)
            if model.relation_scorer:
                logits = t(model.relation_scorer, states, _own_parse(t))
                outputs["relations"], signals["relations"] = logits.argmax(), _to_inject(t, logits)
        if layer == model.role_layer:
            role_states = states
    if model.rolesets:
        outputs |= t(model.rolesets, role_states)
    features = model.syntax and t(model.syntax, _relations(t, outputs))
    return outputs | {"roles": t(model.roles, role_states, features)}


def _own_parse(t: Translator) -> Value:
    """One-hot `[batch, dependent, head]`: the tree that was supplied or else found."""
    return t.input(Stage.TREES, "parse", np.float32)


def _relations(t: Translator, outputs: Outputs) -> Value:
    """The ids of the relations that were supplied, or else of the model's own."""
    given = t.input(Stage.WORDS, "given_relations")
    return where(op("Equal", given, NOT_GIVEN), outputs.get("relations", given), given)


def _parse_to_inject(t: Translator, arcs: Value, harden: bool) -> Value:
    given = t.input(Stage.WORDS, "given_parse", np.float32)
    is_given = given.reduce("Max", -1, keep=True).cast(bool)
    return _own_parse(t) if harden else where(is_given, given, op("Softmax", arcs))


def _to_inject(t: Translator, logits: Value) -> Value:
    """The probabilities of the relations, which are one-hot where a known one was supplied."""
    given = t.input(Stage.WORDS, "given_relations").expand(2)
    one_hot = op("Equal", given, np.arange(len(t.labels.relations))).cast()
    return where(is_known(given), one_hot, op("Softmax", logits))


def _positions(t: Translator, width: int) -> Value:
    """Translates `layers.ops.position_signal`."""
    tokens = op("Shape", t.mask, start=1)
    places = op("Slice", constant(np.arange(MAX_TOKENS, dtype=np.float32)), [0], tokens)
    angles = places.expand(1) * position_rates(width).numpy()
    return op("Pad", concat([op("Sin", angles), op("Cos", angles)]), [0, 0, 0, width % 2])
