"""Traces a whole model into the graphs of its light form, and describes all else that it needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from lisa_tf.errors import ModelError

# Importing these registers their conversions.
from lisa_tf.export.onnx import indexing, kernels, operations, transformer  # noqa: F401
from lisa_tf.export.onnx.embedders import trace_features
from lisa_tf.export.onnx.graphs import write_stages
from lisa_tf.export.onnx.tracing import CURE, Tracer, trace
from lisa_tf.export.onnx.values import Stage
from lisa_tf.features.batch import UNKNOWN, output_name
from lisa_tf.features.graph.rolesets import Entries
from lisa_tf.features.light.rolesets import FromLexicon, FromRules
from lisa_tf.features.rules.spelling import STRAIGHT_QUOTES
from lisa_tf.models import Head, Inputs, Model
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.models.records import Search
from lisa_tf.storage.light_form import LightForm

_MATRIX = [None, None]


def make_light_form(
    model: Model, arrays: Mapping[str, np.ndarray], int8_products: bool = True
) -> LightForm:
    """Returns the light form of a model whose weights were saved as `arrays`.

    Raises:
        ModelError: A part of the model has none.
    """
    # These methods work on strings, so the runtime has its own versions of them.
    is_usual = all(
        getattr(type(model), n) is getattr(Model, n) for n in ("read", "annotate", "repair")
    )
    if not (is_usual and type(model.decoder) is RoleDecoder):
        raise ModelError(f"{type(model).__name__} has no light form", CURE)
    features: list[dict[str, Any]] = []

    def run(t: Tracer) -> dict[str, tf.Tensor]:
        words, inputs = trace_features(t, model.embedder, features), _trace_inputs(t, model)
        frames = t.input(Stage.FRAMES, "frames", [None, 2])
        heads = t.input(Stage.TREES, "heads", _MATRIX)
        return network_outputs(model, words, inputs, lambda arcs, lengths: heads, frames)

    stages = write_stages(trace(run, model, arrays, int8_products))
    description = {
        "repairs": STRAIGHT_QUOTES if model.straight_quotes else (),
        "features": features,
        "rolesets": _describe_rolesets(model),
        "weights": {stage: weights for stage, (_, weights) in stages.items()},
        "pos": list(model.labels.pos),
        "relations": list(model.labels.relations),
        "decoder": describe_decoder(model.decoder),
        "heads": [
            {"task": task, "level": head.level, "classes": head.classes, "is_bio": _is_bio(head)}
            for task, head in model.heads.items()
        ],
    }
    return LightForm(description, {stage: graph for stage, (graph, _) in stages.items()})


def network_outputs(
    model: Model, words: Any, inputs: Inputs, search: Search, frames: tf.Tensor
) -> dict[str, tf.Tensor]:
    """Runs the network, and returns by name those of these outputs that it has.

    word_states      `[batch, tokens, any]`; see `Encoding`.
    pos, relations   `[batch, tokens]` ids.
    relation_logits  `[batch, tokens, relations]`, for an ensemble to average.
    odds             `[batch, tokens]`: the log-odds of being a predicate.
    arcs             `[batch, dependent, head]` logits.
    roles            `[frames, tokens, tags]` logits.
    rolesets         `[frames]` ids; or without a lexicon, the logits of `rules` and `senses`.

    Each head adds one under its `output_name`: `[batch, tokens]` ids, or logits of BIO tags.
    """
    encoding = model.run_encoder(words, inputs, search, False)
    rolesets, roles = model.score_frames(inputs, encoding, frames)
    outputs = {
        "word_states": encoding.word_states,
        "pos": encoding.pos,
        "relations": encoding.parse.relations if model.relation_scorer else None,
        "relation_logits": encoding.relation_logits,
        "odds": encoding.predicate_odds,
        "arcs": encoding.arcs,
        "roles": roles,
    }
    if model.senses:
        outputs |= {"rolesets": rolesets.best(), "roleset_logits": rolesets.logits}
    elif rolesets:
        outputs |= rolesets._asdict()
    for task, head in model.heads.items():
        logits = encoding.extras[task]
        decoded = logits if _is_bio(head) else head.decode(logits, inputs.mask)
        outputs[output_name(head.level, task)] = decoded
    return {name: tensor for name, tensor in outputs.items() if tensor is not None}


def describe_decoder(decoder: Any) -> dict[str, Any]:
    """Returns the arguments of the light `RoleDecoder` that decodes as `decoder` does."""
    settings = ("temperature", "min_confidence", "unique_roles")
    arrays = (part.numpy() for part in decoder.potentials())
    return {
        "tags": list(decoder.labels.tags),
        "predicate_tags": list(decoder.labels.predicate_tags),
        # JSON has no infinity.
        "potentials": [np.where(np.isfinite(x), x, np.array(None)).tolist() for x in arrays],
        **{name: getattr(decoder.decoding, name) for name in settings},
    }


def _is_bio(head: Head) -> bool:
    """Whether the runtime must run Viterbi for a head. Any other decoding is traced."""
    return head.chain is not None and type(head).decode is Head.decode


def _trace_inputs(t: Tracer, model: Model) -> Inputs:
    mask = t.input(Stage.WORDS, "mask", _MATRIX, tf.bool)
    # For a model that does not parse, the trees that the runtime has are the supplied ones.
    heads = (Stage.WORDS, "given_heads") if model.abilities.parses else (Stage.TREES, "heads")
    pos, spelt = (t.input(Stage.WORDS, f"lexicon.{name}", _MATRIX) for name in ("pos", "spelt"))
    return Inputs(
        lengths=tf.reduce_sum(tf.cast(mask, tf.int32), 1),
        mask=mask,
        predicates=t.input(Stage.WORDS, "given_predicates", _MATRIX),
        heads=t.input(*heads, _MATRIX),
        relations=t.input(Stage.WORDS, "given_relations", _MATRIX),
        pos=tf.fill(tf.shape(mask), UNKNOWN),
        # The runtime looks up the candidates, in place of `find_candidates`.
        entries=Entries(pos, None, spelt) if model.senses else (),
    )


def _describe_rolesets(model: Model) -> dict[str, Any] | None:
    if model.senses:
        tables = vars(model.senses.tables)
        settings = {name: tables[name] for name in ("words", "lemmas", "rolesets", "companions")}
        settings |= {n: tables[n].ravel().tolist() for n in ("starts", "candidates", "word_pos")}
        return {"kind": FromLexicon.__name__, "settings": settings}
    if model.rolesets:
        return {"kind": FromRules.__name__, "settings": {"seen": list(model.labels.rolesets)}}
    return None
