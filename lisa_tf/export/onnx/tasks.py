"""Translations of the layers that score tags, rolesets and roles."""

import numpy as np

from lisa_tf.export.onnx.basic import NEVER, append_one, leaky_relu
from lisa_tf.export.onnx.translator import Translator, translates
from lisa_tf.export.onnx.values import Stage, Value, concat, constant, is_known, op, where
from lisa_tf.features.light.rolesets import FromLexicon, FromRules
from lisa_tf.features.rules.lexicon_tables import (
    ABSENT,
    FUNCTIONS,
    NUMBERS,
    POS_SETS,
    SENSE_RANKS,
    role_numbers,
)
from lisa_tf.models.heads.bilinear_roles import BilinearRoles
from lisa_tf.models.heads.path_roles import PathRoles
from lisa_tf.models.heads.rolesets_by_lexicon import FUNCTION_SCORES, REACH, SenseChooser
from lisa_tf.models.heads.rolesets_by_rule import RolesetTagger
from lisa_tf.models.heads.words import WordTagger

Outputs = dict[str, Value]


@translates(WordTagger)
def _tagger(t: Translator, layer: WordTagger, states: Value) -> tuple[Outputs, Value]:
    """Returns its outputs, and the probabilities of the tags."""
    logits, outputs = t(layer.classifier, t(layer.hidden, states)), {}
    if layer.joint:
        of_others, of_predicates = (
            where(t.mask.like(layer.class_flags == flag), logits, NEVER).reduce("LogSumExp", -1)
            for flag in (0, 1)
        )
        outputs["odds"] = of_predicates - of_others
    is_of_tag = layer.class_tags[:, None] == np.arange(max(layer.tag_count, 1))
    shares = op("Softmax", logits) @ is_of_tag
    return outputs | ({"pos": shares.argmax()} if layer.tag_count else {}), shares


@translates(RolesetTagger)
def _roleset_tagger(t: Translator, layer: RolesetTagger, states: Value) -> Outputs:
    settings = {"seen": list(t.labels.rolesets)}
    t.description["rolesets"] = {"kind": FromRules.__name__, "settings": settings}
    query = t(layer.hidden, states.at(t.of_frames("frames")))
    senses = append_one(query) @ t.weight(layer.sense_vectors.table).transpose(1, 0)
    return {"rules": t(layer.rule_scorer, query), "senses": senses}


@translates(SenseChooser)
def _sense_chooser(t: Translator, layer: SenseChooser, states: Value) -> Value:
    """Returns `[frames]`: the best of the rolesets that the runtime offers, or -1."""
    tables = layer.tables
    settings = {
        name: getattr(tables, name) for name in ("words", "lemmas", "rolesets", "companions")
    }
    settings |= {
        n: getattr(tables, n).ravel().tolist() for n in ("starts", "candidates", "word_pos")
    }
    t.description["rolesets"] = {"kind": FromLexicon.__name__, "settings": settings}
    rolesets, predicates = t.of_frames("offer.rolesets"), states.at(t.of_frames("frames"))

    query = t(layer.hidden, predicates)
    own = (t(layer.vectors, rolesets) * append_one(query).expand(1)).reduce("Sum", 2)
    ranks = _of_rolesets(tables.sense_ranks, rolesets) + POS_SETS
    role_facts = _role_facts(layer, rolesets) + (POS_SETS + SENSE_RANKS)
    facts = concat([t.of_frames("offer.pos").expand(2), ranks.expand(2), role_facts])
    by_fact = t(layer.fact_scorer, query).pick(facts.reshape(0, -1))
    shared = by_fact.reshape(0, -1, 2 + NUMBERS).reduce("Sum", 2)

    particles = t(layer.as_particle, states).take(t.of_frames("sentences"))
    pairs = (t(layer.as_verb, predicates).expand(1) * particles).reduce("Mean", 2)
    pairs += t(layer.particle_distances, _distances(t, REACH)).reshape(0, -1)
    fit = where(t.of_frames("offer.companions", bool), pairs.expand(1), NEVER).reduce("Max", 2)
    logits = where(t.of_frames("offer.is_alone", bool), own + shared, own + shared + fit)
    best = where(is_known(rolesets), logits, NEVER).argmax()
    return rolesets.pick(best.expand(1)).reshape(-1)


def hints(t: Translator, layer: SenseChooser) -> Value:
    """Translates the hints that a flagship gives its tagger."""
    return t(layer.pos_hints, t.input(Stage.WORDS, "lexicon.pos"))


def describe(t: Translator, layer: SenseChooser, rolesets: Value) -> Value:
    """Translates `SenseChooser.describe`."""
    roles = t(layer.role_vectors, _role_facts(layer, rolesets)).reduce("Sum", 1)
    return concat([t(layer.vectors, rolesets), roles])


def number_roles(
    t: Translator, layer: SenseChooser, scores: Value, rolesets: Value, only_own: bool
) -> Value:
    """Translates `SenseChooser.number_roles`, and if `only_own`, `forbid_others`."""
    tags = t.labels.tags
    numbers, is_inside = role_numbers(tags), [tag.startswith("I-") for tag in tags]
    by_function, logits = scores.split(FUNCTION_SCORES, len(tags))
    functions = _of_rolesets(layer.tables.functions, rolesets)
    functions = functions.take(np.maximum(numbers, 0), 1).expand(1)  # [frames, 1, tags]
    # A product with one-hot columns, `[frames, FUNCTION_SCORES, tags]`, is the quickest gather.
    columns = op("Equal", functions * 2 + is_inside, np.arange(FUNCTION_SCORES)[:, None])
    logits += by_function @ (columns.cast() * (numbers >= 0))
    if only_own:
        logits += op("Equal", functions, ABSENT).cast() * (NEVER * (numbers >= 0))
    return logits


@translates(PathRoles)
def _path_roles(
    t: Translator, layer: PathRoles, states: Value, features: Value | None, senses: Value | None
) -> Value:
    predicates = concat([states.at(t.of_frames("frames")), *([senses] if senses else [])])
    pairs = op(
        "Sum",
        t(layer.as_word, states).take(t.of_frames("sentences")),
        t(layer.as_highest, states).at(t.of_frames("highest")),
        t.weight(layer.distances.table).take(_distances(t, layer.max_distance)),
        t(layer.as_predicate, predicates).expand(1),
        *([t(layer.from_features, features)] if features else []),
    )
    return t(layer.classifier, t(layer.lstms, leaky_relu(pairs), t.of_frames("lengths", np.int32)))


@translates(BilinearRoles)
def _bilinear_roles(
    t: Translator, layer: BilinearRoles, states: Value, features: Value | None
) -> Value:
    roles = t(layer.as_role, states).take(t.of_frames("sentences"))
    if layer.distances:
        roles += t(layer.distances, _distances(t, layer.max_distance))
    if features:
        roles += t(layer.from_features, features)
    return t(layer.bilinear, roles, t(layer.as_predicate, states.at(t.of_frames("frames"))))


def _distances(t: Translator, reach: int) -> Value:
    return t.of_frames("distances").clip(-reach, reach) + reach


def _of_rolesets(table: np.ndarray, rolesets: Value) -> Value:
    return constant(table.astype(np.int8)).take(rolesets + 1).cast(np.int64)


def _role_facts(layer: SenseChooser, rolesets: Value) -> Value:
    return _of_rolesets(layer.tables.functions, rolesets) + FUNCTIONS * np.arange(NUMBERS)
