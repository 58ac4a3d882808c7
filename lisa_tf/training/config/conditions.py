"""The settings that are read only if other settings allow it.

Gin passes each of these to a constructor, so it cannot tell that one has no effect.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from lisa_tf.training.config.bindings import references_in
from lisa_tf.training.config.registry import PARAMETERS

Get = Callable[[str], Any]
"""From a name such as "Wiring.parser" to its value in the experiment, or else its default."""


class Condition(NamedTuple):
    """If `is_met`, nothing reads `settings`, for the reason that `cure` gives."""

    settings: tuple[str, ...]
    is_met: Callable[[Get], Any]
    cure: str


def _model_is(get: Get, *names: str) -> bool:
    """A subclass does not count, since it may read any setting."""
    return getattr(get("Experiment.model"), "name", None) in names


def _has_no_dev_files(get: Get) -> bool:
    uses_corpus = get("Experiment.corpus") and not get("Experiment.train_files")
    return not (get("Experiment.dev_files") or uses_corpus)


def _has_no_pretrained_weights(get: Get) -> bool:
    parts = references_in([get("Experiment.model"), get("Experiment.inputs")])
    names = {part.name for part in parts}
    if get("Experiment.init_from") or not names <= PARAMETERS.keys():
        return False
    return not ("transformer" in names and get("transformer.fine_tune"))


def _smooths_no_loss(get: Get) -> bool:
    tags_pos_alone = _model_is(get, "Lisa") and not get("Wiring.find_predicates")
    is_ours = _model_is(get, "Lisa", "BiLstm", "Flagship")
    return is_ours and get("Decoding.crf") and not tags_pos_alone


CONDITIONS = (
    Condition(
        tuple(f"LinkerExperiment.{name}" for name in ("corpora", "dev_corpora", "max_documents")),
        lambda get: get("LinkerExperiment.train_files"),
        "It is for the corpora of `lisa data coreference`, which --train_files replaces.",
    ),
    Condition(
        tuple(f"Experiment.{name}" for name in ("model", "inputs", "syntax", "lexicon", "heads")),
        lambda get: get("Experiment.init_from"),
        "--init_from keeps the saved model's design and settings. To change them, name a whole "
        "experiment and use --warm_start.",
    ),
    Condition(
        ("Experiment.transition_stats",),
        lambda get: (
            get("Experiment.init_from")
            or (_model_is(get, *PARAMETERS) and not get("Decoding.transition_weight"))
        ),
        "It needs a new model, with Decoding.transition_weight above 0.",
    ),
    Condition(
        ("Experiment.folds",),
        lambda get: get("Experiment.held_out") is None,
        "It needs Experiment.held_out. `lisa jackknife` and `lisa ensemble` have flags for it.",
    ),
    Condition(
        tuple(f"Selection.{name}" for name in ("metric", "patience", "keep", "gold_predicates")),
        _has_no_dev_files,
        "It needs --dev_files: without them, the last model is kept.",
    ),
    Condition(
        ("Optimization.pretrained_learning_rate",),
        _has_no_pretrained_weights,
        "It is the rate of a transformer with transformer.fine_tune = True.",
    ),
    Condition(
        ("InverseSqrt.decay_steps",),
        lambda get: get("InverseSqrt.warmup_steps"),
        "It needs InverseSqrt.warmup_steps = 0.",
    ),
    Condition(
        ("Triangle.warmup_share",),
        lambda get: get("Triangle.warmup_steps") is not None,
        "Triangle.warmup_steps takes its place.",
    ),
    Condition(
        ("words.only_pretrained", "words.standardize"),
        lambda get: not get("words.vectors"),
        "It needs --word_vectors.",
    ),
    Condition(
        ("words.units",),
        lambda get: get("words.vectors") and not str(get("words.vectors")).lower().endswith(".zip"),
        "The file of word vectors decides their width.",
    ),
    Condition(
        tuple(
            f"transformer.{name}"
            for name in ("tune_pieces", "dropout", "frozen_layers", "piece_dropout", "middle_layer")
        ),
        lambda get: not get("transformer.fine_tune"),
        "It needs transformer.fine_tune = True.",
    ),
    Condition(
        ("Sizes.arc", "Sizes.relation", "LossWeights.relations"),
        lambda get: (
            _model_is(get, "Lisa")
            and (get("Wiring.parse_layer") is None or get("Wiring.parser") != "biaffine")
        ),
        "It needs a Wiring.parse_layer, and Wiring.parser = 'biaffine'.",
    ),
    Condition(
        ("Wiring.parser", "LossWeights.arcs"),
        lambda get: _model_is(get, "Lisa") and get("Wiring.parse_layer") is None,
        "It needs a Wiring.parse_layer.",
    ),
    Condition(
        ("Wiring.harden_parse",),
        lambda get: _model_is(get, "Lisa") and not get("Wiring.parse_heads"),
        "It needs Wiring.parse_heads.",
    ),
    Condition(
        ("LossWeights.words",),
        lambda get: _model_is(get, "Lisa") and get("Wiring.pos_layer") is None,
        "It needs a Wiring.pos_layer.",
    ),
    Condition(
        ("LossWeights.rolesets",),
        lambda get: _model_is(get, "Lisa") and not get("Sizes.roleset"),
        "It needs Sizes.roleset above 0.",
    ),
    Condition(
        ("Decoding.own_roles",),
        lambda get: _model_is(get, *PARAMETERS) and not get("Experiment.lexicon"),
        "It needs an Experiment.lexicon.",
    ),
    Condition(
        ("Decoding.label_smoothing",),
        _smooths_no_loss,
        "It needs Decoding.crf = False.",
    ),
)


def why_unread(setting: str, get: Get) -> str | None:
    """Returns the cure for a setting that the other settings leave unread, and otherwise `None`."""
    return next((c.cure for c in CONDITIONS if setting in c.settings and c.is_met(get)), None)
