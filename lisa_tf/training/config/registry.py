"""The names that gin files may use.

They are registered here, and not decorated with `gin.configurable`. So gin's bindings reach only
what a gin file refers to, and never an object that Python code makes directly.
"""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

import gin

from lisa_tf import layers, models
from lisa_tf.corpus import Columns
from lisa_tf.corpus.propbank.examples import frame_examples
from lisa_tf.corpus.propbank.frame_files import frame_lexicon
from lisa_tf.features.batching import Batching
from lisa_tf.features.linker_inputs import Thresholds
from lisa_tf.models.linker import Linker
from lisa_tf.training import embedders as inputs
from lisa_tf.training.config.bindings import MACRO, Reference
from lisa_tf.training.experiment import Experiment, Optimization, Selection
from lisa_tf.training.linker.experiment import LinkerExperiment
from lisa_tf.training.optimizers import Adadelta, Adam
from lisa_tf.training.schedules import InverseSqrt, Triangle
from lisa_tf.training.sources import Source

_CONFIGURABLES: list[Any] = [
    *(Experiment, Columns, Batching, Optimization, Selection),
    *(Source, frame_examples, frame_lexicon),
    *(Adam, Adadelta, InverseSqrt, Triangle),
    *(inputs.words, inputs.spelling, inputs.elmo, inputs.transformer),
    *(models.Lisa, models.Sizes, models.Wiring, models.Dropouts, models.LossWeights),
    *(models.BiLstm, models.Flagship, models.Parser, models.Decoding, models.Head),
    *(layers.TreeGru, layers.ShortestPath, layers.TreePosition, layers.Pattern),
    *(LinkerExperiment, Linker, Thresholds),
]
_FROM_TRAINING = (
    *(
        "self",
        "kwargs",
        "labels",
        "embedder",
        "syntax",
        "lexicon",
        "sentences",
    ),
    *("state_width", "has_types"),
)
"""The arguments that training itself passes to a model, an input or a syntax encoder."""


def library_bases(reference: Reference) -> list[str]:
    """Returns the names above that a user's class inherits from, the nearest last."""
    if reference.name in (*PARAMETERS, MACRO):
        return []
    bases = getattr(_find(reference), "__mro__", ())
    return [base.__name__ for base in reversed(bases) if base in _CONFIGURABLES]


def accepts(reference: Reference, setting: str) -> bool:
    """Returns whether a user's class takes an argument, by its name or through `**kwargs`."""
    parameters = _signature(_find(reference))
    return setting in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def _find(reference: Reference) -> Any:
    """Returns what gin has registered for a reference, or `None`."""
    for selector in (reference.selector, reference.name):
        with suppress(KeyError, ValueError):
            return gin.get_configurable(selector)
    return None


def _signature(target: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(target.__init__ if inspect.isclass(target) else target).parameters


def _register(target: Any) -> list[str]:
    supplied = ["self"] if is_dataclass(target) else _FROM_TRAINING
    # Without this list, gin would accept any misspelling for a layer that takes **kwargs.
    allowed = [name for name in _signature(target) if name not in supplied]
    gin.register(target.__name__, module="lisa_tf", allowlist=allowed)(target)
    return allowed


def _plain_defaults(target: Any) -> dict[str, Any]:
    defaults = {name: _signature(target)[name].default for name in PARAMETERS[target.__name__]}
    return {
        name: _as_lists(value)
        for name, value in defaults.items()
        if isinstance(value, str | int | float | tuple | None)
    }


def _as_lists(value: Any) -> Any:
    return [_as_lists(item) for item in value] if isinstance(value, tuple) else value


PARAMETERS = {target.__name__: _register(target) for target in _CONFIGURABLES}
"""The settings of each name."""
DEFAULTS = {target.__name__: _plain_defaults(target) for target in _CONFIGURABLES}
"""The default of each setting, where that is a value that a gin file could hold."""
